//! `go test`, narrowed to the tests of one file.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    CheckType, FailureSigns, Invocation, Runner, RunnerJob, TestResult, TestResults, compile,
    without, words,
};
use crate::paths::folders_of;
use crate::scanner::SymbolKind;

pub static GO: Runner = Runner {
    check_type: CheckType::Go,
    extensions: &["go"],
    flags: &["-race", "-short", "-failfast"],
    options_with_value: &["-tags", "-skip"],
    variables: &[
        "GOROOT",
        "GOPATH",
        "GOCACHE",
        "GOMODCACHE",
        "GOFLAGS",
        "GOTOOLCHAIN",
        "CGO_ENABLED",
    ],
    timeout_seconds: 300,
    invocation,
    failure_code: 1,
    signs: FailureSigns {
        passed: r"--- PASS: {test}",
        // What a test prints may lack its line break. `log.Fatal` ends it with no verdict.
        failed: r"--- FAIL: |panic: |fatal error: |^=== RUN (?s:.*)exit status \d+$",
        broken: r"^FAIL\s.*\[(build|setup) failed\]$",
        empty: r"^ok\s.*\[no tests to run\]$",
        lacks_import: None,
        lacks_name: None,
    },
    results,
    failure,
};

fn results(output: &str) -> TestResults {
    let mut endings = BTreeMap::new();
    let line = compile(r"(=== RUN|--- PASS:|--- SKIP:|--- FAIL:) +(\S+)");
    for (_, [mark, name]) in line.captures_iter(output).map(|found| found.extract()) {
        let result = match mark {
            "--- PASS:" => TestResult::Passed,
            "--- SKIP:" => TestResult::Skipped,
            // A test that starts and never ends has ended the process.
            _ => TestResult::Failed,
        };
        endings.insert(name, result);
    }
    let mut results = TestResults::default();
    // Backwards, subtests come before their parent.
    let mut has_run_subtest = BTreeMap::new();
    for (name, mut result) in endings.into_iter().rev() {
        if result == TestResult::Passed && has_run_subtest.get(name) == Some(&false) {
            result = TestResult::Skipped;
        }
        for parent in folders_of(name) {
            *has_run_subtest.entry(parent).or_default() |= result != TestResult::Skipped;
        }
        results.note(name, result);
    }
    results
}

fn failure(output: &str) -> String {
    without(r"(--- FAIL|^FAIL)[:\t].*|--- (?:PASS|SKIP): .*|=== [A-Z]+ .*|^\S+\.Test.*", output)
}

fn invocation(job: &RunnerJob) -> Result<Invocation> {
    let mut run = Invocation {
        program: job.find("go")?,
        args: words("test -v -count=1"),
        folder: job.path.clone(),
        ..Invocation::default()
    };
    run.args.extend(job.options());
    if job.path.is_file() {
        run.folder.pop();
    }
    run.args.extend(filter(job).map(|filter| format!("-run={filter}").into()));
    if job.sandboxed {
        run.toolchain = job.ask(&run.program, &["env", "GOROOT", "GOMODCACHE"])?;
        run.program = run.toolchain[0].join("bin/go");
        run.variables.extend([
            ("GOMODCACHE", run.toolchain[1].clone().into()),
            ("GOCACHE", job.work.join("cache").into()),
            ("GOPROXY", "off".into()),
        ]);
    }
    Ok(run)
}

/// Go runs a whole package, and takes one expression for each level of subtests.
fn filter(job: &RunnerJob) -> Option<String> {
    if let Some(test) = job.test {
        let levels = test.split('/').map(|name| format!("^{}$", regex::escape(name)));
        return Some(levels.collect::<Vec<_>>().join("/"));
    }
    let symbols = job.outline()?.symbols.into_iter();
    let functions =
        symbols.filter(|it| it.kind == SymbolKind::Function && it.parent_class.is_none());
    let names: Vec<_> = functions.map(|function| function.name).collect();
    Some(format!("^({})$", names.join("|")))
}
