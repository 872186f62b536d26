//! `node --test`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::{
    CheckType, FailureSigns, Invocation, Runner, RunnerJob, TestResult, TestResults, compile,
    without, words,
};

pub static NODE: Runner = Runner {
    check_type: CheckType::Node,
    extensions: &["js", "mjs", "cjs", "ts", "mts", "cts"],
    flags: &[
        "--test-only",
        "--enable-source-maps",
        "--experimental-strip-types",
        "--experimental-test-module-mocks",
    ],
    options_with_value: &["--test-skip-pattern"],
    variables: &["NODE_PATH", "NODE_ENV"],
    timeout_seconds: 30,
    invocation,
    failure_code: 1,
    // A file that has no tests, or does not load, is reported as one test with the file's name.
    signs: FailureSigns {
        passed: r"^# pass [1-9]",
        failed: r"^\s*not ok \d+ - ",
        broken: r"^not ok \d+ - .*\.[cm]?[jt]s\n(  .*\n)*?  exitCode: ",
        empty: r"^ok 1 - .*\.[cm]?[jt]s\n(  .*\n)*1\.\.1\n# tests 1\n# suites 0$",
        lacks_import: Some(r"^ +code: '(ERR_)?MODULE_NOT_FOUND'$"),
        lacks_name: Some(r"([\w$]+)\)? is not (?:a function|a constructor|defined)"),
    },
    results,
    failure,
};

/// The first version that takes the paths on its command line as globs.
const READS_GLOBS: u32 = 21;

fn results(output: &str) -> TestResults {
    let mut results = TestResults::default();
    let line = compile(r"^( *)(ok|not ok) \d+ - (.*?)((?: # (?:SKIP|TODO|EXPECTED FAILURE).*)?)$");
    // Subtests come before their parent, further indented. Each is noted with whether it ran.
    let mut subtests: Vec<(usize, bool)> = Vec::new();
    for (_, [indent, mark, name, directive]) in line.captures_iter(output).map(|it| it.extract()) {
        let own = subtests.split_off(subtests.partition_point(|(depth, _)| *depth <= indent.len()));
        let result = match mark {
            _ if !directive.is_empty() => TestResult::Skipped,
            "not ok" => TestResult::Failed,
            _ if !own.is_empty() && !own.iter().any(|(_, has_run)| *has_run) => TestResult::Skipped,
            _ => TestResult::Passed,
        };
        subtests.push((indent.len(), result != TestResult::Skipped));
        results.note(name, result);
    }
    results
}

fn failure(output: &str) -> String {
    let names = r"^ *(not ok) \d+ - .*|^ *(?:ok \d+ - |# Subtest: |location: ).*";
    // The error that `assert.throws` expected, and the line of source above an uncaught one.
    let source = r"^ +expected:\n(?: +(?:name|message|code): .*\n)+|^#.*\n# *\^+$";
    without(&format!("{names}|{source}"), output)
}

fn invocation(job: &RunnerJob) -> Result<Invocation> {
    let mut run = Invocation {
        program: job.find("node")?,
        args: words("--test --test-reporter=tap"),
        folder: job.repo.into(),
        ..Invocation::default()
    };
    run.args.extend(job.options());
    if let Some(test) = job.test {
        run.args.push(format!("--test-name-pattern=^{}$", regex::escape(test)).into());
    }
    run.args.push(target(job, &run.program)?);
    if job.sandboxed {
        run.program = job.ask(&run.program, &["--print", "process.execPath"])?.remove(0);
        run.toolchain = job.installation(&run.program);
    }
    Ok(run)
}

/// The target's path, written so that `app/[id]/a.test.js` is no glob.
fn target(job: &RunnerJob, node: &Path) -> Result<OsString> {
    let path = job.relative_path()?;
    let glob = compile(r"[\[(*?]").replace_all(&path.to_string_lossy(), "[$0]").replace('{', "?");
    if path == *glob {
        return Ok(path);
    }
    let version = job.ask(node, &["--print", "parseInt(process.versions.node) + ''"])?.remove(0);
    let major: u32 = version.to_string_lossy().parse()?;
    Ok(if major >= READS_GLOBS { glob.into() } else { path })
}
