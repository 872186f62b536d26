//! Compares the settings of linters, type checkers, test runners and coverage tools.

use rustc_hash::FxHashSet;

use super::keys::{KeyPaths, KeyedItems, flattened, items, lacking, plain_key};
use super::rules::{Looseness, looseness_of, severity, switch};
use super::syntaxes::Syntax;
use super::{ChangedSettings, ReadSettings, options, warn};
use crate::detector::warnings::{Loosening, Warning};
use crate::sides::Sides;
use crate::states::Status;
use crate::text::{is_listed, words_of};

/// What builds and installs leave behind, which a check does well to leave out.
const NOT_WRITTEN_BY_HAND: &str = "build cache coverage dist docs examples fixtures gen generated git \
    modules out tmp vendor venv worktrees";
/// No more of the values under one key are compared.
const MOST_VALUES: usize = 32;

pub fn loosened(files: &[ReadSettings]) -> Vec<Warning> {
    let is_of_tools = |(file, _): &&ReadSettings| {
        !file.kind.tool.is_empty()
            || matches!(file.kind.syntax, Syntax::Json | Syntax::Toml | Syntax::Ini)
    };
    let all: Vec<_> = (files.iter().filter(is_of_tools))
        .map(|(file, trees)| (*file, trees.as_ref().map(flattened)))
        .collect();
    // What went from one place and came to another has only moved.
    let mut moved: Sides<KeyedItems> = Sides::default();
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

struct SettingChange<'a> {
    file: &'a ChangedSettings<'a>,
    settings: &'a Sides<KeyPaths<'a>>,
    keys: &'a [&'a str],
    values: Sides<&'a [&'a str]>,
    moved: &'a Sides<KeyedItems<'a>>,
}

