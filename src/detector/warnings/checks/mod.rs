//! `CHECK_LOOSENED`: workflows, scripts and the settings of tools let more through.
//!
//! ```text
//! files, syntaxes ──► scripts ──► commands ──► steps, options    what runs, and what may fail
//!                 ├─► keys ─────► settings, rules                how strict each tool is
//!                 └─► flags                                      how strict the compiler is
//! ```

mod code;
mod commands;
mod files;
mod flags;
mod keys;
mod options;
mod rules;
mod scripts;
mod settings;
mod steps;
mod syntaxes;

use self::files::{SettingsKind, is_settings_folder};
use super::{Loosening, Warning, WarningEvent, is_authored};
use crate::data::{DataNode, MAX_DATA_BYTES};
use crate::sides::Sides;
use crate::states::{EntryKind, PathState, States, Status};
use crate::text::decode;

/// A changed file of settings. A side without the file has no text.
struct ChangedSettings<'a> {
    path: &'a str,
    status: Status,
    kind: SettingsKind,
    texts: Sides<String>,
}

pub fn collect(states: &dyn States, changes: &[PathState]) -> Vec<Warning> {
    let hidden = states.new_side().map(|side| side.hidden_changes(is_settings_folder));
    // A hidden folder that cannot be read is no part of the comparison, so it stops no run.
    let hidden = hidden.and_then(Result::ok).unwrap_or_default();
    let mut files = Vec::new();
    for change in changes.iter().chain(&hidden) {
        let Some(kind) = SettingsKind::of(&change.path).filter(|_| is_authored(&change.path))
        else {
            continue;
        };
        let entries = change.entries.as_ref();
        if entries
            .into_iter()
            .flatten()
            .any(|it| it.kind != EntryKind::File || it.size > MAX_DATA_BYTES)
        {
            continue;
        }
        let bytes = entries.try_map(|entry| entry.as_ref().map(|it| states.read(it)).transpose());
        let Ok(bytes) = bytes else { continue };
        let texts = bytes.map(|bytes| decode(&bytes.unwrap_or_default()).replace("\r\n", "\n"));
        files.push(ChangedSettings { path: &change.path, status: change.status, kind, texts });
    }
    let mut warnings = Vec::new();
    let read: Vec<_> = files.iter().filter_map(|file| Some((file, file.trees()?))).collect();
    warnings.extend(steps::loosened(&read));
    warnings.extend(settings::loosened(&read));
    warnings.extend(flags::loosened(&files));
    warnings
}

type ReadSettings<'a> = (&'a ChangedSettings<'a>, Sides<DataNode>);

impl ChangedSettings<'_> {
    /// `None` if either side cannot be read, or neither could hold a check.
    fn trees(&self) -> Option<Sides<DataNode>> {
        let texts = self.texts.as_ref();
        let is_relevant = self.kind.may_hold_checks(texts);
        is_relevant.then(|| texts.try_map(|text| self.kind.syntax.read(text).ok_or(())).ok())?
    }
}

fn warn(path: &str, line: u32, loosening: Loosening) -> Warning {
    Warning::new(path, line, None, WarningEvent::Loosened(loosening))
}
