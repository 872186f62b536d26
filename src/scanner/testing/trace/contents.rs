//! Boils values down to keys, which the comparison can match.

use super::matchers::{is_reduction, is_size};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::{Contents, Key, Operand};
use crate::scanner::testing::syntax::{Form, Node, Term, digest_of};
use crate::scanner::testing::table::Meaning;

pub fn contents_of(values: &[Node]) -> Contents {
    let (mut contents, mut is_key) = (Contents::default(), false);
    for value in values {
        value.walk(&mut |term| {
            let key = if matches!(term.form, Form::Text) && !term.text.contains('\\') {
                key_of(&term.text)
            } else {
                term.digest
            };
            match term.form {
                _ if term.is_literal() => contents.values.push(key),
                _ if is_reduction(&term.call().map_or(term, |(callee, _)| callee).text) => {}
                Form::Call if !term.parts[0].text.is_empty() => {
                    contents.calls.push(key_of(&term.parts[0].text))
                }
                Form::Name if !is_key => contents.names.push(key_of(&term.text)),
                Form::Member => contents.members.push(key_of(&term.text)),
                Form::Pair if term.parts[0].is_name() => {
                    contents.members.push(key_of(&term.parts[0].text))
                }
                _ => {}
            }
            is_key = term.pair().is_some();
            let own = if term.is_literal() || term.is_list() { "" } else { &*term.text };
            contents.shape = digest_of((contents.shape, own, term.parts.len()));
            true
        });
    }
    contents
}

pub fn operand_of(value: &Node) -> Operand {
    let parts: Vec<_> = std::iter::successors(Some(value), |&part| reduced(part)).collect();
    let blurs = |part: &Node| is_reduction(&part.call().map_or(part, |(callee, _)| callee).text);
    let blurred = parts.iter().position(|part| blurs(part)).map_or(&[][..], |at| &parts[at + 1..]);
    Operand {
        key: value.digest,
        is_constant: is_made_of_literals(value),
        is_name: !value.holds(|it| !matches!(it.form, Form::Name | Form::Member)),
        producer: producer(value).map(|(name, _)| name),
        is_empty: matches!(value.form, Form::Null)
            || value.is_list() && value.parts.is_empty()
            || matches!(value.form, Form::Text) && value.text.is_empty(),
        wholes: parts[1..].iter().map(|whole| whole.digest).collect(),
        reduces: blurred.iter().map(|whole| whole.digest).collect(),
    }
}

/// Unlike `is_constant`, it holds for a list that other code was given.
fn is_made_of_literals(value: &Term) -> bool {
    value.is_constant || value.is_list() && value.parts.iter().all(|it| it.is_constant)
}

/// The value of which `part` keeps only some: `names` of `len(names)`, `names[0]` or `names.size`.
fn reduced<'t, 'a>(part: &'t Node<'a>) -> Option<&'t Node<'a>> {
    match (&part.form, &part.parts[..]) {
        (Form::Call, [callee, rest @ ..]) if is_reduction(&callee.text) => {
            callee.parts.first().filter(|it| !it.is_name() || rest.is_empty()).or(rest.first())
        }
        (Form::Member | Form::Index, [whole, ..]) => Some(whole),
        (Form::Binary, [whole, other]) if other.number().is_some() && !part.is_constant => {
            Some(whole)
        }
        _ => None,
    }
}

/// `len(x)`, `x.length` and `x.size()` as one value.
pub fn with_plain_size<'a>(value: Node<'a>) -> Node<'a> {
    let name = value.call().map_or(&value, |(callee, _)| callee);
    let is_measure =
        is_size(&name.text) && value.parts.len() + name.parts.len() <= 2 && !value.is_name();
    match reduced(&value).filter(|_| is_measure) {
        Some(whole) => size_of(whole.clone()),
        None => value,
    }
}

pub fn size_of(whole: Node) -> Node {
    match whole.is_list() && whole.is_constant && !whole.parts.is_empty() {
        true => Term::leaf(Form::Number(whole.parts.len() as f64)),
        false => Term::new(Form::Member, "length", vec![whole]).at(0),
    }
}

/// The function that gives a value, and whether that function is itself a mock.
pub fn producer(value: &Node) -> Option<(Key, bool)> {
    let call = std::iter::successors(Some(value), |&part| reduced(part)).last()?;
    let (callee, _) = call.call()?;
    let is_mock = callee.call().is_some_and(|(maker, _)| maker.means(Meaning::Mock));
    Some((key_of(&callee.text), is_mock))
}
