//! The checks that ran in a conversation, each with the working tree that it ran on.
//!
//! Every command line is a file of its own that is written whole. So parallel events need no lock,
//! and a process that is killed leaves nothing that is read.

mod adjusted;
mod code_changes;
mod history;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::adjusted::add_warnings;
use super::event::{ToolUse, UserPrompt};
use super::store::Record;
use super::tail::output_in;
use crate::cache;
use crate::runs::{CheckPlan, CheckRun, ShellEnding};
use crate::states::{Snapshot, WorkingTree};

/// Older command lines are forgotten.
const MOST_KEPT: usize = 64;

/// Nanoseconds since 1970.
pub type Moment = u64;

pub struct CheckLog(PathBuf);

/// The checks of one command line in one working tree.
#[derive(Serialize, Deserialize)]
struct LoggedLine {
    noted: Moment,
    top: PathBuf,
    snapshot: Snapshot,
    /// Their folders are from the top.
    runs: Vec<CheckRun>,
    awaited: Option<AwaitedTask>,
}

/// A command line that goes on in the background.
#[derive(Serialize, Deserialize)]
struct AwaitedTask {
    id: String,
    log: Option<PathBuf>,
    plan: CheckPlan,
    folder: String,
}

pub fn now() -> Moment {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as Moment
}

impl CheckLog {
    pub fn in_folder(conversation: &Path) -> Self {
        Self(conversation.join("checks"))
    }

    /// Looks at the working tree only if the command ran a check.
    pub fn note(&self, tool: &ToolUse, agents_folder: &Path) -> Result<()> {
        let (line, output, ending, folder) = match tool {
            ToolUse::Command(it) => (&it.line, &*it.output, &it.ending, it.folder.as_deref()),
            ToolUse::Starting(line) => (line, "", &ShellEnding::CutShort, None),
            ToolUse::Wrote(_) | ToolUse::Service(_) => return Ok(()),
        };
        let (noted, plan) = (now(), CheckPlan::of(line));
        if plan.may_hide_a_check() {
            self.note_unseen(noted)?;
        }
        let folder = agents_folder.join(folder.unwrap_or(agents_folder));
        let mut by_top = BTreeMap::<PathBuf, (WorkingTree, Vec<CheckRun>)>::new();
        for run in plan.runs(output, ending.clone()) {
            if let Some((tree, folder)) = locate(&folder, &run.folder)? {
                let (_, runs) = by_top.entry(tree.top().into()).or_insert((tree, Vec::new()));
                runs.push(CheckRun { folder, ..run });
            }
        }
        for (index, (top, (tree, runs))) in by_top.into_iter().enumerate() {
            let awaited = match ending {
                ShellEnding::Background { task: Some(id), log } if index == 0 => {
                    let folder = runs[0].folder.clone();
                    Some(AwaitedTask {
                        id: id.clone(),
                        log: log.clone(),
                        plan: plan.clone(),
                        folder,
                    })
                }
                _ => None,
            };
            let snapshot = Snapshot::take(&tree).inspect_err(|_| _ = self.note_unseen(noted))?;
            cache::create_private(&self.0)?;
            let file = self.0.join(format!("{noted:020}-{}-{index}.json", std::process::id()));
            Record::at(file).save(&LoggedLine { noted, top, snapshot, runs, awaited })?;
            self.files().iter().rev().skip(MOST_KEPT).for_each(|old| _ = fs::remove_file(old));
        }
        Ok(())
    }

    /// Takes the end of a background command from its notification. Between turns, the user may
    /// have run any check.
    pub fn note_prompt(&self, prompt: &UserPrompt) -> Result<()> {
        if !prompt.is_automatic {
            return self.note_unseen(now());
        }
        for file in
            self.files().into_iter().filter(|_| !prompt.ended_tasks.is_empty()).map(Record::at)
        {
            let Some(mut line) = file.load::<LoggedLine>() else { continue };
            let Some(AwaitedTask { id, log, plan, folder }) = line.awaited.take() else { continue };
            if let Some(&(_, status)) = prompt.ended_tasks.iter().find(|(ended, _)| *ended == id) {
                let runs = match log.as_deref().and_then(output_in) {
                    Some(output) => plan.runs(&output, ShellEnding::Exited(status)),
                    None => plan.without_output().runs("", ShellEnding::Exited(status)),
                };
                line.runs = runs
                    .into_iter()
                    .map(|run| CheckRun { folder: folder.clone(), ..run })
                    .collect();
                file.save(&line)?;
            }
        }
        Ok(())
    }

    /// Only a failure that was noted before needs this doubt.
    fn note_unseen(&self, moment: Moment) -> Result<()> {
        if self.0.exists() { self.last_unseen().save(&moment) } else { Ok(()) }
    }

    /// When a check may last have run without our seeing it.
    fn last_unseen(&self) -> Record {
        Record::at(self.0.join("unseen"))
    }

    /// Oldest first.
    fn files(&self) -> Vec<PathBuf> {
        let is_line = |file: &PathBuf| file.extension().is_some_and(|it| it == "json");
        let mut files = Vec::from_iter(cache::items_in(&self.0).filter(is_line));
        files.sort_unstable();
        files
    }

    /// A file's name begins with its moment, so most turns read none.
    fn has_line_since(&self, moment: Moment) -> bool {
        self.files().last().is_some_and(|newest| *newest >= self.0.join(format!("{moment:020}")))
    }

    fn lines(&self) -> Vec<LoggedLine> {
        self.files().into_iter().filter_map(|file| Record::at(file).load()).collect()
    }
}

/// The working tree in which a check ran after `cd written`, and the folder from its top.
fn locate(start: &Path, written: &str) -> Result<Option<(WorkingTree, String)>> {
    let folder = match written.strip_prefix("~/").zip(etcetera::home_dir().ok()) {
        Some((rest, home)) => home.join(rest),
        None => start.join(written),
    };
    let place = |folder: &Path| {
        let Ok(folder) = dunce::canonicalize(folder) else { return Ok(None) };
        anyhow::Ok(WorkingTree::discover(&folder)?.map(|tree| {
            let inside = folder.strip_prefix(tree.top()).unwrap_or(Path::new(""));
            let inside = inside.to_string_lossy().into_owned();
            (tree, inside)
        }))
    };
    let is_scratch = ["tmp", "temp"].iter().any(|it| written.to_lowercase().contains(it));
    match place(&folder)? {
        // Claude Code reports the folder that the `cd` has led to, and `cd "$ROOT"` tells none.
        None if !is_scratch && (written.starts_with('.') || !folder.exists()) => place(start),
        found => Ok(found),
    }
}