impl SettingChange<'_> {
    fn loosenings(&self) -> Vec<Loosening> {
        let above = &self.keys[..self.keys.len().saturating_sub(1)];
        let owners: Vec<_> =
            above.iter().chain([&self.file.kind.tool]).flat_map(|it| words_of(it)).collect();
        match looseness_of(&owners, self.keys) {
            None => Vec::new(),
            Some(Looseness::Options) => self.options(),
            // A tool that is new to the project checks more than before, however it is set.
            Some(direction) if self.is_new_tool() && !self.turns_off_a_default(direction) => {
                Vec::new()
            }
            Some(direction @ (Looseness::Exclusions | Looseness::Inclusions)) => {
                Vec::from_iter(self.list(direction))
            }
            Some(direction) => Vec::from_iter(self.value(direction)),
        }
    }

    /// Hooks of another file, or a tool that ran without settings.
    fn turns_off_a_default(&self, direction: Looseness) -> bool {
        direction == Looseness::Lax
            && (self.file.status == Status::Modified
                || matches!(self.file.kind.tool, "agent" | "mocha"))
    }

    fn is_new_tool(&self) -> bool {
        let tool = |keys: &[&str]| {
            let own = keys.iter().find(|key| **key != "tool").map(|key| words_of(key));
            own.and_then(|words| words.into_iter().find(|word| word != "tool"))
        };
        match self.file.kind.tool {
            "" => !self.settings.before.keys().any(|keys| tool(keys) == tool(self.keys)),
            _ => self.file.status == Status::Created,
        }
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
    fn has_moved(&self, other_side: &KeyedItems, item: &str) -> bool {
        // `ignores` and `globalIgnores` do the same.
        let own = plain_key(self.keys);
        let stem = words_of(&own).pop().unwrap_or_default();
        other_side.contains(&(own, item)) || other_side.contains(&(stem, item))
    }

    fn options(&self) -> Vec<Loosening> {
        let whole_key_moved = |elsewhere: &KeyedItems, own: &[&str]| {
            own.is_empty() && elsewhere.iter().any(|(key, _)| *key == plain_key(self.keys))
        };
        if self
            .moved
            .as_ref()
            .zip(self.values)
            .into_iter()
            .any(|(side, own)| whole_key_moved(side, own))
        {
            return Vec::new();
        }
        // In a file of several tools, only pytest has such a key.
        let program = Some(self.file.kind.tool).filter(|it| !it.is_empty()).unwrap_or("pytest");
        let words = self.values.map(|values| {
            let words = match values {
                [line] => options::split(line),
                _ => values.to_vec(),
            };
            Vec::from_iter([program].into_iter().chain(words).map(str::to_owned))
        });
        options::loosened(program, words.as_ref())
    }

    fn list(&self, direction: Looseness) -> Option<Loosening> {
        let lists = self.values.map(|values| Vec::from_iter(items(values)));
        let grows = direction == Looseness::Exclusions;
        let (longer, shorter, elsewhere) = match grows {
            true => (&lists.after, &lists.before, &self.moved.before),
            false => (&lists.before, &lists.after, &self.moved.after),
        };
        // A list of the same length had an item renamed, and one that is gone has its default.
        if longer.len() <= shorter.len() || lists.after.is_empty() {
            return None;
        }
        let kept: FxHashSet<&str> = shorter.iter().copied().collect();
        // `E` takes in `E501`, and `tests` takes in `tests/unit`.
        let is_taken_in = |item: &str| {
            let mut starts = (1..item.len()).filter_map(|end| item.get(..end));
            !grows && (kept.contains("ALL") || starts.any(|start| kept.contains(start)))
        };
        let odd = longer.iter().filter(|item| !kept.contains(*item) && !is_taken_in(item));
        let mut odd =
            odd.filter(|item| is_written_by_hand(item) && !self.has_moved(elsewhere, item));
        let (key, item) = (self.shown_key(), (*odd.next()?).to_owned());
        Some(match grows {
            true => Loosening::GainedItem { key, item },
            false => Loosening::LostItem { key, item },
        })
    }

    /// Of several values under one key, as in a list of overrides, the first that differs.
    fn differing_values(&self, direction: Looseness) -> Sides<Option<&str>> {
        let count = |values: &[&str], value| values.iter().filter(|it| **it == value).count();
        // In `["error", 2]` the number is the rule's option.
        let counts = |at: usize, value: &str| {
            direction != Looseness::Severity
                || severity(value).is_some() && (at == 0 || value.len() > 1)
        };
        self.values.zip(self.values.swapped()).map(|(own, other)| {
            let mut values = own.iter().copied().enumerate().take(MOST_VALUES);
            let found =
                values.find(|&(at, it)| counts(at, it) && count(own, it) > count(other, it));
            found.map(|(_, value)| value)
        })
    }

    fn is_less_severe(&self, old: Option<&str>, new: &str) -> bool {
        match (old.and_then(severity), severity(new)) {
            (Some(old), Some(new)) => new < old,
            // Deeper within a rule, `false` and `0` are its options.
            (None, Some(0)) => {
                let is_rule = matches!(self.keys, [.., "rules", _])
                    || !self.keys.contains(&"rules") && new != "0";
                is_rule || new == "off"
            }
            _ => false,
        }
    }

    fn value(&self, direction: Looseness) -> Option<Loosening> {
        let Sides { before: old, after: new } = self.differing_values(direction);
        let flag = |value: Option<&str>| value.and_then(switch);
        let number = |value: Option<&str>| match value? {
            "max" => Some(f64::MAX),
            text => text.trim_end_matches('%').parse::<f64>().ok().filter(|it| *it >= 0.0),
        };
        let is_dropped = self.values.after.is_empty() && !self.may_be_inherited();
        let is_looser = match direction {
            Looseness::Strict => {
                flag(new) == Some(false) && (flag(old) == Some(true) || self.may_be_inherited())
                    || flag(old) == Some(true) && is_dropped
            }
            Looseness::StrictByDefault => flag(new) == Some(false),
            Looseness::Lax => flag(new) == Some(true),
            Looseness::Minimum => {
                number(old).is_some_and(|old| number(new).map_or(is_dropped, |new| new < old))
            }
            Looseness::Maximum => number(old).zip(number(new)).is_some_and(|(old, new)| new > old),
            _ => new.is_some_and(|new| self.is_less_severe(old, new)),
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

fn is_written_by_hand(pattern: &str) -> bool {
    let is_output = |word: &String| is_listed(NOT_WRITTEN_BY_HAND, word);
    let is_hidden = pattern.trim_start_matches("./").starts_with(['.', '!']);
    !is_hidden && !words_of(pattern).iter().any(is_output)
}
