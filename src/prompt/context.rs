//! What the model gets to see of the project, within a budget.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::file_text::FileText;
use super::masks::Masks;
use super::patch::SeenFiles;
use super::query::Query;
use super::survey::{Candidate, Survey, read_bytes, survey};
use crate::config::Settings;
use crate::scanner::MAX_FILE_BYTES;
use crate::secrets::holds_secret;
use crate::states::Filter;

const MAX_FILES: usize = 20;
/// Files that only share words with the prompt are added up to this many in all.
const ENOUGH_FILES: usize = 8;
/// The outline gets one part in this many of the budget.
const OUTLINE_SHARE: usize = 4;
const MAX_OUTLINE_LINE_BYTES: usize = 600;
const EXCERPT_LINES: usize = 40;
/// Shorter keys are stand-ins such as `ollama`, which any file may hold.
const MIN_KEY_BYTES: usize = 12;

#[derive(Default)]
pub struct Context {
    /// The outline, the files and the task.
    pub message: String,
    /// The files whose text is in the message.
    pub seen: SeenFiles,
    /// Those of them that are neither cut to excerpts nor masked.
    pub seen_whole: BTreeSet<String>,
    pub masks: Masks,
    /// Files that the prompt is about, but that look like credentials.
    pub withheld: Vec<String>,
}

impl Context {
    pub fn gather(root: &Path, filter: &Filter, prompt: &str, settings: &Settings) -> Result<Self> {
        let query = Query::new(prompt);
        let Survey { candidates, withheld } = survey(root, filter, &query)?;
        let message = outline(&candidates, settings.context_bytes / OUTLINE_SHARE);
        let mut context = Self { message, withheld, ..Self::default() };

        // A prompt that matches nothing may still be about a project that fits whole.
        let has_match = candidates.iter().any(Candidate::is_relevant);
        let is_wanted =
            |file: &&Candidate| file.is_relevant() || (!has_match && file.definitions.is_some());
        for file in candidates.iter().filter(is_wanted).take(MAX_FILES) {
            if file.is_named() || context.seen.len() < ENOUGH_FILES {
                context.add(root, file, &query, settings);
            }
        }
        context.message += &format!("<task>\n{prompt}\n</task>\n");
        Ok(context)
    }

    fn add(
        &mut self,
        root: &Path,
        file: &Candidate,
        query: &Query,
        settings: &Settings,
    ) -> Option<()> {
        let bytes = read_bytes(root, &file.path, MAX_FILE_BYTES)?;
        let text = FileText::decode(&bytes)?.text.replace("\r\n", "\n");
        let key = settings.model.api_key.as_ref().filter(|key| key.len() >= MIN_KEY_BYTES);
        if holds_secret(&text) || key.is_some_and(|key| text.contains(key)) {
            self.withheld.push(file.path.clone());
            return None;
        }
        let room = settings.context_bytes.saturating_sub(self.message.len());
        let masked = self.masks.hide(&file.path, &text);
        let mut shown = tagged(&file.path, "", &masked);
        if shown.len() > room {
            if !file.is_named() && !self.seen.is_empty() {
                return None;
            }
            // Half is left for the files that follow.
            shown = excerpts(&file.path, &masked, query, room / 2)?;
        } else if masked == text {
            self.seen_whole.insert(file.path.clone());
        }
        self.message += &shown;
        self.seen.insert(file.path.clone(), bytes);
        Some(())
    }
}

/// One line for each file, the most relevant first, until the room is used up.
fn outline(files: &[Candidate], room: usize) -> String {
    let mut lines = String::new();
    for file in files {
        let line = match file.definitions.as_deref() {
            None | Some("") => format!("{}\n", file.path),
            Some(all) if all.len() <= MAX_OUTLINE_LINE_BYTES => format!("{}: {all}\n", file.path),
            Some(all) => format!(
                "{}: {}...\n",
                file.path,
                &all[..all.floor_char_boundary(MAX_OUTLINE_LINE_BYTES)]
            ),
        };
        if lines.len() + line.len() > room {
            lines += "(more files)\n";
            break;
        }
        lines += &line;
    }
    format!("<outline>\n{lines}</outline>\n")
}

/// The stretches of a long file that best match the prompt. Its top, with the imports, goes first.
fn excerpts(path: &str, text: &str, query: &Query, mut room: usize) -> Option<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut stretches: Vec<(usize, String)> =
        lines.chunks(EXCERPT_LINES).map(<[&str]>::concat).enumerate().collect();
    stretches.sort_by_cached_key(|(index, stretch)| {
        let words = query.hits(stretch).into_iter().filter(|&hits| hits > 0).count();
        Reverse((*index == 0, words))
    });
    let mut chosen = Vec::new();
    for (index, stretch) in stretches {
        let shown = tagged(
            path,
            &format!(" excerpt_from_line=\"{}\"", index * EXCERPT_LINES + 1),
            &stretch,
        );
        if let Some(left) = room.checked_sub(shown.len()) {
            room = left;
            chosen.push((index, shown));
        }
    }
    chosen.sort();
    (!chosen.is_empty()).then(|| chosen.into_iter().map(|(_, shown)| shown).collect())
}

fn tagged(path: &str, attributes: &str, text: &str) -> String {
    let text = text.strip_suffix('\n').unwrap_or(text);
    format!("<file path={path:?}{attributes}>\n{text}\n</file>\n")
}
