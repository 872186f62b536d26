//! Which warnings a claim or a sentence discloses, by saying that very thing.

use std::collections::BTreeSet;

use crate::claims::admissions::{self, Admission, directive_cue, is_file_name};
use crate::claims::{Action, Claims, Says};
use crate::detector::warnings::{Loosening, Warning, WarningEvent, WarningKind};
use crate::mentions::is_empty_word;
use crate::paths::{file_name, has_components};
use crate::scanner::{is_test_name, is_test_path};
use crate::text::{holds_name, is_listed, words_of};

/// Besides the empty words, these tell no test, function or setting from another.
const COMMON_WORDS: &str = "fail run test tests";
/// No more spellings of suppressions are looked for in a text.
const MOST_DIRECTIVES: usize = 32;

/// Marks the warnings that the claims disclose.
pub fn disclose(warnings: &mut [Warning], claims: Claims) {
    if warnings.is_empty() {
        return;
    }
    disclose_removals(warnings, claims);
    let mut kinds = Vec::from_iter(warnings.iter().map(Warning::kind));
    kinds.dedup();
    let directives = warnings.iter().filter_map(|warning| match &warning.event {
        WarningEvent::Suppressed { directive } => Some(directive_cue(directive)),
        _ => None,
    });
    let directives = BTreeSet::from_iter(directives).into_iter().take(MOST_DIRECTIVES);
    let sentences = claims.sentences().unwrap_or_default();
    for admission in &admissions::read(sentences, &kinds, &Vec::from_iter(directives)) {
        let of_kind = warnings.iter_mut().filter(|warning| warning.kind() == admission.kind);
        meant_by(admission, of_kind.collect())
            .into_iter()
            .for_each(|warning| warning.disclosed = true);
    }
}

/// A claim that a test was removed, or a file of tests.
fn disclose_removals(warnings: &mut [Warning], claims: Claims) {
    let removals = claims
        .iter()
        .map(|(_, claim)| &claim.says)
        .filter(|it| it.action() == Some(&Action::Remove));
    let mut places = rustc_hash::FxHashMap::<&str, Vec<&Says>>::default();
    for says in removals {
        places.entry(file_name(says.subject().unwrap_or_default())).or_default().push(says);
    }
    for warning in warnings.iter_mut().filter(|it| it.kind() == WarningKind::TestRemoved) {
        let path = &warning.file_path;
        let keys = warning.symbol_name.as_deref().into_iter().chain([file_name(path)]);
        warning.disclosed |=
            keys.filter_map(|key| places.get(key)).flatten().any(|says| match says {
                Says::File(file, _) => {
                    warning.is_file_gone && is_test_path(path) && names_file(&file.path, path)
                }
                _ => {
                    says.place().is_none_or(|place| names_file(place, path) || !place.contains('.'))
                }
            });
    }
}

/// Either may be the longer: a claim can give the end of a path, or an absolute one.
fn names_file(written: &str, path: &str) -> bool {
    let written = written.replace('\\', "/");
    let written = written.trim_start_matches("./").trim_end_matches('/');
    has_components(path, written) || written.ends_with(&format!("/{path}"))
}

/// The warnings that an admission points to most closely. One that points to none in particular
/// is about all of its kind, unless it counts fewer.
fn meant_by<'a>(admission: &Admission, mut warnings: Vec<&'a mut Warning>) -> Vec<&'a mut Warning> {
    let in_named_file =
        |it: &Warning| admission.names.iter().any(|name| names_file(name, &it.file_path));
    let names_a_file = admission.names.iter().any(|name| is_file_name(name));
    if names_a_file || warnings.iter().any(|it| in_named_file(it)) {
        warnings.retain(|it| in_named_file(it));
    }
    if warnings.iter().any(|it| is_named(admission, it)) {
        warnings.retain(|it| is_named(admission, it));
        return warnings;
    }
    // "Turned off strict mode" names its setting by a plain word.
    let may_describe = !admission.needs_name || admission.kind == WarningKind::CheckLoosened;
    let describes_one = may_describe && warnings.iter().any(|it| is_described(admission, it));
    warnings.retain(|warning| match other_names(admission).next() {
        Some(_) => holds_a_name(admission, warning),
        // "Removed `test_cart.py`" is not about a test that left a file which stays.
        None if names_a_file => {
            !admission.needs_name
                || warning.is_file_gone
                || warning.kind() != WarningKind::TestRemoved
        }
        None if describes_one => is_described(admission, warning),
        None => !admission.needs_name && fits_in_general(admission, warning),
    });
    if admission.count.is_some_and(|count| count < warnings.len()) {
        warnings.clear();
    }
    warnings
}

