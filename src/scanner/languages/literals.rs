//! Rules for numbers and strings that several languages use.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::scanner::language::Role;
use crate::scanner::layout::lexer::is_word_byte;
use crate::scanner::site::{NodeContext, children};

/// In the text of a literal, stands for the code that is interpolated there.
pub const CODE: u8 = 0;

/// A number whose letter case and separators are formatting: `0xFF_FF` is `0xffff`.
pub fn separated_number<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let digits = site.bytes(site.node).iter().filter(|&&byte| byte != b'_');
    Role::Token(digits.map(u8::to_ascii_lowercase).collect())
}

/// A literal in which each byte counts, but for the children that are code. Grammars take white
/// space in a string for white space between tokens, so its text comes from the file, through
/// `plain`, and the language skips the nodes that hold it.
pub fn literal<'t>(
    site: &NodeContext<'_, 't>,
    is_code: fn(Node) -> bool,
    plain: impl Fn(Cow<'t, [u8]>) -> Cow<'t, [u8]>,
) -> Role<'t> {
    let (text, whole) = (&site.source.text, site.node.byte_range());
    let (mut around, mut at) = (Vec::new(), whole.start);
    for code in children(site.node).filter(|&child| is_code(child)) {
        let start = code.end_byte() - site.bytes(code).trim_ascii_start().len();
        around.extend(&text[at..start]);
        around.push(CODE);
        at = code.end_byte();
    }
    if around.is_empty() {
        return Role::Text(plain(text[whole].into()));
    }
    around.extend(&text[at..whole.end]);
    Role::Tagged(plain(around.into()))
}

/// Lines without the indentation of the closing `"""`, which the compiler drops.
pub fn without_margin(literal: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let lines = || literal.split(|&byte| byte == b'\n');
    let last = lines().skip(1).last().unwrap_or_default();
    let (margin, quotes) = last.split_at(last.len() - last.trim_ascii_start().len());
    if !quotes.starts_with(br#"""""#) {
        return literal;
    }
    let lines = lines().map(|line| line.strip_prefix(margin).unwrap_or(line.trim_ascii_start()));
    lines.collect::<Vec<_>>().join(&b'\n').into()
}

/// The label of a heredoc that `text` starts with, and how many bytes it takes with its quotes.
pub fn heredoc_label(text: &[u8]) -> Option<(&[u8], usize)> {
    match *text.first()? {
        quote @ (b'"' | b'\'') => {
            let length = memchr::memchr2(quote, b'\n', &text[1..])?;
            Some((&text[1..=length], length + 2))
        }
        // `1 << 2` shifts.
        b'0'..=b'9' | b'$' => None,
        _ => {
            let length = text.iter().take_while(|&&byte| is_word_byte(byte)).count();
            (length > 0).then_some((&text[..length], length))
        }
    }
}
