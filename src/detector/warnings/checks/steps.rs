//! Compares the checks that the two sides run.

use super::files::ScriptPlace;
use super::scripts::{self, Enforcement, Script};
use super::{ReadSettings, options, warn};
use crate::detector::warnings::moves::cancel;
use crate::detector::warnings::{Loosening, Warning};
use crate::runs::{self, CheckKind};
use crate::sides::Sides;
use crate::states::Status;
use crate::text::{around_name, words_of};

/// In the name of an action or of a hook of pre-commit, these make it a check.
const CHECKERS: [&str; 16] = [
    "bandit",
    "biome",
    "clippy",
    "eslint",
    "flake8",
    "golangci",
    "lint",
    "linter",
    "mypy",
    "nowreck",
    "pylint",
    "pyright",
    "pytest",
    "ruff",
    "shellcheck",
    "staticcheck",
];
/// With more changed scripts than this, the pipeline was written anew.
const MOST_SCRIPTS: usize = 400;

/// One check in a script.
struct Step<'a> {
    path: &'a str,
    /// `None` for nowreck itself.
    kind: Option<CheckKind>,
    shown: String,
    /// Its words up to the first option.
    name: Vec<String>,
    words: Vec<String>,
    enforcement: Enforcement,
    line: u32,
}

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
    let mut steps =
        changed.as_ref().map(|scripts| Vec::from_iter(scripts.iter().flat_map(steps_of)));
    cancel(&mut steps, |it| Some((it.path, it.words.clone(), it.enforcement)));
    cancel(&mut steps, |it| Some((it.words.clone(), it.enforcement)));

    let mut warnings = Vec::new();
    let stages: [fn(&Step, &Step) -> bool; 4] = [
        |old, new| old.path == new.path && old.words == new.words,
        |old, new| old.path == new.path && old.name == new.name,
        |old, new| old.name == new.name,
        |old, new| old.path == new.path && old.kind == new.kind && old.words[0] == new.words[0],
    ];
    let came: Vec<_> = steps.after.iter().map(|step| (step.path, step.kind)).collect();
    for is_same in stages {
        steps.before.retain(|old| {
            let new = steps.after.iter().position(|new| is_same(old, new));
            let new = new.map(|index| steps.after.remove(index));
            warnings.extend(new.iter().flat_map(|new| compare(old, new, true)));
            new.is_none()
        });
    }
    for old in steps.before.iter().filter(|old| old.enforcement == Enforcement::Fails) {
        // Another tool may have taken its place.
        let heirs = steps.after.iter().filter(|new| new.kind == old.kind);
        match heirs.min_by_key(|new| new.enforcement) {
            Some(heir) if heir.path == old.path => warnings.extend(compare(old, heir, false)),
            None if !came.contains(&(old.path, old.kind))
                || old.kind.is_none()
                || is_suite(old) =>
            {
                let is_gone = is_gone(old, files, &changed.after, &all.after);
                let check = old.shown.clone();
                warnings.extend(
                    is_gone.then(|| warn(old.path, old.line, Loosening::NoLongerRuns { check })),
                );
            }
            _ => {}
        }
    }
    warnings.dedup_by(|a, b| a.file_path == b.file_path && a.event == b.event);
    warnings
}

/// `npm run test:e2e`, which an edit of `npm test` does not take in.
fn is_suite(step: &Step) -> bool {
    step.name.iter().any(|word| word.contains([':', '/']))
}

fn compare(old: &Step, new: &Step, is_same_tool: bool) -> Vec<Warning> {
    let check = new.shown.clone();
    let loosenings = match new.enforcement {
        _ if old.enforcement != Enforcement::Fails => Vec::new(),
        Enforcement::MayFail => vec![Loosening::MayFail { check }],
        Enforcement::Off if new.kind == Some(CheckKind::Build) => Vec::new(),
        Enforcement::Off => vec![Loosening::NoLongerRuns { check }],
        Enforcement::Fails if !is_same_tool => Vec::new(),
        Enforcement::Fails => {
            options::loosened(&old.name.join(" "), Sides::new(&old.words, &new.words))
        }
    };
    loosenings.into_iter().map(|loosening| warn(new.path, new.line, loosening)).collect()
}

