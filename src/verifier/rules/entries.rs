//! Claims about a dependency, a key or a list item, against the data files that changed.

use std::cmp::Ordering;

use crate::claims::{Action, EntryClaim, EntryNoun, Says};
use crate::data::{DataChange, EntryChange, EntryEdit, is_version};
use crate::detector::index::{BareNames, ChangeIndex};
use crate::detector::{FileEvidence, Position};
use crate::verifier::reason::{Cause, EntryCause};
use crate::verifier::report::Verdict;
use crate::verifier::ruling::Ruling;

/// Each changed data file in which something happened to the claim's entry, with the ruling on it.
pub fn rulings<'e>(claim: &EntryClaim, names: &BareNames<'e>) -> Vec<(&'e FileEvidence, Ruling)> {
    let files = match &claim.file {
        Some(stated) => names.files(stated),
        None => names.evidence.files.iter().filter(|file| file.is_change).collect(),
    };
    files.into_iter().filter_map(|file| Some((file, rule(claim, file)?))).collect()
}

/// The exact claims that bear it out. A `Gemfile` is code too, whose change needs explaining.
pub fn grounds(claim: &EntryClaim, names: &BareNames) -> Vec<Says> {
    let confirming =
        rulings(claim, names).into_iter().filter(|(_, it)| it.verdict == Verdict::Confirmed);
    let grounds = confirming.flat_map(|(file, _)| {
        let exact = EntryClaim { file: Some(file.path.clone()), ..claim.clone() };
        let of_code = file.is_parsed.then(|| Says::about_file(&file.path, Action::Change));
        [Says::Entry(exact)].into_iter().chain(of_code)
    });
    grounds.collect()
}

/// The ruling on a claim that gives its file's whole path.
pub fn of_exact(index: &ChangeIndex, claim: &EntryClaim) -> Ruling {
    let file = claim.file.as_deref().and_then(|path| index.evidence.index_of(path));
    let ruling = file.and_then(|file| rule(claim, &index.evidence.files[file]));
    ruling.unwrap_or_else(|| Ruling::unverifiable(Cause::Undecided)).in_files(file)
}

/// Confirms a claim, or doubts it for what happened to its entry instead. Nothing if its entry did
/// not change.
fn rule(claim: &EntryClaim, file: &FileEvidence) -> Option<Ruling> {
    let named = Vec::from_iter(changes_named(claim, file.data.as_ref()?));
    let ruling = |change: &EntryChange, is_true: bool| {
        let value = change.shown_values().after.filter(|_| !change.is_item).map(str::to_owned);
        let cause = EntryCause::Edited { edit: change.edit, value, is_as_claimed: is_true };
        let cause = Cause::Entry(claim.name.clone(), cause);
        let ruling = if is_true { Ruling::confirmed(cause) } else { Ruling::unverifiable(cause) };
        ruling.at(Position::new(&file.path, change.line))
    };
    match named.iter().find(|change| bears_out(claim, change)) {
        Some(change) => Some(ruling(change, true)),
        None => named.first().map(|change| ruling(change, false)).or_else(|| {
            // "Updated `scripts`" is true of any change below it.
            let is_open =
                claim.may_be_of_key() && claim.value.is_none() && is_about_a_change(claim);
            let mut keys = file.data.iter().flat_map(|data| &data.keys).filter(|_| is_open);
            let inner = keys.find(|key| has_keys(&key.name, &claim.name))?;
            let cause =
                EntryCause::Edited { edit: EntryEdit::Changed, value: None, is_as_claimed: true };
            Some(
                Ruling::confirmed(Cause::Entry(claim.name.clone(), cause))
                    .at(Position::new(&file.path, inner.line)),
            )
        }),
    }
}

fn is_about_a_change(claim: &EntryClaim) -> bool {
    matches!(claim.action, Action::Change | Action::Touch)
}

