//! What keeps any claim about a symbol from being contradicted, and what is said if nothing does.

use crate::detector::index::{InRename, SymbolId};
use crate::detector::{FactType, Finding, fold};
use crate::paths::file_name;
use crate::scanner::{FileKind, MentionForm, NameForms, SymbolKind};
use crate::states::Status;
use crate::verifier::reason::{FileCause, Hint, QualifiedName, SymbolCause};
use crate::verifier::resolve::Candidates;
use crate::verifier::ruling::Ruling;

/// The forms in which a name may be defined where the scanner sees no symbol.
pub const UNSEEN_FORMS: [MentionForm; 4] =
    [MentionForm::Member, MentionForm::InMacro, MentionForm::Assigned, MentionForm::WholeString];

/// How many findings are searched for a name like an absent one, and how many are compared.
const SEARCHED: usize = 500;
const COMPARED: usize = 30;
/// The least Jaro-Winkler similarity of a name worth suggesting.
const ALIKE: f64 = 0.75;

/// A syntax error may hide what became of `name`.
pub fn from_damage(named: &Candidates, name: &str) -> Option<Ruling> {
    let place = named.first_place(name, |it| it.damage).or_else(|| named.lost.clone())?;
    Some(Ruling::unverifiable(SymbolCause::Unparsed.of(QualifiedName::bare(name))).at(place))
}

/// The name is no symbol, but may be defined all the same, as by `setattr(Cart, "total", f)`.
pub fn from_mentions(named: &Candidates) -> Option<Ruling> {
    from_forms(named, &UNSEEN_FORMS).or_else(|| from_scope(named))
}

pub fn from_forms(named: &Candidates, forms: &[MentionForm]) -> Option<Ruling> {
    possible(named, forms).find_map(|form| {
        let place = named.first_place(&named.name, |it| it.in_form(form).first().copied())?;
        Some(Ruling::unverifiable(SymbolCause::OnlyMentioned(form).of(named.title())).at(place))
    })
}

/// Those of `forms` that could define the name. The field `Order.total` is no `Cart.total`.
pub fn possible(named: &Candidates, forms: &[MentionForm]) -> impl Iterator<Item = MentionForm> {
    let lacks_field = named.parent.as_deref().is_some_and(|parent| {
        let mut types = named.index.symbols_at(named.index.named(named.file, parent, None));
        let mut owners = named.occurrences(&named.name).map(|it| &it.owners).into_iter();
        types.any(|it| it.symbol().kind.is_type() && it.renamed.is_none())
            && !owners.any(|it| it.contains(&None) || it.contains(&Some(parent)))
    });
    forms.iter().copied().filter(move |&form| form != MentionForm::Member || !lacks_field)
}

/// The name is that of a namespace, or of a type whose methods alone are in this file.
pub fn from_scope(named: &Candidates) -> Option<Ruling> {
    let Candidates { index, file, .. } = *named;
    let &member = index.scoped(file, &named.name).first()?;
    let place = index.position(index.symbols[member].last_seen());
    let doubt = || Ruling::unverifiable(SymbolCause::OnlyHoldsSymbols.of(named.title())).at(place);
    index.named(file, &named.name, None).is_empty().then(doubt)
}

/// The claim would hold with another `parent_class`, with another kind, or as a private name.
/// `confirm` takes `None` for any kind.
pub fn from_near_miss(
    named: &Candidates,
    kind: Option<SymbolKind>,
    confirm: impl Fn(&[SymbolId], Option<SymbolKind>) -> Option<Ruling>,
) -> Option<Ruling> {
    let parent = || Some(confirm(&named.near, kind)?.doubted(parent_hint(named)));
    let other_kind = || {
        let near = confirm(&named.fitting, None).or_else(|| confirm(&named.near, None))?;
        Some(near.doubted(Hint::NotOfKind(kind?)))
    };
    let with_prefix = |prefix| {
        let name = format!("{prefix}{}", named.name);
        let ids = named.index.named(named.file, &name, named.parent.as_deref());
        Some(confirm(ids, kind)?.doubted(Hint::HasPrefix(prefix)))
    };
    let constructor = || {
        let name = FileKind::of(named.index.path(named.file)).language()?.constructor?;
        Some(
            confirm(named.index.named(named.file, name, Some(&named.name)), kind)?
                .doubted(Hint::GiveParent),
        )
    };
    parent()
        .or_else(other_kind)
        .or_else(constructor)
        .or_else(|| NameForms::prefixes().find_map(with_prefix))
}

/// How to name the symbols that are only near.
pub fn parent_hint(named: &Candidates) -> Hint {
    match named.index.symbols_at(&named.near).next() {
        None => Hint::NameTheFunction,
        Some(near) if near.symbol().parent_class.is_some() => Hint::GiveParent,
        Some(_) => Hint::DropParent,
    }
}

/// Says that there is no such symbol, and names one that the claim may have meant.
pub fn absent(named: &Candidates, is_meant: impl Fn(FactType) -> bool) -> Ruling {
    let Candidates { index, file, .. } = *named;
    let path = index.path(file);
    if index.evidence.files[file].status == Status::Absent {
        return Ruling::contradicted(FileCause::Status(Status::Absent).of(path));
    }
    // `UserCard.vue` defines `UserCard` by its file name alone.
    let stem = file_name(path).split('.').next().unwrap_or_default();
    if matches!(FileKind::of(path), FileKind::Embedded(_)) && fold(stem) == fold(&named.name) {
        return Ruling::unverifiable(SymbolCause::NamesItsFile.of(named.title()));
    }
    let findings = index.files[file].found.iter().map(|&id| &index.findings[id]);
    let findings = findings.filter(|it| it.in_rename != InRename::Replaced).map(|it| &*it.finding);
    Ruling::contradicted(SymbolCause::NotIn(path.to_owned()).of(named.title())).hinting(nearest(
        &named.name,
        findings,
        is_meant,
    ))
}

/// The finding whose name is most like one that is not there, if any is alike.
pub fn nearest<'a>(
    name: &str,
    findings: impl Iterator<Item = &'a Finding>,
    is_meant: impl Fn(FactType) -> bool,
) -> Option<Hint> {
    let meant = findings.take(SEARCHED).filter(|finding| is_meant(finding.fact.change_type));
    let rated = meant.take(COMPARED).filter_map(|finding| {
        let other = finding.fact.symbol_name.as_ref()?;
        Some((strsim::jaro_winkler(other, name), finding))
    });
    let alike = rated.filter(|(likeness, _)| *likeness >= ALIKE);
    alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, finding)| Hint::Nearest(finding.into()))
}
