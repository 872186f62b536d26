//! Compares the settings of linters, type checkers, test runners and coverage tools.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::rules::{Direction, direction_of, severity};
use super::syntaxes::Syntax;
use super::{ChangedSettings, ReadSettings, options, warn};
use crate::data::{DataNode, DataValue};
use crate::detector::warnings::{Loosening, Warning};
use crate::sides::Sides;
use crate::states::Status;
use crate::text::words_of;

/// What builds and installs leave behind, which a check does well to leave out.
const NOT_WRITTEN_BY_HAND: [&str; 16] = [
    "build",
    "cache",
    "coverage",
    "dist",
    "docs",
    "examples",
    "fixtures",
    "gen",
    "generated",
    "git",
    "modules",
    "out",
    "tmp",
    "vendor",
    "venv",
    "worktrees",
];

/// No more of the values under one key are compared.
const MOST_VALUES: usize = 32;

/// The values under one path of keys. A list has several.
struct Setting<'a> {
    values: Vec<&'a str>,
    line: u32,
}

type Settings<'a> = BTreeMap<Vec<&'a str>, Setting<'a>>;

pub fn loosened(files: &[ReadSettings]) -> Vec<Warning> {
    let is_of_tools = |(file, _): &&ReadSettings| {
        !file.file.tool.is_empty()
            || matches!(file.file.syntax, Syntax::Json | Syntax::Toml | Syntax::Ini)
    };
    let all: Vec<_> = (files.iter().filter(is_of_tools))
        .map(|(file, trees)| (*file, trees.as_ref().map(flattened)))
        .collect();
    // What went from one place and came to another has only moved.
    let mut moved: Sides<FxHashSet<(String, &str)>> = Sides::default();
    for (_, settings) in &all {
        moved.before.extend(lacking(&settings.before, &settings.after));
        moved.after.extend(lacking(&settings.after, &settings.before));
    }
    let mut warnings = Vec::new();
    for (file, settings) in all.iter().filter(|(file, _)| file.status != Status::Deleted) {
        let gone = settings.before.keys().filter(|keys| !settings.after.contains_key(*keys));
        for keys in settings.after.keys().chain(gone) {
            let pair = settings.as_ref().map(|side| side.get(keys));
            let values = pair.map(|setting| setting.map_or(&[][..], |it| &it.values));
            if values.before != values.after {
                let change = SettingChange { file, settings, keys, values, moved: &moved };
                let line = pair.after.or(pair.before).map_or(1, |setting| setting.line);
                warnings
                    .extend(change.loosenings().into_iter().map(|it| warn(file.path, line, it)));
            }
        }
    }
    warnings
}

/// The last key and the value of each item that `other` does not have at the same place.
fn lacking<'a>(own: &Settings<'a>, other: &Settings<'a>) -> Vec<(String, &'a str)> {
    let mut found = Vec::new();
    for (keys, setting) in own
        .iter()
        .filter(|(keys, it)| other.get(*keys).is_none_or(|other| other.values != it.values))
    {
        let there: FxHashSet<_> =
            other.get(keys).into_iter().flat_map(|it| items(&it.values)).collect();
        let missing = items(&setting.values).filter(|item| !there.contains(item));
        found.extend(missing.map(|item| (plain_key(keys), item)));
    }
    found
}

/// `extend-ignore` and `ignore` are one list.
fn plain_key(keys: &[&str]) -> String {
    let key = keys.last().copied().unwrap_or_default().replace('-', "_");
    key.trim_start_matches("extend_").to_owned()
}

/// INI and XML write a list as one value.
fn items<'a>(values: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let split = |value: &&'a str| {
        let is_pattern = value.contains(['{', '(']);
        value.split(move |c| c == '\n' || !is_pattern && matches!(c, ',' | ';'))
    };
    values
        .iter()
        .flat_map(split)
        .map(|it| it.split(" #").next().unwrap_or(it).trim())
        .filter(|it| !it.is_empty())
}

