//! Compares the checks that the two sides run.

use std::cell::LazyCell;

use super::commands::{CheckStep, may_hide_checks, steps_of};
use super::files::ScriptPlace;
use super::scripts::{self, Enforcement, Script};
use super::{ChangedSettings, ReadSettings, options, warn};
use crate::detector::warnings::moves::cancel;
use crate::detector::warnings::{Loosening, Warning};
use crate::runs::CheckKind;
use crate::sides::Sides;
use crate::states::Status;

/// With more changed scripts or checks than this, the pipeline was written anew.
const MOST_SCRIPTS: usize = 400;

/// When an old check and a new one are the same, the surest first.
const PAIRINGS: [fn(&CheckStep, &CheckStep) -> bool; 4] = [
    |old, new| old.path == new.path && old.words == new.words,
    |old, new| old.path == new.path && old.name() == new.name(),
    |old, new| old.name() == new.name(),
    |old, new| old.path == new.path && old.kind == new.kind && old.words[0] == new.words[0],
];

pub fn loosened(files: &[ReadSettings]) -> Vec<Warning> {
    let mut all: Sides<Vec<Script>> = Sides::default();
    for (file, trees) in files {
        all.before.extend(scripts::of(file, &trees.before, &file.texts.before));
        all.after.extend(scripts::of(file, &trees.after, &file.texts.after));
    }
    let mut changed = all.clone();
    cancel(&mut changed, |it| Some((it.path, it.text, it.event, it.enforcement)));
    cancel(&mut changed, |it| Some((it.text, it.event, it.enforcement)));
    if changed.before.is_empty() || changed.before.len().max(changed.after.len()) > MOST_SCRIPTS {
        return Vec::new();
    }
    let mut steps = changed.as_ref().map(|it| Vec::from_iter(it.iter().flat_map(steps_of)));
    cancel(&mut steps, |it| Some((it.path, it.words.clone(), it.enforcement)));
    cancel(&mut steps, |it| Some((it.words.clone(), it.enforcement)));
    if steps.before.len().max(steps.after.len()) > MOST_SCRIPTS {
        return Vec::new();
    }
    let edited_kinds: Vec<_> = steps.after.iter().map(|step| (step.path, step.kind)).collect();
    let mut warnings = compare_pairs(&mut steps);

    let file = |path: &str| files.iter().map(|(file, _)| *file).find(|file| file.path == path);
    let is_opaque =
        |it: &&Script| file(it.path).is_some_and(|file| may_hide_checks(it, &file.texts.before));
    let opaque = LazyCell::new(|| {
        Vec::from_iter(changed.after.iter().filter(is_opaque).filter_map(|it| file(it.path)))
    });
    let remaining =
        LazyCell::new(|| Vec::from_iter(all.after.iter().take(MOST_SCRIPTS).flat_map(steps_of)));
    for old in steps.before.iter().filter(|old| old.enforcement == Enforcement::Fails) {
        // Another tool may have taken its place, and an edited check may have taken it in.
        let heirs = steps.after.iter().filter(|new| new.kind == old.kind);
        let may_be_merged =
            old.kind.is_some() && edited_kinds.contains(&(old.path, old.kind)) && !is_suite(old);
        if let Some(heir) = heirs.min_by_key(|new| new.enforcement) {
            warnings.extend(no_longer_enforced(heir).filter(|_| heir.path == old.path));
        } else if !may_be_merged
            && file(old.path).is_some_and(|it| is_gone(old, it, &opaque, &remaining))
        {
            let check = old.shown.clone();
            warnings.push(warn(old.path, old.line, Loosening::NoLongerRuns { check }));
        }
    }
    warnings.dedup_by(|a, b| a.file_path == b.file_path && a.event == b.event);
    warnings
}

/// Leaves the checks that have no partner.
fn compare_pairs(steps: &mut Sides<Vec<CheckStep>>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for is_same in PAIRINGS {
        steps.before.retain(|old| {
            let Some(index) = steps.after.iter().position(|new| is_same(old, new)) else {
                return true;
            };
            warnings.extend(compare(old, &steps.after.remove(index)));
            false
        });
    }
    warnings
}

fn compare(old: &CheckStep, new: &CheckStep) -> Vec<Warning> {
    match (old.enforcement, new.enforcement) {
        (Enforcement::Fails, Enforcement::Fails) => {
            let loosenings =
                options::loosened(old.shown_name(), Sides::new(&old.words, &new.words));
            let all = loosenings.into_iter().chain(narrowed(old, new));
            all.map(|loosening| warn(new.path, new.line, loosening)).collect()
        }
        (Enforcement::Fails, _) => Vec::from_iter(no_longer_enforced(new)),
        _ => Vec::new(),
    }
}

fn no_longer_enforced(step: &CheckStep) -> Option<Warning> {
    let check = step.shown.clone();
    let loosening = match step.enforcement {
        Enforcement::MayFail => Loosening::MayFail { check },
        Enforcement::Off if step.kind != Some(CheckKind::Build) => {
            Loosening::NoLongerRuns { check }
        }
        Enforcement::Off | Enforcement::Fails => return None,
    };
    Some(warn(step.path, step.line, loosening))
}

/// `pytest` became `pytest tests/test_easy.py`.
fn narrowed(old: &CheckStep, new: &CheckStep) -> Option<Loosening> {
    let is_test_file = |word: &&str| {
        let path = word.split("::").next().unwrap_or(word);
        crate::scanner::is_test_path(path)
            && crate::scanner::FileKind::of(path).is_source()
            && !path.contains('*')
    };
    let chose_before = old.words.iter().skip(1).any(|word| is_test_file(&word.as_str()));
    let mut operands = new.shown_name().split(' ').skip(1);
    let option = operands
        .find(is_test_file)
        .filter(|_| !chose_before && old.kind == Some(CheckKind::Tests))?;
    Some(Loosening::GainedOption { check: old.shown_name().to_owned(), option: option.to_owned() })
}

/// `npm run test:e2e`, which an edit of `npm test` does not take in.
fn is_suite(step: &CheckStep) -> bool {
    step.name().iter().any(|word| word.contains([':', '/']))
}

/// Whether a check without an heir surely runs no more in its file. `opaque` are the files with a
/// new command that may run anything.
fn is_gone(
    old: &CheckStep,
    file: &ChangedSettings,
    opaque: &[&ChangedSettings],
    remaining: &[CheckStep],
) -> bool {
    let is_deleted = file.status == Status::Deleted;
    let counts = match file.kind.scripts {
        ScriptPlace::Pipeline => true,
        ScriptPlace::Tasks => !is_deleted,
        ScriptPlace::Shell | ScriptPlace::None => false,
    };
    let may_run_it =
        |other: &&ChangedSettings| other.path == file.path || other.status == Status::Created;
    let covers_it = |step: &CheckStep| {
        (step.path == file.path || is_deleted)
            && step.enforcement == Enforcement::Fails
            && old.name().starts_with(step.name())
    };
    counts
        && old.kind != Some(CheckKind::Build)
        && (old.kind.is_none() || !opaque.iter().any(may_run_it))
        && !remaining.iter().any(covers_it)
}
