//! Paths and names, which are bytes until they are shown.

use std::cmp::Ordering;
use std::fmt::Write;

use gix::bstr::BString;

/// A path as text. A byte that is not UTF-8 becomes `%E9`, so that two such names stay apart.
pub fn shown(path: &[u8]) -> String {
    let mut text = String::with_capacity(path.len());
    for chunk in path.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            _ = write!(text, "%{byte:02X}");
        }
    }
    text
}

/// Joins two listings by name, in the order of the names.
pub fn pair_up<A, B, Name: AsRef<[u8]> + Into<BString>>(
    mut left: Vec<(BString, A)>,
    mut right: Vec<(Name, B)>,
) -> impl Iterator<Item = (BString, Option<A>, Option<B>)> {
    left.sort_by(|one, other| one.0.cmp(&other.0));
    right.sort_by(|one, other| one.0.as_ref().cmp(other.0.as_ref()));
    let (mut left, mut right) = (left.into_iter().peekable(), right.into_iter().peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(one), Some(other)) => one.0[..].cmp(other.0.as_ref()),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        match (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())) {
            (Some((name, one)), other) => Some((name, Some(one), other.map(|it| it.1))),
            (None, other) => other.map(|(name, other)| (name.into(), None, Some(other))),
        }
    })
}
