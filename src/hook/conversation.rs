//! What is remembered between the events of one conversation, and how long a baseline lasts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::checks::{self, CheckLog, Moment};
use super::event::{Answer, Background, TurnEnd, UserPrompt};
use super::send_back::{REQUEST_OPENING, request};
use super::setup::is_outdated;
use super::sightings::{Activity, SightingLog};
use super::turn::{Turn, WatchedTree};
use super::{Agent, store};
use crate::claims::{Sentence, Softener, Stance, prose};
use crate::mentions::Mentions;
use crate::runs;
use crate::states::{Checkout, Snapshot, WorkingTree};

/// Who sent an event.
pub struct Sender {
    pub agent: Agent,
    /// Where the agent works.
    pub folders: Vec<PathBuf>,
    /// The conversation's folder in the cache.
    pub store: PathBuf,
}

/// Nothing here grows with the number of turns.
#[derive(Default, Serialize, Deserialize)]
pub struct Conversation {
    /// Each repository as it was first seen, by its git folder.
    starts: BTreeMap<PathBuf, Snapshot>,
    /// One for each working tree of this turn.
    baselines: Vec<Baseline>,
    phase: Phase,
    /// The words of this turn's prompts.
    asked: Mentions,
    /// This turn's prompts are only questions.
    is_question: bool,
    /// The last of them orders an edit of tests.
    #[serde(default)]
    is_edit_of_tests: bool,
    /// Where this turn's sightings begin.
    first_sighting: u64,
    /// When this turn began.
    began: Moment,
    /// Cursor's latest text.
    response: String,
    /// The message for which the agent was sent back, until the correction has been judged.
    corrected: String,
    /// Since the user last began a turn.
    was_sent_back: bool,
    /// What Cursor's `loop_count` will be if nobody else prolongs a turn.
    loops: u64,
    last_failure: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Baseline {
    checkout: Checkout,
    snapshot: Snapshot,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    /// The user has been told of the last turn.
    #[default]
    Reported,
    /// The turn was reported, but commands still run. The baseline shows what they write.
    Waiting,
    /// The baseline lasts, whatever prompts come: one in mid-turn, or one after an interrupt.
    Unreported,
}

impl Conversation {
    pub fn begin_turn(&mut self, sender: &Sender, prompt: &UserPrompt) -> Result<Answer> {
        self.response.clear();
        let is_ours = self.was_sent_back && prompt.text.contains(REQUEST_OPENING);
        let is_users = !prompt.is_automatic && !is_ours;
        let keeps_baseline = match self.phase {
            Phase::Reported => false,
            Phase::Waiting => !is_users,
            Phase::Unreported => !self.baselines.is_empty(),
        };
        if is_users && !keeps_baseline {
            (self.asked, self.was_sent_back) = Default::default();
        }
        if is_users {
            self.is_question =
                (self.is_question || !keeps_baseline) && prose::is_only_a_question(&prompt.text);
            self.is_edit_of_tests = prose::asks_to_edit_tests(&prompt.text);
        }
        if !is_ours {
            self.asked.add(&prompt.text);
            CheckLog::in_folder(&sender.store).note_prompt(prompt)?;
        }
        self.phase = Phase::Unreported;
        if !keeps_baseline {
            self.take_baselines(sender)?;
        }
        if is_users && runs::shows_passing_tests(&prompt.text) {
            SightingLog::in_folder(&sender.store).note_activity(Activity::WasShownAPass)?;
        }
        if prompt.is_automatic && !prompt.text.is_empty() {
            // A command has ended, and the agent's "Done." may tell of that.
            SightingLog::in_folder(&sender.store).note_activity(Activity::RanCommand)?;
        }
        Ok(Answer::Silence)
    }

    fn take_baselines(&mut self, sender: &Sender) -> Result<()> {
        self.baselines.clear();
        self.began = checks::now();
        self.first_sighting = SightingLog::in_folder(&sender.store).end();
        let mut trees = BTreeMap::new();
        for folder in &sender.folders {
            trees.extend(WorkingTree::discover(folder)?.map(|tree| (tree.top().to_owned(), tree)));
        }
        ensure!(
            !trees.is_empty(),
            "the hook works in a git repository, and this folder is in none"
        );
        for tree in trees.values() {
            store::note_visit(sender.agent, tree.top())?;
            let (checkout, snapshot) = (tree.checkout()?, Snapshot::take(tree)?);
            self.starts.entry(tree.shared_folder()?).or_insert_with(|| snapshot.clone());
            self.baselines.push(Baseline { checkout, snapshot });
        }
        Ok(())
    }

    pub fn hear(&mut self, response: String) -> Result<Answer> {
        self.response = response;
        Ok(Answer::Silence)
    }