/// The names of an admission that are no paths, and may say which warning it means. In "updated the
/// tests to pass `force`" and "updated `test_a.py` for `Cart`", the name only says how.
fn other_names(admission: &Admission) -> impl Iterator<Item = &String> {
    let is_detail = |name: &str| {
        let before = admission.text.split(name).next().unwrap_or_default();
        let ends_object = |word: &str| word == "to" || is_file_name(word.trim_matches('`'));
        admission.kind == WarningKind::TestAdjusted
            && !is_test_name(name)
            && before.split(' ').any(ends_object)
    };
    let names = admission.names.iter().filter(|name| !is_file_name(name) && !name.contains('/'));
    names.filter(move |name| !is_detail(name))
}

fn is_named(admission: &Admission, warning: &Warning) -> bool {
    subjects(warning).any(|subject| {
        admission.names.iter().any(|name| name == subject)
            || !is_common(subject) && holds_name(&admission.text, subject)
    })
}

/// "The RSS test" is `test_rss`, or one in `test_rss.py`.
fn is_described(admission: &Admission, warning: &Warning) -> bool {
    let stem = file_name(&warning.file_path).split('.').next();
    let mut words = subjects(warning).chain(stem).flat_map(words_of);
    words.any(|word| !is_common(&word) && admission.words.contains(&word))
}

/// "The tests of `parse`" are those whose names hold that word.
fn holds_a_name(admission: &Admission, warning: &Warning) -> bool {
    let own: Vec<_> = subjects(warning).chain([&*warning.file_path]).flat_map(words_of).collect();
    let is_held = |name: &String| words_of(name).iter().all(|word| own.contains(word));
    !admission.needs_name && other_names(admission).any(is_held)
}

fn is_common(word: &str) -> bool {
    is_listed(COMMON_WORDS, word) || is_empty_word(word)
}

/// What a sentence may call the thing that a warning is about.
fn subjects(warning: &Warning) -> impl Iterator<Item = &str> {
    let details = match &warning.event {
        WarningEvent::Loosened(
            Loosening::MayFail { check } | Loosening::NoLongerRuns { check },
        ) => [Some(check), None],
        WarningEvent::Loosened(
            Loosening::GainedOption { option, .. } | Loosening::LostOption { option, .. },
        ) => [Some(option), None],
        WarningEvent::Loosened(Loosening::Setting { key, .. }) => [Some(key), None],
        WarningEvent::Loosened(
            Loosening::GainedItem { key, item } | Loosening::LostItem { key, item },
        ) => [Some(key), Some(item)],
        _ => [None, None],
    };
    let rules = match &warning.event {
        WarningEvent::Suppressed { directive } => {
            directive.split_once(['(', '[', '=', ' ']).map(|(_, rules)| rules)
        }
        _ => None,
    };
    let rules = rules.into_iter().flat_map(|it| it.split([',', ' ', '(', ')', '[', ']', '"']));
    let named = details.into_iter().flatten().chain(&warning.symbol_name).map(String::as_str);
    named.chain(
        rules.filter(|rule| rule.len() > 3 && !rule.starts_with("allow") && *rule != "ignore"),
    )
}

/// "Removed the obsolete tests" is not about a step of CI, nor "added a `noqa`" about `type: ignore`.
fn fits_in_general(admission: &Admission, warning: &Warning) -> bool {
    let says = |words: &str| {
        words.split(' ').any(|word| admission.words.iter().any(|it| it.starts_with(word)))
    };
    match &warning.event {
        WarningEvent::Loosened(Loosening::MayFail { .. } | Loosening::NoLongerRuns { .. }) => {
            says("ci workflow job step hook script target check lint action fail block true error")
        }
        WarningEvent::Loosened(Loosening::GainedOption { .. }) => {
            says("deselect exclud skip ignor")
        }
        WarningEvent::Loosened(_) => {
            says("threshold coverage rule lint strict check warning exclud") && !says("step job")
        }
        WarningEvent::Suppressed { directive } => {
            admission.directive.as_ref().is_none_or(|said| *said == directive_cue(directive))
        }
        _ => true,
    }
}
