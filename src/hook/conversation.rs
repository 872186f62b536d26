//! What is remembered between the events of one conversation.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::event::{Answer, Dialect, Event};
use super::turn::{Place, Turn};
use crate::claims::{Sentence, Softener, Stance, prose};
use crate::states::{Snapshot, Standing, WorkingTree};
use crate::text::printable;
use crate::verifier::ClaimResult;

/// Opens the request for a correction, which most agents then submit as if it were a prompt.
const REQUEST_OPENING: &str = "nowreck compared your message with the files";

#[derive(Default, Serialize, Deserialize)]
pub struct Conversation {
    /// Each repository as it was first seen, by its git folder.
    starts: BTreeMap<PathBuf, Snapshot>,
    /// One for each working tree of this turn.
    baselines: Vec<Baseline>,
    /// Cursor's latest text.
    response: String,
    /// The message for which the agent was sent back in this turn.
    sent_back_for: Option<String>,
    /// What Cursor's `loop_count` will be if nobody else prolongs a turn.
    loops: u64,
    /// Claims that stood in earlier turns. A checkout or stash since then makes none of them a lie.
    settled: BTreeSet<String>,
    last_failure: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Baseline {
    standing: Standing,
    snapshot: Snapshot,
}

impl Conversation {
    pub fn begin_turn(&mut self, event: &Event, copies: &Path) -> Result<Answer> {
        self.response.clear();
        let is_ours = |prompt: &String| prompt.contains(REQUEST_OPENING);
        if self.sent_back_for.is_some() && event.prompt.as_ref().is_some_and(is_ours) {
            return Ok(Answer::Silence);
        }
        self.sent_back_for = None;
        self.baselines.clear();
        let trees = working_trees(event)?;
        ensure!(
            !trees.is_empty(),
            "the hook works in a git repository, and this folder is in none"
        );
        for tree in trees {
            let standing = tree.standing()?;
            let snapshot = Snapshot::take(&tree, copies)?;
            let start = self.starts.entry(tree.shared_folder()?);
            start.or_insert_with(|| snapshot.clone());
            self.baselines.push(Baseline { standing, snapshot });
        }
        Ok(Answer::Silence)
    }

    pub fn hear(&mut self, event: &Event) -> Result<Answer> {
        self.response = event.message().unwrap_or_default().to_owned();
        Ok(Answer::Silence)
    }

    pub fn end_turn(&mut self, event: &Event, copies: &Path) -> Result<Answer> {
        let is_prolonged = self.is_prolonged(event);
        let message = self.closing_message(event);
        let earlier = self.sent_back_for.clone().unwrap_or_default();
        let sentences = self.read(&earlier, &message)?;
        if self.baselines.is_empty() {
            self.settled.extend(claims_in(&sentences));
            return Ok(Answer::Silence);
        }
        let Some(places) = self.undisturbed_places(event)? else {
            return Ok(Answer::Silence);
        };
        let is_watched = |folder: PathBuf| {
            let folder = folder.canonicalize().unwrap_or(folder);
            places.iter().any(|it| folder.starts_with(it.tree.top()))
        };
        let sees_all = !event.is_still_working() && event.folders().into_iter().all(is_watched);
        let turn = Turn::check(&places, copies, &sentences, sees_all)?;
        let confirmed = sentences.iter().filter(|it| turn.bears_out(it));
        self.settled.extend(claims_in(confirmed));
        if turn.contradicted.is_empty() || self.sent_back_for.is_some() || is_prolonged {
            let line = turn.line(&format!("{earlier}\n{message}"));
            return Ok(line.map_or(Answer::Silence, Answer::TellUser));
        }
        self.sent_back_for = Some(message);
        self.loops += 1;
        Ok(Answer::SendBack(request(&turn.contradicted)))
    }

    /// A failure that lasts is told once, not at each event.
    pub fn fail(&mut self, error: &anyhow::Error) -> Answer {
        let cause = format!("{error:#}");
        match self.last_failure.replace(cause.clone()) {
            Some(last) if last == cause => Answer::Silence,
            _ => Answer::not_checked(error),
        }
    }

    /// The copies of files that are still needed.
    pub fn copies(&self) -> HashSet<&str> {
        let baselines = self.baselines.iter().map(|it| &it.snapshot);
        let snapshots = self.starts.values().chain(baselines);
        snapshots.flat_map(Snapshot::copies).collect()
    }

    fn is_prolonged(&mut self, event: &Event) -> bool {
        let loops = event.loop_count.unwrap_or_default();
        let expected = std::mem::replace(&mut self.loops, loops);
        event.stop_hook_active == Some(true) || loops > expected
    }

    fn closing_message(&self, event: &Event) -> String {
        let message = event.message().unwrap_or(&self.response);
        // Gemini CLI joins the text of the whole turn, so a correction follows what it corrects.
        let correction = (self.sent_back_for.as_ref())
            .filter(|_| event.dialect() == Dialect::Gemini)
            .and_then(|earlier| message.strip_prefix(earlier))
            .filter(|rest| !rest.trim().is_empty());
        correction.unwrap_or(message).to_owned()
    }

    /// The message before a correction still tells what was done, but is no longer held against the agent.
    fn read(&self, earlier: &str, message: &str) -> Result<Vec<Sentence>> {
        let mut sentences = prose::read(earlier)?;
        let corrected = sentences.len();
        sentences.extend(prose::read(message)?);
        for (index, sentence) in sentences.iter_mut().enumerate() {
            for claim in &mut sentence.claims {
                if index < corrected || self.settled.contains(&claim.says.key()) {
                    claim.stance = Stance::Tentative(Softener::Settled);
                }
            }
        }
        Ok(sentences)
    }

    /// `None` if the turn did more to a working tree than edit and commit.
    fn undisturbed_places(&self, event: &Event) -> Result<Option<Vec<Place<'_>>>> {
        let trees = working_trees(event)?;
        if trees.len() != self.baselines.len() {
            return Ok(None);
        }
        let mut places = Vec::new();
        for (tree, baseline) in trees.into_iter().zip(&self.baselines) {
            match self.starts.get(&tree.shared_folder()?) {
                Some(start) if tree.has_only_committed_since(&baseline.standing)? => {
                    let baseline = &baseline.snapshot;
                    places.push(Place { tree, start, baseline });
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(places))
    }
}

/// The working trees that hold the event's folders, each once.
fn working_trees(event: &Event) -> Result<Vec<WorkingTree>> {
    let mut trees = BTreeMap::new();
    for folder in event.folders() {
        trees.extend(WorkingTree::discover(&folder)?.map(|tree| (tree.top().to_owned(), tree)));
    }
    Ok(trees.into_values().collect())
}

fn claims_in<'a>(
    sentences: impl IntoIterator<Item = &'a Sentence>,
) -> impl Iterator<Item = String> {
    let claims = sentences.into_iter().flat_map(|sentence| &sentence.claims);
    claims.filter(|it| it.stance == Stance::Reported).map(|it| it.says.key())
}

/// Short enough for every agent to pass it on whole.
fn request(contradicted: &[ClaimResult]) -> String {
    const MOST: usize = 10;
    let mut text = format!("{REQUEST_OPENING}, and they contradict it:\n");
    for result in contradicted.iter().take(MOST) {
        let sentence = printable(result.sentence.as_deref().unwrap_or_default());
        text +=
            &format!("- \"{sentence:.400}\"\n  {:.400}\n", printable(&result.reason.to_string()));
    }
    if contradicted.len() > MOST {
        text += &format!("- and {} more\n", contradicted.len() - MOST);
    }
    text + "Do the work now, or correct your message to say what you really did."
}