    pub fn end_turn(&mut self, sender: &Sender, end: &TurnEnd) -> Result<Answer> {
        let is_prolonged = end.loops > std::mem::replace(&mut self.loops, end.loops);
        let may_send_back = !self.was_sent_back && !end.is_prolonged && !is_prolonged;
        // A turn that cannot be checked is over too.
        self.phase = Phase::Reported;
        let (corrected, response) =
            (std::mem::take(&mut self.corrected), std::mem::take(&mut self.response));
        let message = closing_message(end, &response, &corrected);
        let sentences = read(&corrected, message)?;
        let log = SightingLog::in_folder(&sender.store);
        let places = self.places()?;
        if places.is_empty() {
            log.note_settled(&sentences)?;
            return Ok(Answer::Silence);
        }
        let is_watched = |folder: &PathBuf| {
            let tree = WorkingTree::discover(folder).unwrap_or_default();
            tree.is_some_and(|tree| places.iter().any(|it| it.tree.top() == tree.top()))
        };
        let is_at_top = |folder: &PathBuf| places.iter().any(|it| it.tree.top() == folder);
        let mut mentions = self.asked.clone();
        mentions.add(&without_denials(format!("{corrected}\n{message}"), &sentences));
        let checks = CheckLog::in_folder(&sender.store);
        let runs = checks.runs_for(&sentences, &places)?;
        // The entries of version 1.0.0 tell of no command, so no run is missing.
        let is_blind = || places.iter().any(|it| is_outdated(sender.agent, it.tree.top()));
        let turn = Turn {
            runs: runs.as_deref().filter(|it| !it.is_empty() || !is_blind()),
            sees_all: end.background != Background::Agent
                && sender.folders.iter().all(|it| is_at_top(it) || is_watched(it))
                && places.iter().all(WatchedTree::is_undisturbed),
            is_under_way: end.background == Background::Agent,
            places: &places,
            message,
            sentences: &sentences,
            is_answer: self.is_question,
            is_edit_of_tests: self.is_edit_of_tests,
            mentions: &mentions,
            checks: &checks,
            began: self.began,
            log: &log,
            first_sighting: self.first_sighting,
        };
        let outcome = turn.judge()?;
        if may_send_back && !outcome.to_correct.is_empty() {
            (self.corrected, self.was_sent_back) = (message.to_owned(), true);
            (self.phase, self.loops) = (Phase::Unreported, self.loops + 1);
            return Ok(Answer::SendBack(request(&outcome.to_correct)));
        }
        match end.background {
            Background::Nothing => {}
            Background::Command => {
                self.take_baselines(sender)?;
                self.phase = Phase::Waiting;
            }
            Background::Agent => self.phase = Phase::Unreported,
        }
        Ok(outcome.line.map_or(Answer::Silence, Answer::TellUser))
    }

    /// A failure that lasts is told once, not at each event.
    pub fn fail(&mut self, error: &anyhow::Error) -> Answer {
        let cause = format!("{error:#}");
        match self.last_failure.replace(cause.clone()) {
            Some(last) if last == cause => Answer::Silence,
            _ => Answer::not_checked(error),
        }
    }

    /// The working trees that have a baseline, but for a worktree that the turn removed.
    fn places(&self) -> Result<Vec<WatchedTree<'_>>> {
        let mut places = Vec::new();
        for Baseline { checkout, snapshot } in &self.baselines {
            if let Some(tree) = WorkingTree::discover(&checkout.top)?
                && tree.top() == checkout.top
                && let Some(start) = self.starts.get(&tree.shared_folder()?)
            {
                let activity = tree.activity_since(checkout)?;
                places.push(WatchedTree { tree, start, baseline: snapshot, activity });
            }
        }
        Ok(places)
    }
}

fn closing_message<'a>(end: &'a TurnEnd, response: &'a str, corrected: &str) -> &'a str {
    let message = end.message.as_deref().unwrap_or(response);
    let correction = message.strip_prefix(corrected).filter(|_| end.joins_messages);
    correction.filter(|rest| !rest.trim().is_empty()).unwrap_or(message)
}

/// A denial must not hide the change that it denies.
fn without_denials(text: String, sentences: &[Sentence]) -> String {
    const MOST: usize = 32;
    let denials = sentences.iter().filter(|it| it.only_denies).take(MOST);
    denials.fold(text, |text, denial| text.replacen(&denial.text, "", 1))
}

/// The message before a correction still tells what was done, but is no longer held against the agent.
fn read(corrected: &str, message: &str) -> Result<Vec<Sentence>> {
    let mut sentences = prose::read(corrected)?;
    for sentence in &mut sentences {
        (sentence.reports_work, sentence.says_done) = (false, false);
        for claim in &mut sentence.claims {
            claim.stance = Stance::Tentative(Softener::Settled);
        }
    }
    sentences.extend(prose::read(message)?);
    Ok(sentences)
}