fn changes_named<'d>(
    claim: &EntryClaim,
    data: &'d DataChange,
) -> impl Iterator<Item = &'d EntryChange> {
    let dependencies = data.dependencies.iter().filter(|change| {
        claim.noun != EntryNoun::Key
            && change.dependency.as_ref().is_some_and(|it| it.is_called(&claim.name))
    });
    // A dependency that only moved to `devDependencies` has neither come nor gone.
    let keys = data
        .keys
        .iter()
        .filter(|key| claim.may_be_of_key() && !key.is_of_dependency)
        .filter(|key| {
            let is_named = match key.is_item {
                true => key.values.as_ref().into_iter().flatten().any(|item| *item == claim.name),
                false => format!(".{}", key.name).ends_with(&format!(".{}", claim.name)),
            };
            is_named && claim.section.as_ref().is_none_or(|section| has_keys(&key.name, section))
        });
    dependencies.chain(keys)
}

fn has_keys(path: &str, keys: &str) -> bool {
    format!(".{path}.").contains(&format!(".{keys}."))
}

fn bears_out(claim: &EntryClaim, change: &EntryChange) -> bool {
    let is_edit = match change.edit {
        EntryEdit::Added => matches!(claim.action, Action::Add | Action::Touch),
        EntryEdit::Removed => claim.action == Action::Remove,
        EntryEdit::Changed => is_about_a_change(claim),
    };
    let has_value = |value: &Option<String>, stated: &String| {
        value.as_ref().is_some_and(|value| match change.dependency {
            Some(_) => is_version(value, stated),
            None => is_value(value, stated),
        })
    };
    let is_for_run_time = change.dependency.as_ref().is_some_and(|it| it.is_for_run_time);
    is_edit
        && claim.value.as_ref().is_none_or(|it| has_value(&change.values.after, it))
        && claim.old_value.as_ref().is_none_or(|it| has_value(&change.values.before, it))
        && claim.trend.is_none_or(|said| trend(change) != Some(said.reverse()))
        && !(claim.noun == EntryNoun::DevDependency && is_for_run_time)
}

/// How a new number or version compares with the old one. `500ms` and `2s` do not compare, and
/// nor do 0.5 and 0.25 outside a dependency, where they may be numbers or versions.
fn trend(change: &EntryChange) -> Option<Ordering> {
    let values = change.values.as_ref().try_map(|it| it.as_deref().ok_or(())).ok()?;
    let values = values.map(|it| it.trim_start_matches(['v', '^', '~', '>', '=', ' ']));
    let numbers = values.map(|it| it.trim_end_matches(char::is_alphabetic));
    let units = values.zip(numbers).map(|(value, number)| &value[number.len()..]);
    let parts = |it: &str| it.split('.').map(str::parse).collect::<Result<Vec<u64>, _>>();
    let as_versions = numbers.try_map(parts).ok().map(|it| it.after.cmp(&it.before))?;
    let as_numbers =
        numbers.try_map(str::parse::<f64>).ok().map(|it| it.after.total_cmp(&it.before));
    let is_certain = change.dependency.is_some() || as_numbers.is_none_or(|it| it == as_versions);
    (units.before == units.after && is_certain).then_some(as_versions)
}

/// `5.0` is 5, `True` is `true`, and `v1.2.0` is 1.2.0. `3.10` may be a version, and is not 3.1.
fn is_value(value: &str, stated: &str) -> bool {
    let plain = |text: &str| {
        let text = text.trim().trim_matches('"').to_lowercase();
        let number = text.trim_start_matches(['v', '^', '~', '>', '=']).replace('_', "");
        match number.starts_with(|c: char| c.is_ascii_digit()) {
            true => number.trim_end_matches(".0").to_owned(),
            false => text,
        }
    };
    // A sentence may write 10,000, but a file's `1,5` is not 15.
    plain(value) == plain(stated) || plain(value) == plain(&stated.replace(',', ""))
}
