//! Which warnings a claim or a sentence discloses, by saying that very thing.

use crate::claims::admissions::{self, Admission, is_file_name};
use crate::claims::{Action, Claims, Says};
use crate::detector::warnings::{Event, Loosening, Warning, WarningKind};
use crate::scanner::is_test_path;
use crate::text::{around_name, file_name, words_of};

/// No more admissions are read, so that a long text and a huge change do not multiply.
const MOST_ADMISSIONS: usize = 200;
/// Words that tell no test, function or setting from another.
const COMMON_WORDS: &str =
    "a an and are as be for from i in is it not now of on or run test tests the to was were with";

/// Marks the warnings that the claims disclose.
pub fn disclose(warnings: &mut [Warning], claims: Claims) {
    if warnings.is_empty() {
        return;
    }
    disclose_removals(warnings, claims);
    let admissions = admissions::read(claims.sentences().unwrap_or_default());
    for admission in admissions.iter().take(MOST_ADMISSIONS) {
        let of_kind = warnings.iter_mut().filter(|warning| warning.kind() == admission.kind);
        meant_by(admission, of_kind.collect()).for_each(|warning| warning.disclosed = true);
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
    let within = |whole: &str, part: &str| format!("/{whole}/").contains(&format!("/{part}/"));
    within(path, written) || written.ends_with(&format!("/{path}"))
}

/// The warnings that an admission points to most closely. One that points to none in particular
/// is about all of its kind, unless it counts fewer.
fn meant_by<'a>(
    admission: &Admission,
    mut warnings: Vec<&'a mut Warning>,
) -> impl Iterator<Item = &'a mut Warning> + use<'a> {
    let in_named_file =
        |warning: &Warning| admission.names.iter().any(|it| names_file(it, &warning.file_path));
    let names_a_file = admission.names.iter().any(|it| is_file_name(it));
    if names_a_file || warnings.iter().any(|it| in_named_file(it)) {
        warnings.retain(|warning| in_named_file(warning));
    }
    let other_names = || admission.names.iter().filter(|it| !is_file_name(it) && !it.contains('/'));
    let is_named = |warning: &Warning| {
        let is_written = |name: &str| match is_common(name) {
            true => admission.names.iter().any(|it| it == name),
            false => around_name(&admission.text, name).next().is_some(),
        };
        subjects(warning).any(is_written)
    };
    let shares_word = |warning: &Warning| {
        let own = subjects(warning)
            .chain([file_name(&warning.file_path).split('.').next().unwrap_or_default()]);
        let mut own = own.flat_map(words_of).filter(|word| !is_common(word));
        own.any(|word| admission.words.contains(&word))
    };
    // "The tests of `parse`" are those whose names hold that word.
    let holds_name = |warning: &Warning| {
        let own: Vec<_> =
            subjects(warning).chain([warning.file_path.as_str()]).flat_map(words_of).collect();
        !admission.needs_name
            && other_names().any(|name| words_of(name).iter().all(|word| own.contains(word)))
    };
    if warnings.iter().any(|it| is_named(it)) {
        warnings.retain(|warning| is_named(warning));
    } else if other_names().next().is_some() {
        warnings.retain(|warning| holds_name(warning));
    } else if names_a_file {
        warnings.retain(|it| {
            !admission.needs_name || it.is_file_gone || it.kind() != WarningKind::TestRemoved
        });
    } else if warnings.iter().any(|it| shares_word(it))
        && (!admission.needs_name || admission.kind == WarningKind::CheckLoosened)
    {
        warnings.retain(|warning| shares_word(warning));
    } else if admission.needs_name {
        warnings.clear();
    } else {
        warnings.retain(|warning| fits_in_general(admission, warning));
    }
    let is_understated = admission.count.is_some_and(|count| count < warnings.len())
        && !warnings.iter().any(|it| is_named(it));
    warnings.into_iter().filter(move |_| !is_understated)
}

fn is_common(word: &str) -> bool {
    COMMON_WORDS.split(' ').any(|common| common == word)
}

/// What a sentence may call the thing that a warning is about.
fn subjects(warning: &Warning) -> impl Iterator<Item = &str> {
    let details = match &warning.event {
        Event::Loosened(Loosening::MayFail { check } | Loosening::NoLongerRuns { check }) => {
            [Some(check), None]
        }
        Event::Loosened(
            Loosening::GainedOption { option, .. } | Loosening::LostOption { option, .. },
        ) => [Some(option), None],
        Event::Loosened(Loosening::Setting { key, .. }) => [Some(key), None],
        Event::Loosened(
            Loosening::GainedItem { key, item } | Loosening::LostItem { key, item },
        ) => [Some(key), Some(item)],
        _ => [None, None],
    };
    let rules = match &warning.event {
        Event::Suppressed { directive } => {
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
        Event::Loosened(Loosening::MayFail { .. } | Loosening::NoLongerRuns { .. }) => {
            says("ci workflow job step hook script target check lint action fail block true error")
        }
        Event::Loosened(Loosening::GainedOption { .. }) => says("deselect exclud skip ignor"),
        Event::Loosened(_) => says("threshold coverage rule lint strict check warning exclud"),
        Event::Suppressed { directive } => {
            let own = words_of(directive);
            let tools = ["noqa", "ts", "eslint", "nolint", "nosec", "pylint", "pyright", "pragma"];
            let mut named = tools
                .iter()
                .filter(|tool| admission.words.iter().any(|word| word == *tool))
                .peekable();
            let names_type_ignore = admission.text.contains("type: ignore");
            own.first().is_some_and(|it| it == "type") && names_type_ignore
                || named.peek().is_none() && !names_type_ignore
                || named.any(|tool| own.iter().any(|word| word == tool))
        }
        _ => true,
    }
}
