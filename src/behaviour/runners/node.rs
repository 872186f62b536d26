//! `node --test`.

use anyhow::Result;

use super::{CheckType, Invocation, Job, Runner, Signs, words};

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
    signs: Signs {
        passed: r"^# pass [1-9]",
        passed_line: r"^\s*(ok \d+ - |# Subtest: )",
        failed: r"^\s*not ok \d+ - ",
        broken: r"^not ok \d+ - .*\.[cm]?[jt]s\n(  .*\n)*?  exitCode: ",
        empty: r"^ok 1 - .*\.[cm]?[jt]s\n(  .*\n)*1\.\.1\n# tests 1\n# suites 0$",
        lacks_import: Some(r"^ +code: '(ERR_)?MODULE_NOT_FOUND'$"),
    },
};

fn invocation(job: &Job) -> Result<Invocation> {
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
    run.args.push(job.relative_path()?);
    if job.sandboxed {
        run.program = job.ask(&run.program, &["--print", "process.execPath"])?.remove(0);
        run.toolchain = job.installation(&run.program);
    }
    Ok(run)
}
