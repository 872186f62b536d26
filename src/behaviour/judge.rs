//! From what a run showed to a verdict. Any doubt is inconclusive.

use super::input::{ExpectedOutcome, Hypothesis};
use super::patterns::Patterns;
use super::process::ProcessOutput;
use super::report::Verdict::{self, Inconclusive, Refuted, Supported};
use super::runners::{Runner, TestOutcome, TestResult, TestResults};

pub struct Run {
    pub runner: &'static Runner,
    pub output: ProcessOutput,
    pub outcome: TestOutcome,
    pub results: TestResults,
    /// The output without what the runner only lists: the tests' names and their source.
    pub failure: String,
}

impl Run {
    /// What happened, as the rest of a sentence that starts with "The test".
    fn account(&self) -> String {
        let code = self.output.exit_code;
        match self.outcome {
            TestOutcome::Passed => "passed".into(),
            TestOutcome::Failed => format!("failed (exit code {code})"),
            TestOutcome::Broken => format!("did not compile or import (exit code {code})"),
            TestOutcome::NoTests => "was not found, or was skipped".into(),
            TestOutcome::TimedOut => {
                format!("timed out after {:.1?} (see --timeout)", self.output.elapsed)
            }
            TestOutcome::Aborted => match self.output.last_words() {
                Some(words) => format!("gave no result (exit code {code}: {words})"),
                None => format!("gave no result (exit code {code})"),
            },
        }
    }

    /// Whether another run ended as this one did, with the same tests failing.
    pub fn is_like(&self, other: &Self) -> bool {
        let failed = other.results.named(TestResult::Failed);
        self.outcome == other.outcome && self.results.named(TestResult::Failed).eq(failed)
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    pub reason: String,
}

impl Judgement {
    pub fn new(verdict: Verdict, reason: String) -> Self {
        Self { verdict, reason }
    }

    pub fn of(verdict: Verdict, run: &Run, sequel: &str) -> Self {
        Self::new(verdict, format!("The test {}{sequel}.", run.account()))
    }
}

/// What the hypothesis predicts.
pub struct Prediction<'a> {
    outcome: ExpectedOutcome,
    exit_codes: Option<&'a [i32]>,
    pub patterns: Patterns<'a>,
}

impl<'a> Prediction<'a> {
    pub fn of(hypothesis: &'a Hypothesis) -> Self {
        let expected = &hypothesis.expected_observation;
        let outcome = expected.expected_outcome;
        let mut patterns: Vec<_> = expected.match_patterns.iter().collect();
        if patterns.is_empty() && outcome != ExpectedOutcome::Pass {
            patterns.extend(&hypothesis.failure_mechanism);
        }
        let patterns = Patterns::new(patterns);
        Self { outcome, exit_codes: expected.expected_exit_codes.as_deref(), patterns }
    }

    pub fn judge(&self, run: &Run) -> Judgement {
        let (verdict, sequel) = match (self.outcome, run.outcome) {
            (ExpectedOutcome::Pass, TestOutcome::Passed) => {
                match mismatch(&self.patterns, &run.output.text()) {
                    Some(mismatch) => (Inconclusive, mismatch),
                    None => (Supported, ", as predicted".into()),
                }
            }
            (ExpectedOutcome::Pass, TestOutcome::Failed) => {
                (Refuted, ", though a pass was predicted".into())
            }
            (ExpectedOutcome::Pass, _) => (Inconclusive, String::new()),
            (_, TestOutcome::Passed) => (Refuted, ", though a failure was predicted".into()),
            (_, TestOutcome::Failed) => self.judge_failure(run),
            (_, TestOutcome::Broken) if self.predicts_breakage(run) => self.judge_failure(run),
            _ => (Inconclusive, String::new()),
        };
        Judgement::of(verdict, run, &sequel)
    }

    fn judge_failure(&self, run: &Run) -> (Verdict, String) {
        let usual = [run.runner.failure_code];
        let codes = self.exit_codes.unwrap_or(&usual);
        if !codes.contains(&run.output.exit_code) {
            (Inconclusive, format!(", but the exit codes predicted are {codes:?}"))
        } else if self.patterns.is_empty() {
            (Inconclusive, ", but only --match-pattern can tie that to the claim".into())
        } else if let Some(mismatch) = mismatch(&self.patterns, &run.failure) {
            (Inconclusive, mismatch)
        } else {
            (Supported, " with the predicted output".into())
        }
    }

    /// Code that does not load is evidence only for a hypothesis that singles that out.
    fn predicts_breakage(&self, run: &Run) -> bool {
        let code = run.output.exit_code;
        let is_named = self.exit_codes.is_some_and(|codes| codes.contains(&code));
        self.outcome == ExpectedOutcome::Error || is_named && code != run.runner.failure_code
    }
}

/// The rest of a sentence, if the text lacks a pattern.
pub fn mismatch(patterns: &Patterns, text: &str) -> Option<String> {
    Some(format!(", but its output does not match '{}'", patterns.missing_from(text)?))
}
