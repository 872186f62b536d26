//! Boils values down to keys, which the comparison can match.

use super::matchers::{MatcherWords, is_reduction, is_size};
use super::mocks::is_faked;
use crate::scanner::testing::model::{Contents, Operand};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, digest_of};
use crate::scanner::testing::table::Meaning;

/// The text of what stands for each item of a list that is not known.
pub const ITEM: &str = "item";

pub fn contents_of(values: &[ExprRef]) -> Contents {
    let (mut contents, mut is_key) = (Contents::default(), false);
    for value in values {
        value.walk(&mut |term| {
            match term.form {
                // What `any(5)` is given, it does not demand.
                ExprKind::Call if term.parts[0].means(Meaning::Wildcard) => return false,
                _ if term.is_literal() => contents.values.push(term.key()),
                ExprKind::Call | ExprKind::Name | ExprKind::Member
                    if is_reduction(&term.callee_or_self().text) => {}
                ExprKind::Call if !term.parts[0].text.is_empty() => {
                    contents.calls.push(term.parts[0].text_key)
                }
                ExprKind::Name if !is_key => contents.names.push(term.text_key),
                ExprKind::Member => contents.members.push(term.text_key),
                ExprKind::Pair if term.parts[0].is_name() => {
                    contents.members.push(term.parts[0].text_key)
                }
                _ => {}
            }
            contents.assembles_text |= matches!(term.form, ExprKind::Binary | ExprKind::Other)
                && term.parts.iter().any(|part| part.is_text());
            is_key = term.pair().is_some();
            let own = if term.is_literal() || term.is_list() { 0 } else { term.text_key };
            contents.shape = digest_of((contents.shape, own, term.parts.len()));
            true
        });
    }
    contents
}

pub fn operand_of(value: &ExprRef) -> Operand {
    let parts: Vec<_> = std::iter::successors(Some(value), |&part| reduced(part)).collect();
    let blurs = |part: &ExprRef| is_reduction(&part.callee_or_self().text);
    let blurred = parts.iter().position(|part| blurs(part)).map_or(&[][..], |at| &parts[at + 1..]);
    Operand {
        key: value.digest,
        is_constant: is_made_of_literals(value),
        is_name: !value.holds(|it| !matches!(it.form, ExprKind::Name | ExprKind::Member)),
        producer: producer(value).map(|call| call.parts[0].text_key),
        is_empty: matches!(value.form, ExprKind::Null)
            || value.is_list() && value.parts.is_empty()
            || matches!(value.form, ExprKind::Text) && value.text.is_empty(),
        wholes: parts[1..].iter().map(|whole| whole.digest).collect(),
        reduces: blurred.iter().map(|whole| whole.digest).collect(),
        inputs: inputs_of(value),
        is_faked: producer(value).is_some_and(is_faked),
    }
}

/// The calls and constants that a value is made of, unless it only converts one.
fn inputs_of(value: &ExprRef) -> Vec<u64> {
    const MOST_INPUTS: usize = 32;
    let mut inputs = Vec::new();
    let name = &value.callee_or_self().text;
    let is_made = value.call().is_some() || value.is_list() && !value.is_constant;
    if is_made && (is_reduction(name) || value.is_list() || !MatcherWords::of(name).only_converts) {
        for part in &value.parts {
            part.walk(&mut |term| {
                inputs.extend((term.is_constant || term.call().is_some()).then_some(term.digest));
                inputs.len() < MOST_INPUTS && !term.is_constant
            });
        }
    }
    inputs
}

/// Unlike `is_constant`, it holds for a list that other code was given.
pub fn is_made_of_literals(value: &Expr) -> bool {
    value.is_constant || value.is_list() && value.parts.iter().all(|it| it.is_constant)
}

/// The value of which `part` keeps only some: `names` of `len(names)`, `names[0]` or `names.size`.
fn reduced<'t, 'a>(part: &'t ExprRef<'a>) -> Option<&'t ExprRef<'a>> {
    match (&part.form, &part.parts[..]) {
        (ExprKind::Call, [callee, rest @ ..]) if is_reduction(&callee.text) => {
            callee.parts.first().filter(|it| !it.is_name() || rest.is_empty()).or(rest.first())
        }
        (ExprKind::Member | ExprKind::Index, [whole, ..]) => Some(whole),
        (ExprKind::Binary, [whole, other]) if other.number().is_some() && !part.is_constant => {
            Some(unwrapped(whole))
        }
        (ExprKind::Other, [whole]) if part.text == ITEM => Some(whole),
        _ => None,
    }
}

/// `parse("5") == Some(5)` and `parse("5").unwrap() == 5` say the same.
pub fn unwrapped<'t, 'a>(value: &'t ExprRef<'a>) -> &'t ExprRef<'a> {
    let wrapper = value.call().filter(|(callee, _)| callee.means(Meaning::Wrapper));
    wrapper
        .and_then(|(callee, given)| callee.parts.first().or(given.first()))
        .map_or(value, unwrapped)
}

/// `len(x)`, `x.length` and `x.size()` as one value.
pub fn with_plain_size<'a>(value: ExprRef<'a>) -> ExprRef<'a> {
    let name = value.callee_or_self();
    let is_measure =
        is_size(&name.text) && value.parts.len() + name.parts.len() <= 2 && !value.is_name();
    match reduced(&value).filter(|_| is_measure) {
        Some(whole) => size_of(whole.clone()),
        None => value,
    }
}

pub fn size_of(whole: ExprRef) -> ExprRef {
    match whole.is_list() && whole.is_constant && !whole.parts.is_empty() {
        true => Expr::leaf(ExprKind::Number(whole.parts.len() as f64)),
        false => Expr::new(ExprKind::Member, "length", vec![whole]).at(0),
    }
}

/// The call that gives a value, or the one that it is reduced from.
pub fn producer<'t, 'a>(value: &'t ExprRef<'a>) -> Option<&'t ExprRef<'a>> {
    std::iter::successors(Some(value), |&part| reduced(part))
        .last()
        .filter(|it| it.call().is_some())
}