fn flattened(tree: &DataNode) -> Settings<'_> {
    let (mut settings, mut pending) = (Settings::new(), vec![(Vec::new(), tree)]);
    while let Some((keys, node)) = pending.pop() {
        match &node.value {
            DataValue::Scalar(value) => {
                let setting =
                    settings.entry(keys).or_insert(Setting { values: Vec::new(), line: node.line });
                setting.values.push(value);
            }
            DataValue::List(items) => {
                pending.extend(items.iter().rev().map(|it| (keys.clone(), it)))
            }
            DataValue::Map(entries) => {
                let inner = entries
                    .iter()
                    .rev()
                    .filter(|(key, _)| !key.to_lowercase().ends_with("dependencies"));
                pending.extend(inner.map(|(key, value)| {
                    (
                        keys.iter()
                            .copied()
                            .chain(Some(key.as_str()).filter(|it| !it.is_empty()))
                            .collect(),
                        value,
                    )
                }));
            }
        }
    }
    settings
}

struct SettingChange<'a> {
    file: &'a ChangedSettings<'a>,
    settings: &'a Sides<Settings<'a>>,
    keys: &'a [&'a str],
    values: Sides<&'a [&'a str]>,
    moved: &'a Sides<FxHashSet<(String, &'a str)>>,
}

