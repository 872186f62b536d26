//! The English of dependencies and settings.

use std::cmp::Ordering;

use super::super::table::{Table, Verb, VerbForm};
use crate::claims::Action;
use crate::text::is_listed;

/// Each verb's stem without a final "e", with whether it says plainly what happened. "Installed
/// `jq`" may have changed only the machine.
const VERBS: [(&str, Action, bool); 21] = [
    ("add", Action::Add, true),
    ("introduc", Action::Add, true),
    ("install", Action::Add, false),
    ("remov", Action::Remove, true),
    ("delet", Action::Remove, true),
    ("drop", Action::Remove, true),
    ("uninstall", Action::Remove, false),
    ("bump", Action::Change, true),
    ("upgrad", Action::Change, true),
    ("downgrad", Action::Change, true),
    ("updat", Action::Change, true),
    ("chang", Action::Change, true),
    ("rais", Action::Change, true),
    ("increas", Action::Change, true),
    ("lower", Action::Change, true),
    ("reduc", Action::Change, true),
    ("decreas", Action::Change, true),
    ("set", Action::Touch, true),
    ("pin", Action::Touch, true),
    ("enabl", Action::Touch, false),
    ("disabl", Action::Touch, false),
];

const TRENDS: [(&str, Ordering); 2] = [
    ("bump upgrad rais increas", Ordering::Greater),
    ("downgrad lower reduc decreas", Ordering::Less),
];

#[derive(Clone)]
pub struct EntryVerb {
    pub action: Action,
    pub accuses: bool,
    pub form: VerbForm,
    /// "Enabled `strict`" sets it to `true`.
    pub value: Option<&'static str>,
    pub trend: Option<Ordering>,
}

impl EntryVerb {
    pub fn of(word: &str) -> Option<Self> {
        VERBS.iter().find_map(|(stem, action, accuses)| {
            let ending = word.strip_prefix(stem)?;
            // "Dropped" and "setting" double a letter.
            let form = match ending.strip_prefix(&stem[stem.len() - 1..]).unwrap_or(ending) {
                "" | "e" => VerbForm::Base,
                "s" | "es" => VerbForm::Third,
                "ed" => VerbForm::Past,
                "ing" => VerbForm::Gerund,
                _ => return None,
            };
            let value =
                [("enabl", "true"), ("disabl", "false")].into_iter().find(|it| it.0 == *stem);
            Some(Self {
                action: action.clone(),
                accuses: *accuses,
                form,
                value: value.map(|it| it.1),
                trend: TRENDS.iter().find(|(stems, _)| is_listed(stems, stem)).map(|it| it.1),
            })
        })
    }

    pub fn is_any_verb(word: &str) -> bool {
        Self::of(word).is_some() || Verb::of(word).is_some()
    }
}

pub static DEPENDENCY_NOUNS: Table = Table::nouns(
    "dependency, dep, devdependency, dev-dependency, peerdependency, require-dev, gem",
);

/// They may also be a part of the project itself: "the `auth` package".
pub static PACKAGE_NOUNS: Table = Table::nouns("package, library, crate, module, plugin");

pub static KEY_NOUNS: Table = Table::nouns(
    "key, setting, option, field, entry, property, script, job, step, section, table, block,
     flag, rule, feature, value, list, array",
);

/// They may stand before a noun above.
pub static QUALIFIERS: Table = Table::new(
    "dev, development, runtime, production, direct, optional, peer, build, workspace, project,
     project's, npm, python, go, rust, nuget, maven, config, configuration, version, test",
);

/// They stand for a name, and are none.
pub static PRONOUNS: Table =
    Table::new("it, them, this, that, these, those, one, up, back, some, more");
