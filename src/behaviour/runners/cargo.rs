//! `cargo test`, narrowed to the tests of one file.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    CheckType, FailureSigns, Invocation, Runner, RunnerJob, TestResult, TestResults, compile,
    without, words,
};
use crate::scanner::SymbolKind;

pub static CARGO: Runner = Runner {
    check_type: CheckType::Cargo,
    extensions: &["rs"],
    flags: &["--all-features", "--no-default-features", "--release", "--locked", "--offline"],
    options_with_value: &["--features"],
    variables: &["CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "RUSTFLAGS"],
    timeout_seconds: 300,
    invocation,
    failure_code: 101,
    signs: FailureSigns {
        passed: r"^test result: ok\. [1-9]",
        failed: r"^error: (doc)?test failed",
        broken: r"^error: (could not compile|failed to run custom build)",
        empty: r"^error: no \w+ target",
        lacks_import: None,
        lacks_name: None,
    },
    results,
    failure,
};

fn results(output: &str) -> TestResults {
    let mut results = TestResults::default();
    // What a test's child process prints may stand before the result. A doctest's line may move.
    let line = compile(r"\btest (.+?)(?: \(line \d+\).*)? \.\.\. (?s:.*?)(ok|FAILED|ignored.*)$");
    for (_, [name, ending]) in line.captures_iter(output).map(|found| found.extract()) {
        let result = match ending {
            "ok" => TestResult::Passed,
            "FAILED" => TestResult::Failed,
            _ => TestResult::Skipped,
        };
        results.note(name, result);
    }
    results
}

fn failure(output: &str) -> String {
    let names = r"^test .* \.\.\. |^---- .* ----$|^failures:\n(?:    .*\n)+|^(thread )'.*?'";
    // The compiler quotes source in its warnings and errors.
    let build = r"^ *\d* +\|.*|^warning.*|^ +(?:Compiling|Running|Doc-tests) .*|, to rerun pass .*|^ +\d+: .*";
    without(&format!("{names}|{build}"), output)
}

fn invocation(job: &RunnerJob) -> Result<Invocation> {
    let mut around = job.path.ancestors().take_while(|folder| folder.starts_with(&job.tree.root));
    let package = around
        .find(|folder| folder.join("Cargo.toml").is_file())
        .context("The target is in no Cargo package")?;
    let mut run = Invocation {
        program: job.find("cargo")?,
        args: words("test --color never"),
        folder: package.into(),
        ..Invocation::default()
    };
    run.args.extend(job.options());
    if job.copy.is_some() {
        let builds = job.work.join("target");
        run.variables.push(("CARGO_TARGET_DIR", builds.clone().into()));
        run.variables.push(("CARGO_BUILD_BUILD_DIR", builds.into()));
    }
    if job.sandboxed {
        work_offline(job, &mut run)?;
    }
    let (crates, module) = locate(package, &job.path)?;
    let selection = crates.into_iter().chain(["--".into()]).chain(filters(job, &module));
    run.args.extend(selection.map(Into::into));
    Ok(run)
}

/// The options that select a file's crate, and the file's module path in that crate.
fn locate(package: &Path, target: &Path) -> Result<(Vec<String>, Vec<String>)> {
    if target.is_dir() {
        return Ok(Default::default());
    }
    let file = target.strip_prefix(package)?.with_extension("");
    let parts: Vec<_> = file.iter().filter_map(|part| part.to_str()).collect();
    let has = |file: &str| package.join(file).is_file();
    let (crates, module): (&[&str], &[&str]) = match &parts[..] {
        ["src", "lib"] => (&["--lib"], &[]),
        ["src", "main"] => (&["--bins"], &[]),
        ["src", "bin", name, module @ ..] => (&["--bin", name], module),
        ["src", module @ ..] if has("src/lib.rs") => (&["--lib", "--bins"], module),
        ["src", module @ ..] => (&["--bins"], module),
        ["tests", name] => (&[&format!("--test={name}")], &[]),
        ["tests", name, module @ ..] if has(&format!("tests/{name}/main.rs")) => {
            (&["--test", name], module)
        }
        [_, module @ ..] | module => (&["--tests"], module),
    };
    let module = module.iter().filter(|part| !["main", "mod"].contains(part));
    Ok((
        crates.iter().map(ToString::to_string).collect(),
        module.map(ToString::to_string).collect(),
    ))
}

/// Full test names where they can be told, as a plain filter also runs any name that holds it.
fn filters(job: &RunnerJob, module: &[String]) -> Vec<String> {
    let prefix: String = module.iter().map(|part| format!("{part}::")).collect();
    let is_source = job.path.parent().is_some_and(|folder| folder.ends_with("src"));
    if job.test.is_none() && prefix.is_empty() && !is_source {
        return Vec::new();
    }
    let mut names = written_tests(job, &prefix);
    match job.test {
        Some(test) => {
            names.retain(|name| name.ends_with(&format!("::{test}")));
            names.extend([format!("{prefix}{test}"), format!("{prefix}tests::{test}")]);
            names.retain(|name| !name.starts_with('-'));
        }
        None if names.is_empty() && !prefix.starts_with('-') => return vec![prefix],
        None => {}
    }
    names.insert(0, "--exact".into());
    names
}

fn written_tests(job: &RunnerJob, prefix: &str) -> Vec<String> {
    let outline = job.outline().unwrap_or_default();
    let tests = outline.symbols.iter().filter(|it| it.is_test && it.kind == SymbolKind::Function);
    tests
        .map(|test| {
            let path = outline
                .scope_names(test)
                .fold(test.name.clone(), |path, scope| format!("{scope}::{path}"));
            format!("{prefix}{path}")
        })
        .collect()
}

/// Shows the toolchain and the downloaded crates, but not the credentials that lie beside them.
fn work_offline(job: &RunnerJob, run: &mut Invocation) -> Result<()> {
    let home = |variable, default| {
        let set = env::var_os(variable).map(PathBuf::from);
        set.or_else(|| Some(env::home_dir()?.join(default))).context("No home folder is set")
    };
    let cargo_home = home("CARGO_HOME", ".cargo")?;
    run.toolchain = job.installation(&run.program);
    run.toolchain.extend(["bin", "registry", "git"].map(|part| cargo_home.join(part)));
    run.toolchain.push(home("RUSTUP_HOME", ".rustup")?);
    run.variables.push(("CARGO_NET_OFFLINE", "true".into()));

    if let Ok(settings) = fs::read_to_string(cargo_home.join("config.toml")) {
        let mirrors = job.work.join("mirrors.toml");
        fs::write(&mirrors, source_tables(&settings))?;
        run.args.extend(["--config".into(), mirrors.into()]);
    }
    Ok(())
}

/// The `[source]` tables, which say under what name a mirror's crates are kept.
fn source_tables(settings: &str) -> String {
    let mut in_source = false;
    let lines = settings.split_inclusive('\n').filter(|line| {
        if let Some(header) = line.trim_start().strip_prefix('[') {
            in_source = header.starts_with("source");
        }
        in_source
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_mirrors_are_taken_from_the_settings() {
        let mirror = "[source.crates-io]\nreplace-with = 'm'\n";
        let settings = format!("[registry]\ntoken = 'a'\n{mirror}[env]\nKEY = 'b'\n");
        assert_eq!(super::source_tables(&settings), mirror);
    }
}