impl SettingChange<'_> {
    fn loosenings(&self) -> Vec<Loosening> {
        let above = &self.keys[..self.keys.len().saturating_sub(1)];
        let owners: Vec<_> =
            above.iter().chain([&self.file.file.tool]).flat_map(|it| words_of(it)).collect();
        match direction_of(&owners, self.keys) {
            None => Vec::new(),
            Some(Direction::Options) => self.options(),
            // A tool that is new to the project checks more than before, however it is set.
            Some(direction) if self.is_new_tool() && !self.turns_off_a_default(direction) => {
                Vec::new()
            }
            Some(direction @ (Direction::Exclusions | Direction::Inclusions)) => {
                Vec::from_iter(self.list(direction))
            }
            Some(direction) => Vec::from_iter(self.value(direction)),
        }
    }

    /// Hooks of another file, or a tool that ran without settings.
    fn turns_off_a_default(&self, direction: Direction) -> bool {
        direction == Direction::Lax
            && (self.file.status == Status::Modified || self.file.file.tool == "agent")
    }

    fn is_new_tool(&self) -> bool {
        let tool = |keys: &[&str]| {
            let own = keys.iter().find(|key| **key != "tool").map(|key| words_of(key));
            own.and_then(|words| words.into_iter().find(|word| word != "tool"))
        };
        let is_shared_file = self.file.file.tool.is_empty();
        !self.settings.before.keys().any(|keys| !is_shared_file || tool(keys) == tool(self.keys))
    }

    /// The last two keys, or the last alone where it says enough.
    fn shown_key(&self) -> String {
        let is_bare =
            |key: &&&str| key.chars().all(|c| c.is_ascii_lowercase()) && **key != "strict";
        match self.keys {
            [.., outer, key]
                if is_bare(&key) && !matches!(*outer, "rules" | "default")
                    || outer.contains("ignores") =>
            {
                format!("{outer}.{key}")
            }
            _ => self.keys.last().copied().unwrap_or_default().to_owned(),
        }
    }

    /// Whether an item that one side has alone stands elsewhere on the other.
    fn has_moved(&self, other_side: &FxHashSet<(String, &str)>, item: &str) -> bool {
        other_side.contains(&(plain_key(self.keys), item))
    }

    fn options(&self) -> Vec<Loosening> {
        let words = self.values.map(|values| {
            let text = values.iter().map(|it| {
                if it.starts_with('-') || values.len() == 1 {
                    (*it).to_owned()
                } else {
                    format!("'{it}'")
                }
            });
            let text = Vec::from_iter(text).join(" ");
            let parts = text.split(['\'', '"']).enumerate();
            let words = parts.flat_map(|(at, part)| {
                if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            });
            Vec::from_iter(["pytest"].into_iter().chain(words).map(str::to_owned))
        });
        let is_elsewhere = |side: &FxHashSet<(String, &str)>, own: &[&str]| {
            own.is_empty() && side.iter().any(|(key, _)| key == "addopts")
        };
        let has_moved = is_elsewhere(&self.moved.before, self.values.before)
            || is_elsewhere(&self.moved.after, self.values.after);
        if has_moved { Vec::new() } else { options::loosened("pytest", words.as_ref()) }
    }

    fn list(&self, direction: Direction) -> Option<Loosening> {
        let lists = self.values.map(|values| Vec::from_iter(items(values)));
        let (grows, key) = (direction == Direction::Exclusions, self.shown_key());
        let (longer, shorter, elsewhere) = match grows {
            true => (&lists.after, &lists.before, &self.moved.before),
            false => (&lists.before, &lists.after, &self.moved.after),
        };
        let kept: FxHashSet<_> = shorter.iter().collect();
        // `E` takes in `E501`, and `tests` takes in `tests/unit`.
        let is_covered = |item: &str| {
            !grows
                && (kept.contains(&"ALL")
                    || (1..item.len()).filter_map(|it| item.get(..it)).any(|it| kept.contains(&it)))
        };
        let is_by_hand = |item: &str| {
            !words_of(item).iter().any(|it| NOT_WRITTEN_BY_HAND.contains(&it.as_str()))
                && !item.starts_with(['.', '!'])
                || item.starts_with("./")
        };
        let mut odd = longer.iter().filter(|it| {
            !kept.contains(it)
                && !is_covered(it)
                && is_by_hand(it)
                && !self.has_moved(elsewhere, it)
        });
        // A list of the same length had an item renamed, and one that is gone has its default.
        let item = (*odd
            .next()
            .filter(|_| longer.len() > shorter.len() && (grows || !shorter.is_empty()))?)
        .to_owned();
        Some(if grows {
            Loosening::GainedItem { key, item }
        } else {
            Loosening::LostItem { key, item }
        })
    }

    fn value(&self, direction: Direction) -> Option<Loosening> {
        // Of several values under one key, as in a list of overrides, the first that differs.
        let is_rule = direction == Direction::Severity;
        let differing = self.values.zip(self.values.swapped()).map(|(own, other)| {
            let count = |values: &[&str], value| values.iter().filter(|it| **it == value).count();
            let mut values = own.iter().copied().enumerate().take(MOST_VALUES);
            // In `["error", 2]` the number is the rule's option.
            let is_level = |at: usize, it: &str| {
                !is_rule || severity(it).is_some() && (at == 0 || it.len() > 1)
            };
            values
                .find(|&(at, it)| is_level(at, it) && count(own, it) > count(other, it))
                .map(|(_, it)| it)
        });
        let Sides { before: old, after: new } = differing;
        let flag =
            |value: Option<&str>| value.and_then(|it| it.to_lowercase().parse::<bool>().ok());
        let number = |value: Option<&str>| match value? {
            "max" => Some(f64::MAX),
            text => text.trim_end_matches('%').parse::<f64>().ok().filter(|it| *it >= 0.0),
        };
        let is_dropped = self.values.after.is_empty() && !self.may_be_inherited();
        let is_looser = match direction {
            Direction::Strict => {
                flag(new) == Some(false) && (flag(old) == Some(true) || self.may_be_inherited())
                    || flag(old) == Some(true) && is_dropped
            }
            Direction::StrictByDefault => flag(new) == Some(false),
            Direction::Lax => flag(new) == Some(true),
            Direction::Minimum => {
                number(old).is_some_and(|old| number(new).map_or(is_dropped, |new| new < old))
            }
            Direction::Maximum => number(old).zip(number(new)).is_some_and(|(old, new)| new > old),
            _ => match (old.and_then(severity), new.and_then(severity)) {
                (Some(old), Some(new)) => {
                    new < old.min(2)
                        || old == 3 && new < 3 && self.keys.last() == Some(&"typeCheckingMode")
                }
                (None, Some(0)) => {
                    matches!(new, Some("off" | "allow" | "none"))
                        || self.keys.last().is_some_and(|it| it.starts_with("report"))
                        || self.keys.iter().nth_back(1) == Some(&"rules")
                }
                _ => false,
            },
        };
        let has_moved = match (old, new) {
            (Some(old), None) => self.has_moved(&self.moved.after, old),
            (None, Some(new)) => self.has_moved(&self.moved.before, new),
            _ => false,
        };
        let (old, new) = (old.map(str::to_owned), new.map(str::to_owned));
        (is_looser && !has_moved).then(|| Loosening::Setting { key: self.shown_key(), old, new })
    }

    /// Whether the key may be on without being written here: through a base, through `strict`,
    /// or through a wider section.
    fn may_be_inherited(&self) -> bool {
        self.settings.after.iter().any(|(keys, setting)| match keys.last() {
            Some(&"extends") => true,
            key if key == Some(&"strict") || key == self.keys.last() => {
                setting.values[0].eq_ignore_ascii_case("true")
            }
            _ => false,
        })
    }
}
