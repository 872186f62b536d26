//! From what a run showed to a verdict. Any doubt is inconclusive.

use anyhow::Result;
use regex::Regex;

use super::input::{ExpectedOutcome, Hypothesis};
use super::old_code::Doubts;
use super::process::Output;
use super::report::Verdict::{self, Inconclusive, Refuted, Supported};
use super::runners::{Outcome, Runner};

pub struct Run {
    pub runner: &'static Runner,
    pub output: Output,
    pub outcome: Outcome,
}

impl Run {
    /// What happened, as the rest of a sentence that starts with "The test".
    fn account(&self) -> String {
        let code = self.output.exit_code;
        match self.outcome {
            Outcome::Passed => "passed".into(),
            Outcome::Failed => format!("failed (exit code {code})"),
            Outcome::Broken => format!("did not compile or import (exit code {code})"),
            Outcome::NoTests => "was not found, or was skipped".into(),
            Outcome::TimedOut => {
                format!("timed out after {:.1?} (see --timeout)", self.output.elapsed)
            }
            Outcome::Aborted => match self.output.last_words() {
                Some(words) => format!("gave no result (exit code {code}: {words})"),
                None => format!("gave no result (exit code {code})"),
            },
        }
    }

    fn lacks_a_file(&self) -> bool {
        let text = self.text().to_lowercase();
        let signs = ["no such file", "filenotfounderror", "system cannot find the"];
        self.outcome == Outcome::Failed && signs.iter().any(|sign| text.contains(sign))
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.output.stdout, self.output.stderr)
    }

    /// Leaves out the names of the tests that passed, which say nothing about a failure.
    fn failure_text(&self) -> String {
        let passed = self.runner.passed_line();
        let text = self.text();
        text.split_inclusive('\n').filter(|line| !passed.is_match(line)).collect()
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

    fn of(verdict: Verdict, run: &Run, sequel: &str) -> Self {
        Self::new(verdict, format!("The test {}{sequel}.", run.account()))
    }
}

/// What the hypothesis predicts.
pub struct Expectation<'a> {
    outcome: ExpectedOutcome,
    exit_codes: Option<&'a [i32]>,
    patterns: Vec<&'a String>,
}

impl<'a> Expectation<'a> {
    pub fn of(hypothesis: &'a Hypothesis) -> Self {
        let expected = &hypothesis.expected_observation;
        let outcome = expected.expected_outcome;
        let mut patterns: Vec<_> = expected.match_patterns.iter().collect();
        if patterns.is_empty() && outcome != ExpectedOutcome::Pass {
            patterns.extend(&hypothesis.failure_mechanism);
        }
        // An empty pattern, as from a variable that is not set, would match any failure.
        patterns.retain(|pattern| !pattern.trim().is_empty());
        Self { outcome, exit_codes: expected.expected_exit_codes.as_deref(), patterns }
    }

    pub fn judge(&self, run: &Run) -> Judgement {
        let (verdict, sequel) = match (self.outcome, run.outcome) {
            (ExpectedOutcome::Pass, Outcome::Passed) => match self.mismatch(&run.text()) {
                Some(mismatch) => (Inconclusive, mismatch),
                None => (Supported, ", as predicted".into()),
            },
            (ExpectedOutcome::Pass, Outcome::Failed) => {
                (Refuted, ", though a pass was predicted".into())
            }
            (ExpectedOutcome::Pass, _) => (Inconclusive, String::new()),
            (_, Outcome::Passed) => (Refuted, ", though a failure was predicted".into()),
            (_, Outcome::Failed) => self.judge_failure(run),
            (_, Outcome::Broken) if self.predicts_breakage(run) => self.judge_failure(run),
            _ => (Inconclusive, String::new()),
        };
        Judgement::of(verdict, run, &sequel)
    }

    /// The old code is run only if it can still change the verdict.
    pub fn judge_fix(
        &self,
        now: &Run,
        doubts: Doubts,
        run_old_code: impl FnOnce() -> Result<Run>,
    ) -> Result<Judgement> {
        if now.outcome != Outcome::Passed {
            return Ok(self.decide_by_failure(
                now,
                "today's code",
                Refuted,
                ", so it is not fixed",
            ));
        }
        if let Some(doubt) = doubts.about_any_run {
            return Ok(Judgement::new(Inconclusive, doubt));
        }
        let before = run_old_code()?;
        let doubtful =
            |doubt| Judgement::of(Inconclusive, &before, &format!(" on the old code, but {doubt}"));
        if let Some(doubt) = doubts.about_a_missing_file.filter(|_| before.lacks_a_file()) {
            return Ok(doubtful(doubt));
        }
        if before.outcome != Outcome::Passed {
            let name = "the old code";
            return Ok(self.decide_by_failure(&before, name, Supported, ", and passes now"));
        }
        Ok(match doubts.about_a_pass {
            Some(doubt) => doubtful(doubt),
            None => Judgement::of(Refuted, &before, " on the old code too, so it proves nothing"),
        })
    }

    /// Gives `verdict` if the run on `code` is a real failure that has the patterns.
    fn decide_by_failure(
        &self,
        run: &Run,
        code: &str,
        verdict: Verdict,
        sequel: &str,
    ) -> Judgement {
        let text = run.failure_text();
        let doubt = if run.outcome != Outcome::Failed {
            Some(String::new())
        } else if run.runner.lacks_an_import(&text) {
            Some(", but on an import".into())
        } else {
            self.mismatch(&text)
        };
        match doubt {
            Some(doubt) => Judgement::of(Inconclusive, run, &format!(" on {code}{doubt}")),
            None => Judgement::of(verdict, run, &format!(" on {code}{sequel}")),
        }
    }

    fn judge_failure(&self, run: &Run) -> (Verdict, String) {
        let usual = [run.runner.failure_code];
        let codes = self.exit_codes.unwrap_or(&usual);
        if !codes.contains(&run.output.exit_code) {
            (Inconclusive, format!(", but the exit codes predicted are {codes:?}"))
        } else if self.patterns.is_empty() {
            (Inconclusive, ", but only --match-pattern can tie that to the claim".into())
        } else if let Some(mismatch) = self.mismatch(&run.failure_text()) {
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

    fn mismatch(&self, text: &str) -> Option<String> {
        let is_found = |pattern: &str| {
            Regex::new(pattern)
                .map_or_else(|_| text.contains(pattern), |regex| regex.is_match(text))
        };
        let missing = self.patterns.iter().find(|pattern| !is_found(pattern))?;
        Some(format!(", but its output does not match '{missing}'"))
    }
}
