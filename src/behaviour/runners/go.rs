//! `go test`, narrowed to the tests of one file.

use anyhow::Result;

use super::{CheckType, Invocation, Job, Runner, Signs, words};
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
    signs: Signs {
        passed: r"^\s*--- PASS: {test}",
        passed_line: r"^\s*--- PASS: |^=== ",
        failed: r"^--- FAIL: |^panic: |^fatal error: ",
        broken: r"^FAIL\s.*\[(build|setup) failed\]$",
        empty: r"^ok\s.*\[no tests to run\]$",
        lacks_import: None,
    },
};

fn invocation(job: &Job) -> Result<Invocation> {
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
fn filter(job: &Job) -> Option<String> {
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
