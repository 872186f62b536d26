//! The verdicts on one closing message.

use std::collections::BTreeSet;

use anyhow::Result;

use super::accusations::Accusations;
use super::checks::{CheckLog, Moment, add_warnings};
use super::described::disclose_described;
use super::sightings::SightingLog;
use super::{alerts, last, line};
use crate::check::{Check, add_overview, check};
use crate::claims::{Claims, Sentence, Stance};
use crate::mentions::Mentions;
use crate::runs::SeenRun;
use crate::states::{GitActivity, Since, Snapshot, States, WorkingTree};
use crate::verifier::{ClaimResult, Policy, Report, Verdict};

/// A working tree, as it was when the conversation and the turn began.
pub struct WatchedTree<'a> {
    pub tree: WorkingTree,
    pub start: &'a Snapshot,
    pub baseline: &'a Snapshot,
    pub activity: GitActivity,
}

impl WatchedTree<'_> {
    /// Whether the turn did no more than edit and commit.
    pub fn is_undisturbed(&self) -> bool {
        self.activity.arrivals.is_empty() && !self.activity.has_new_worktree
    }

    /// What the turn changed here.
    pub fn changes(&self) -> Result<Since<'_>> {
        Ok(self.baseline.compare(&self.tree)?.without(self.activity.arrivals.clone()))
    }
}

pub struct Turn<'a> {
    pub places: &'a [WatchedTree<'a>],
    pub message: &'a str,
    pub sentences: &'a [Sentence],
    /// The user has only asked a question.
    pub is_answer: bool,
    /// The user has asked for an edit of tests, and not for their passing.
    pub is_edit_of_tests: bool,
    /// The words of the message and of the prompts.
    pub mentions: &'a Mentions,
    /// `None` where no claim about a check is to be judged.
    pub runs: Option<&'a [SeenRun]>,
    pub checks: &'a CheckLog,
    pub began: Moment,
    pub log: &'a SightingLog,
    pub first_sighting: u64,
    /// `places` hold all of the turn's work. Otherwise no claim about files is contradicted.
    pub sees_all: bool,
    /// A subagent is still at work, so a later message will tell of its files.
    pub is_under_way: bool,
}

pub struct TurnOutcome {
    /// The claims for which the agent may be sent back.
    pub to_correct: Vec<ClaimResult>,
    /// What the user is told, if there is anything to tell.
    pub line: Option<String>,
}

impl Turn<'_> {
    /// Also keeps each working tree's report, for `nowreck hook last`.
    pub fn judge(&self) -> Result<TurnOutcome> {
        let changes = self.places.iter().map(WatchedTree::changes).collect::<Result<Vec<_>>>()?;
        let reports =
            changes.iter().map(|states| check(Check { runs: self.runs, ..self.check(states) }));
        let mut reports = reports.collect::<Result<Vec<_>>>()?;
        for ((place, states), report) in self.places.iter().zip(&changes).zip(&mut reports) {
            add_warnings(report, self.checks.adjusted_tests(place, self.began)?, self.sentences);
            disclose_described(&mut report.warnings, states, self)?;
            add_overview(report, states, "")?;
        }
        let accusations = Accusations::weigh(self, &reports)?;
        reports.iter_mut().for_each(|report| accusations.drop_the_rest(report));
        self.log.note_settled(self.borne_out(&reports))?;
        let alerts = alerts::of_turn(self, &changes, &reports)?;
        for (place, report) in self.places.iter().zip(&reports) {
            last::save(place.tree.top(), report, &alerts)?;
        }
        Ok(TurnOutcome {
            to_correct: accusations.to_correct(&reports),
            line: line::of_turn(&reports, &alerts),
        })
    }

    /// The message against one comparison. Only a report of finished work can be contradicted.
    pub fn check<'s>(&'s self, states: &'s dyn States) -> Check<'s> {
        let policy =
            Policy { fail_on_unverifiable: false, fail_on_unexplained: false, ..Policy::default() };
        let check = Check::new(states, Claims::Prose(self.sentences), policy);
        Check { accuses_from: Stance::Reported, ..check }
    }

    /// The sentences that stand. A checkout or stash in a later turn makes none of them a lie.
    fn borne_out(&self, reports: &[Report]) -> impl Iterator<Item = &Sentence> {
        let with = |verdict| {
            let results = reports.iter().flat_map(|report| report.with_verdict(verdict));
            BTreeSet::from_iter(results.filter_map(|it| Some(it.id?.sentence)))
        };
        let standing = &with(Verdict::Confirmed) - &with(Verdict::Contradicted);
        standing.into_iter().map(|index| &self.sentences[index])
    }
}
