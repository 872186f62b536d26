//! What came of each check of a command line, by its output and its status.

use super::output::CleanOutput;
use super::plan::{CheckPlan, OutputView, PlannedCheck};
use super::runners::{CheckRunner, RUNNERS};
use super::shell::StatusEcho;
use super::{CheckKind, CheckRun, Extent, RunOutcome, ShellEnding};

/// How many of the commands that task runners announce are read.
const MOST_ANNOUNCED: usize = 16;
/// Playwright lists its failures before "3 passed", and a shorter `tail` may cut them off.
const SAFE_TAIL: usize = 5;
/// A complaint may be followed by empty lines, as Biome's is.
const COMPLAINT_TAIL: usize = 3;

/// What the output shows of one runner.
struct RunSummary {
    row: usize,
    has_failed: bool,
    is_broken: bool,
    has_passed: bool,
    has_partly_passed: bool,
    is_empty: bool,
}

struct Reading<'a> {
    plan: &'a CheckPlan,
    raw_output: &'a str,
    output: CleanOutput,
    ending: ShellEnding,
    summaries: Vec<RunSummary>,
}

impl CheckPlan {
    /// The checks that ran, in the order of the line.
    pub fn runs(&self, raw_output: &str, ending: ShellEnding) -> Vec<CheckRun> {
        if self.checks.is_empty() {
            return Vec::new();
        }
        let output = CleanOutput::new(raw_output, &self.echoes);
        let may_run = |row| self.checks.iter().any(|it| it.runner.is_none_or(|it| it == row));
        let rows = (0..RUNNERS.len()).filter(|&row| may_run(row) && !self.views_log);
        let summaries = rows.filter_map(|row| RunSummary::read(row, &output.text)).collect();
        let reading = Reading { plan: self, raw_output, output, ending, summaries };
        let mut runs = Vec::new();
        (0..self.checks.len()).flat_map(|at| reading.runs_of(at)).for_each(|it| add(&mut runs, it));
        runs
    }
}

/// Of `npm test && npm run test:e2e`, the output does not say which one failed. So they fail as one.
fn add(runs: &mut Vec<CheckRun>, run: CheckRun) {
    let has_failed = |it: &CheckRun| it.outcome == RunOutcome::Failed && it.kind == run.kind;
    match runs.iter_mut().find(|it| has_failed(it) && has_failed(&run)) {
        Some(first) if first.command != run.command => {
            first.command = format!("{}; {}", first.command, run.command);
            if (first.extent, run.extent) != (Extent::Part, Extent::Part) {
                first.extent = Extent::Suite;
            }
        }
        _ => runs.push(run),
    }
}

impl RunSummary {
    fn read(row: usize, output: &str) -> Option<Self> {
        let runner = &RUNNERS[row];
        let shows = |pattern| runner.shows(pattern, output);
        let has_skipped_all = runner.has_skipped_all(output);
        let has_partly_passed = !has_skipped_all && shows(runner.partly_passed);
        let is_empty = has_skipped_all || !has_partly_passed && shows(runner.empty);
        let (has_failed, has_passed) = (shows(runner.failed), !is_empty && shows(runner.passed));
        let is_broken = shows(runner.broken);
        (has_failed || is_broken || has_passed || has_partly_passed || is_empty).then_some(Self {
            row,
            has_failed,
            is_broken,
            has_passed,
            has_partly_passed,
            is_empty,
        })
    }

    fn runner(&self) -> &'static CheckRunner {
        &RUNNERS[self.row]
    }
}

