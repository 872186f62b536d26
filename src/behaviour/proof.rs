//! `--fixed-since`: the very tests that fail on the old code pass now, and do so every time.

use anyhow::Result;

use super::judge::{Judgement, Run};
use super::old_code::{Doubts, OldCode};
use super::patterns::Patterns;
use super::report::Verdict::{self, Inconclusive, Refuted, Supported};
use super::runners::{TestOutcome, TestResult};

/// How often both runs are repeated before a fix gets the credit. A test that fails at random
/// half of the time then passes for a proof once in 64 times, and not once in 4.
const REPEATS: usize = 2;

pub struct Proof<'a> {
    pub patterns: &'a Patterns<'a>,
    pub old: &'a OldCode,
    pub doubts: Doubts,
}

impl Proof<'_> {
    /// `run` runs the test on today's code or on the old, which it does only if that can still
    /// change the verdict.
    pub fn judge(self, mut run: impl FnMut(Option<&OldCode>) -> Result<Run>) -> Result<Judgement> {
        let now = run(None)?;
        if now.outcome != TestOutcome::Passed {
            return Ok(self.by_failure(&now, "today's code", Refuted, ", so it is not fixed"));
        }
        if let Some(doubt) = self.doubts.about_any_run {
            return Ok(Judgement::new(Inconclusive, doubt));
        }
        let before = run(Some(self.old))?;
        let judgement = self.by_both_runs(&now, &before);
        if judgement.verdict != Supported {
            return Ok(judgement);
        }
        for (code, first) in [(Some(self.old), &before), (None, &now)].repeat(REPEATS) {
            if !run(code)?.is_like(first) {
                let reason = "The test is flaky: two runs on the same code ended differently.";
                return Ok(Judgement::new(Inconclusive, reason.into()));
            }
        }
        Ok(judgement)
    }

    fn by_both_runs(&self, now: &Run, before: &Run) -> Judgement {
        let doubtful = |doubt: &str| {
            Judgement::of(Inconclusive, before, &format!(" on the old code, but {doubt}"))
        };
        if let Some(doubt) =
            self.doubts.about_a_missing_file.as_ref().filter(|_| lacks_a_file(before))
        {
            return doubtful(doubt);
        }
        if before.outcome == TestOutcome::Passed {
            return match &self.doubts.about_a_pass {
                Some(doubt) => doubtful(doubt),
                None => {
                    Judgement::of(Refuted, before, " on the old code too, so it proves nothing")
                }
            };
        }
        let judgement = self.by_failure(before, "the old code", Supported, ", and passes now");
        match self.doubt_about_credit(now, before).filter(|_| judgement.verdict == Supported) {
            Some(doubt) => doubtful(&doubt),
            None => judgement,
        }
    }

    fn doubt_about_credit(&self, now: &Run, before: &Run) -> Option<String> {
        if self.old.files.is_empty() {
            return Some("only tests have changed since, so there is no fix to credit".into());
        }
        let mut failed = before.results.named(TestResult::Failed).peekable();
        if failed.peek().is_none() {
            return Some("its output names no test that failed".into());
        }
        if let Some(test) = failed.find(|test| now.results.of(test) != Some(TestResult::Passed)) {
            return Some(format!("{test} is now skipped, expected to fail or not run"));
        }
        let mut missing = before.runner.missing_names(&before.failure).into_iter();
        let name = missing.find(|name| self.patterns.is_empty() && self.old.lacks(name))?;
        Some(format!(
            "on `{name}`, which that code lacks. If that is the bug, give --match-pattern"
        ))
    }

    /// Gives `verdict` if the run on `code` is a real failure that has the patterns.
    fn by_failure(&self, run: &Run, code: &str, verdict: Verdict, sequel: &str) -> Judgement {
        let doubt = if run.outcome != TestOutcome::Failed {
            Some(String::new())
        } else if run.runner.lacks_an_import(&run.failure) {
            Some(", but on an import".into())
        } else {
            super::judge::mismatch(self.patterns, &run.failure)
        };
        match doubt {
            Some(doubt) => Judgement::of(Inconclusive, run, &format!(" on {code}{doubt}")),
            None => Judgement::of(verdict, run, &format!(" on {code}{sequel}")),
        }
    }
}

fn lacks_a_file(run: &Run) -> bool {
    let text = run.failure.to_lowercase();
    let signs = ["no such file", "filenotfounderror", "system cannot find the"];
    run.outcome == TestOutcome::Failed && signs.iter().any(|sign| text.contains(sign))
}
