//! The known test runners. Each is one table, and a function that builds its command line.

mod cargo;
mod go;
mod job;
mod node;
mod pytest;
mod results;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

pub use job::RunnerJob;
pub use results::{TestResult, TestResults};

use super::input::CheckType;
use super::judge::Run;
use super::process::ProcessOutput;
use super::target::Target;
use super::tree::has_extension;
use crate::paths::file_name;

static RUNNERS: [&Runner; 4] = [&pytest::PYTEST, &cargo::CARGO, &go::GO, &node::NODE];

pub struct Runner {
    pub check_type: CheckType,
    /// Of the targets that choose this runner.
    extensions: &'static [&'static str],
    /// The options that a request may add. Others could run or delete something else.
    flags: &'static [&'static str],
    options_with_value: &'static [&'static str],
    /// The variables that it needs to find its toolchain and packages.
    pub variables: &'static [&'static str],
    pub timeout_seconds: u64,
    pub invocation: fn(&RunnerJob) -> Result<Invocation>,
    /// The exit status when a test fails.
    pub failure_code: i32,
    signs: FailureSigns,
    results: fn(&str) -> TestResults,
    /// Leaves out of the output what the runner only lists: the tests' names and their source.
    failure: fn(&str) -> String,
}

/// Regular expressions for lines of a runner's output, as an exit status alone proves nothing.
/// `{test}` stands for the test's name, if the target gives one.
struct FailureSigns {
    /// At least one test passed.
    passed: &'static str,
    failed: &'static str,
    broken: &'static str,
    /// No test ran, whatever else the output says.
    empty: &'static str,
    /// A test started, and then failed to import something.
    lacks_import: Option<&'static str>,
    /// A test used a name that is not defined, which is the group that matches.
    lacks_name: Option<&'static str>,
}

#[derive(Default)]
pub struct Invocation {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// The folder to start in.
    pub folder: PathBuf,
    pub variables: Vec<(&'static str, OsString)>,
    /// What the sandbox must show.
    pub toolchain: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestOutcome {
    Passed,
    Failed,
    /// It did not compile or import.
    Broken,
    NoTests,
    TimedOut,
    /// The runner crashed, was misused, or is not installed.
    Aborted,
}

impl Runner {
    pub fn choose(wanted: Option<CheckType>, target: &Target) -> Result<&'static Self> {
        let fits = |runner: &&Self| match wanted {
            Some(wanted) => runner.check_type == wanted,
            None => has_extension(Path::new(&target.path), runner.extensions),
        };
        RUNNERS.into_iter().find(fits).with_context(|| match wanted {
            Some(_) => "The check type runs no test. Use pytest, cargo, go or node".into(),
            None => format!("No runner is known for '{}'. Name one with --runner", target.path),
        })
    }

    /// Fails on any argument that is not one of this runner's allowed options.
    pub fn approve(&self, args: &[String]) -> Result<()> {
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            let (name, attached) = arg.split_once('=').map_or((arg, None), |(a, b)| (a, Some(b)));
            if self.options_with_value.contains(&name) {
                let value = attached.or_else(|| args.next());
                let is_plain = value.is_some_and(|value| !value.starts_with(['-', '@']));
                ensure!(is_plain, "the option {name} needs a value");
            } else if !self.flags.contains(&arg) {
                let allowed = [self.flags, self.options_with_value].concat().join(" ");
                bail!(
                    "'{arg}' is not among the arguments allowed for {}: {allowed}",
                    self.check_type
                );
            }
        }
        Ok(())
    }

    pub fn read(&'static self, output: ProcessOutput, target: &Target) -> Run {
        let text = output.text();
        let results = (self.results)(&text);
        let outcome = self.outcome(&output, &results, target);
        let mut failure = (self.failure)(&text);
        // `test_type_error.py` is a name too.
        if has_extension(Path::new(&target.path), self.extensions) {
            failure = failure.replace(file_name(&target.path), "");
        }
        Run { runner: self, output, outcome, results, failure }
    }

    fn outcome(
        &self,
        output: &ProcessOutput,
        results: &TestResults,
        target: &Target,
    ) -> TestOutcome {
        let test = regex::escape(target.test.as_deref().unwrap_or_default()).replace(' ', "[ _]");
        let shows = |sign: &str| {
            let sign = compile(&sign.replace("{test}", &test));
            sign.is_match(&output.stdout) || sign.is_match(&output.stderr)
        };
        let FailureSigns { passed, failed, broken, empty, .. } = self.signs;
        let has_passed = results.named(TestResult::Passed).next().is_some();
        match output.exit_code {
            _ if output.timed_out => TestOutcome::TimedOut,
            0 if shows(passed) && has_passed && !shows(empty) => TestOutcome::Passed,
            0 => TestOutcome::NoTests,
            _ if shows(broken) => TestOutcome::Broken,
            code if code == self.failure_code && shows(failed) => TestOutcome::Failed,
            _ if shows(empty) => TestOutcome::NoTests,
            _ => TestOutcome::Aborted,
        }
    }

    pub fn missing_names(&self, failure: &str) -> Vec<String> {
        let Some(sign) = self.signs.lacks_name.map(compile) else { return Vec::new() };
        let names =
            sign.captures_iter(failure).filter_map(|found| found.iter().skip(1).flatten().next());
        names.map(|name| name.as_str().into()).collect()
    }

    pub fn lacks_an_import(&self, output: &str) -> bool {
        self.signs.lacks_import.is_some_and(|sign| compile(sign).is_match(output))
    }
}

fn compile(sign: &str) -> Regex {
    Regex::new(&format!("(?m){sign}")).expect("the tables hold valid expressions")
}

/// The text without what `listing` matches, but for the expression's first group.
fn without(listing: &str, text: &str) -> String {
    compile(listing).replace_all(text, "$1").into_owned()
}

/// A command line's words, from text that has no space within a word.
fn words(text: &str) -> Vec<OsString> {
    text.split(' ').map(OsString::from).collect()
}