impl Reading<'_> {
    fn runs_of(&self, at: usize) -> Vec<CheckRun> {
        let check = &self.plan.checks[at];
        let summaries: Vec<_> = self.summaries.iter().filter(|it| self.is_from(it, at)).collect();
        let announced = self.announced_by(at);
        let rows =
            || summaries.iter().map(|it| it.row).chain(announced.iter().flat_map(|it| it.runner));
        let mut kinds: Vec<_> = rows().map(|row| RUNNERS[row].kind).chain(check.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let mut runs = Vec::new();
        for &kind in &kinds {
            let own = summaries.iter().copied().filter(|it| it.runner().kind == kind);
            let is_named = check.kind == Some(kind) && check.is_named_reliably
                || announced.iter().any(|it| it.kind == Some(kind));
            let outcome = self.outcome(at, kind, is_named, &own.collect::<Vec<_>>());
            let run = |kind| CheckRun {
                kind,
                command: check.command.clone(),
                extent: check.extent,
                folder: check.folder.clone(),
                line_hash: self.plan.line_hash,
                passes: self.output.passes(),
                outcome,
            };
            runs.push(run(kind));
            let rows = rows().chain(check.runner).map(|row| &RUNNERS[row]);
            let implied = rows
                .filter(|it| it.kind == kind && outcome == RunOutcome::Passed)
                .flat_map(|it| it.implies);
            for run in implied.filter(|it| !kinds.contains(it)).map(|&it| run(it)) {
                if !runs.contains(&run) {
                    runs.push(run);
                }
            }
        }
        runs
    }

    /// Whether a summary is this check's. One that several could have printed goes to those that
    /// name its runner, else to those that name its kind, else to all.
    fn is_from(&self, summary: &RunSummary, at: usize) -> bool {
        let fit = |check: &PlannedCheck| match check.runner {
            _ if check.view.is_hidden => None,
            Some(row) => (row == summary.row).then_some(2),
            None if check.kind == Some(summary.runner().kind) => Some(2),
            None => Some(usize::from(check.kind.is_none())),
        };
        let best = self.plan.checks.iter().filter_map(fit).max();
        best.is_some() && fit(&self.plan.checks[at]) == best
    }

    /// The runners that a task says it started. ESLint and tsc print nothing else when they pass.
    fn announced_by(&self, at: usize) -> Vec<PlannedCheck> {
        let check = &self.plan.checks[at];
        let is_for_another =
            |kind| check.kind != kind && self.plan.checks.iter().any(|it| it.kind == kind);
        let is_task = |it: &&PlannedCheck| it.runner.is_none();
        let is_only_task = self.plan.checks.iter().filter(is_task).count() == 1;
        if check.runner.is_some() || self.plan.views_log {
            return Vec::new();
        }
        let lines = self.output.announced.iter().take(MOST_ANNOUNCED);
        let inner = lines.flat_map(|line| CheckPlan::of(line).checks);
        let is_own =
            |it: &PlannedCheck| !is_for_another(it.kind) && (is_only_task || it.kind == check.kind);
        inner.filter(|it| it.runner.is_some() && it.decides_status && is_own(it)).collect()
    }

    fn outcome(
        &self,
        at: usize,
        kind: CheckKind,
        is_named: bool,
        summaries: &[&RunSummary],
    ) -> RunOutcome {
        let (check, status) = (&self.plan.checks[at], self.status_of(at));
        let shows_pass = summaries.iter().any(|it| it.has_passed || it.has_partly_passed);
        let has_ended = matches!(self.ending, ShellEnding::Exited(_) | ShellEnding::Unknown);
        if !has_ended || check.is_in_background {
            return RunOutcome::Unfinished;
        }
        if check.is_undone {
            return RunOutcome::Unreadable;
        }
        if summaries.iter().any(|it| it.is_broken) {
            return RunOutcome::Errored;
        }
        let ends_well = |it: &&RunSummary| {
            check.runner.is_some()
                && it.has_passed
                && it.runner().passes_after_failure(&self.output.text)
        };
        let mut failures = summaries.iter().copied().filter(|it| it.has_failed).peekable();
        if failures.peek().is_some() {
            if failures.all(|it| ends_well(&it)) {
                return if status == Some(0) { RunOutcome::Passed } else { RunOutcome::Unreadable };
            }
            // The failure may be another command's, as in `pytest; ./fix.sh; pytest`.
            let rivals =
                self.plan.checks.iter().filter(|it| {
                    it.command == check.command || it.kind == Some(kind) && it.is_undone
                });
            let is_doubtful = status == Some(0) || shows_pass && rivals.count() > 1;
            return if is_doubtful { RunOutcome::Unreadable } else { RunOutcome::Failed };
        }
        let is_idle = kind == CheckKind::Tests && self.output.tells_of_idle_task();
        if !shows_pass && (is_idle || summaries.iter().any(|it| it.is_empty)) {
            // The packages that have tests may have been cut off.
            let view = &check.view;
            let is_cut = view.is_sifted
                || view.head.or(view.tail).is_some_and(|most| self.output.line_count >= most);
            return if is_cut { RunOutcome::Unreadable } else { RunOutcome::Empty };
        }
        if status == Some(0) {
            return if is_named || shows_pass {
                RunOutcome::Passed
            } else {
                RunOutcome::Unreadable
            };
        }
        // `make check` fails for its lint, after the tests have passed.
        let is_other_failure = self.summaries.iter().any(|it| it.has_failed);
        let has_failed = status.is_some() || check.is_last && self.output.tells_of_failed_task();
        if has_failed && !(is_other_failure && shows_pass) {
            return if check.kind == Some(kind) && is_named && !is_other_failure {
                RunOutcome::Errored
            } else {
                RunOutcome::Unreadable
            };
        }
        let passed = summaries.iter().any(|it| self.is_pass(it, check))
            || kind != CheckKind::Tests && is_named && self.is_silent(check);
        if passed { RunOutcome::Passed } else { RunOutcome::Unreadable }
    }

    /// The check's own exit status, if the line lets it show.
    fn status_of(&self, at: usize) -> Option<i32> {
        let check = &self.plan.checks[at];
        let lines = || self.raw_output.lines().map(str::trim);
        let echoed = check.status_echo.as_ref().and_then(|echo| {
            let is_unique =
                self.plan.checks.iter().filter(|it| it.status_echo.as_ref() == Some(echo)).count()
                    == 1;
            match echo {
                StatusEcho::OnSuccess(text) => {
                    (is_unique && lines().any(|it| it == text.trim())).then_some(0)
                }
                StatusEcho::Before(text) => {
                    let statuses = lines().filter_map(|line| {
                        line.strip_prefix(text.trim())?
                            .trim_start()
                            .split([' ', ')'])
                            .next()?
                            .parse()
                            .ok()
                    });
                    let statuses: Vec<i32> = statuses.collect();
                    statuses.first().copied().filter(|first| statuses.iter().all(|it| it == first))
                }
            }
        });
        // In `make test && make lint`, the linter's summary shows that the tests have passed.
        let has_run = |later: usize| {
            let is_own = |it: &RunSummary| Some(it.runner().kind) == self.plan.checks[later].kind;
            let is_alone = |it: &RunSummary| (0..later).all(|earlier| !self.is_from(it, earlier));
            self.summaries.iter().any(|it| is_own(it) && is_alone(it) && self.is_from(it, later))
        };
        let is_passed_by = check.decides_status && (at + 1..self.plan.checks.len()).any(has_run);
        // `./gradlew test | tail` ends with the build's own word for its status.
        let is_told = self.plan.checks.len() == 1
            && !self.plan.views_log
            && check.view.head.is_none()
            && !check.view.is_sifted
            && ["gradle", "mvn"].iter().any(|it| check.command.contains(it))
            && self.output.tells_of_successful_build();
        echoed.or((is_passed_by || is_told).then_some(0)).or(match self.ending {
            ShellEnding::Exited(status)
                if check.decides_status && (status == 0 || check.is_last) =>
            {
                Some(status)
            }
            _ => None,
        })
    }

    fn is_pass(&self, summary: &RunSummary, check: &PlannedCheck) -> bool {
        let (runner, view) = (summary.runner(), &check.view);
        let keeps_failures = runner.ends_with_failure || view.tail.is_none_or(|it| it >= SAFE_TAIL);
        // A task may run one suite after another.
        summary.has_passed && (check.runner.is_some() || self.shows_the_end(view))
            || summary.has_partly_passed
                && keeps_failures
                && self.shows_the_end(view)
                && view.lets_through(runner.failure_word)
                && !self.output.tells_of_failed_task()
    }

    /// Linters and compilers say nothing when all is well: `tsc --noEmit | head`.
    fn is_silent(&self, check: &PlannedCheck) -> bool {
        let view = &check.view;
        let has_ended_well = matches!(self.ending, ShellEnding::Exited(0) | ShellEnding::Unknown);
        has_ended_well
            && !check.has_time_limit
            && !view.is_hidden
            && !view.is_sifted
            && view.tail.is_none_or(|most| most >= COMPLAINT_TAIL || self.output.line_count < most)
            && self.shows_the_end(view)
            && !self.output.complains()
    }

    fn shows_the_end(&self, view: &OutputView) -> bool {
        view.head.is_none_or(|most| self.output.line_count < most)
    }
}