/// Whether a check without an heir surely runs no more in its file.
fn is_gone(old: &Step, files: &[ReadSettings], new_scripts: &[Script], all: &[Script]) -> bool {
    let file = |path: &str| files.iter().map(|(file, _)| file).find(|file| file.path == path);
    let counts = file(old.path).is_some_and(|file| match file.file.scripts {
        ScriptPlace::Tasks => file.status != Status::Deleted,
        place => place == ScriptPlace::Pipeline,
    });
    let may_hide_it = |script: &Script| {
        let is_near = script.path == old.path
            || file(script.path).is_some_and(|it| it.status == Status::Created);
        let calls_workflow = script.text.starts_with("./") || script.text.contains("/workflows/");
        let is_new = || {
            file(script.path).is_none_or(|it| {
                !it.texts.before.contains(script.text.lines().next().unwrap_or_default())
            })
        };
        is_near
            && old.kind.is_some()
            && match script.is_action {
                true => calls_workflow,
                false => runs::may_hide_checks(&for_the_shell(script.text)),
            }
            && (script.text.contains('\n') || is_new())
    };
    let others = all.iter().filter(|script| {
        script.path == old.path || file(old.path).is_some_and(|it| it.status == Status::Deleted)
    });
    let covers =
        |step: Step| step.enforcement == Enforcement::Fails && old.name.starts_with(&step.name);
    counts
        && old.kind != Some(CheckKind::Build)
        && !new_scripts.iter().any(may_hide_it)
        && !others.take(MOST_SCRIPTS).flat_map(steps_of).any(covers)
}

fn steps_of<'a>(script: &Script<'a>) -> Vec<Step<'a>> {
    let named = |kind, shown: &str, name: Vec<String>| Step {
        path: script.path,
        kind,
        shown: shown.to_owned(),
        words: name.clone(),
        name,
        enforcement: script.enforcement,
        line: script.line,
    };
    if !script.event.is_empty() && around_name(script.text, "nowreck").next().is_some() {
        // Which other events it listens to depends on its version.
        let ends_turn =
            script.event.to_lowercase().ends_with("stop") || script.event == "AfterAgent";
        return Vec::from_iter(
            ends_turn.then(|| named(None, "nowreck hook", vec!["nowreck".to_owned()])),
        );
    }
    if script.is_action {
        let name = script.text.split('@').next().unwrap_or_default();
        let words = words_of(name);
        let is_other = words.iter().any(|word| matches!(&**word, "setup" | "install" | "format"));
        let checker =
            words.into_iter().find(|word| CHECKERS.contains(&word.as_str())).filter(|_| !is_other);
        let kind = |checker: &str| match checker {
            "nowreck" => None,
            "mypy" | "pyright" => Some(CheckKind::Types),
            "pytest" => Some(CheckKind::Tests),
            _ => Some(CheckKind::Lint),
        };
        return Vec::from_iter(checker.map(|checker| named(kind(&checker), name, vec![checker])));
    }
    let text = for_the_shell(script.text);
    // The script may go on to look at the status by itself.
    let keeps_status = text.contains("$?") || text.contains("PIPESTATUS");
    let mut steps =
        Vec::from_iter(runs::checks_in(&options::disguised(&text)).into_iter().map(|check| {
            let words: Vec<_> = check.words.iter().map(|word| options::undisguised(word)).collect();
            let name =
                words.iter().take_while(|word| !word.starts_with('-')).filter(|word| *word != ".");
            let masking = if check.is_masked && !keeps_status {
                Enforcement::MayFail
            } else {
                Enforcement::Fails
            };
            Step {
                enforcement: script.enforcement.max(masking),
                line: script.line + check.line as u32,
                words: words.clone(),
                ..named(
                    Some(check.kind),
                    &options::undisguised(&check.shown),
                    name.cloned().collect(),
                )
            }
        }));
    let own_line = text
        .lines()
        .find(|line| line.contains("nowreck fix") && !line.trim_start().starts_with('#'));
    steps.extend(own_line.map(|line| {
        let masking = if line.contains("||") { Enforcement::MayFail } else { Enforcement::Fails };
        Step {
            enforcement: script.enforcement.max(masking),
            ..named(None, "nowreck fix", vec!["nowreck".to_owned()])
        }
    }));
    steps
}

/// Without `${{ matrix.os }}`, which the runner replaces before any shell sees it.
fn for_the_shell(script: &str) -> String {
    let mut parts = script.split("${{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |plain, part| {
        plain + "$X" + part.split_once("}}").map_or(part, |(_, rest)| rest)
    })
}
