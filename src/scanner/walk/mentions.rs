//! Where and how the names that claims ask about are used.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::Walker;
use crate::scanner::language::Name;
use crate::scanner::layout::lexer::{Kind, matching_angle, words};
use crate::scanner::layout::source::Source;
use crate::scanner::outline::{Mention, MentionForm};
use crate::scanner::site::spell;

/// The names that claims ask about.
pub type Names = BTreeSet<String>;

/// How far above a name the node that declares or assigns it may be.
const MAX_PATTERN_DEPTH: usize = 4;
const MAX_QUALIFIERS: usize = 8;

impl<'t> Walker<'t> {
    pub(super) fn note_name(&mut self, node: Node<'t>, token: &[u8]) {
        if self.asked_name(token).is_none() || self.builder.is_own_name(node.start_byte()) {
            return;
        }
        let form = if self.stands_in(node, self.language.members) {
            MentionForm::Member
        } else if self.frame.context.in_macro {
            MentionForm::InMacro
        } else if self.stands_in(node, self.language.targets) {
            MentionForm::Assigned
        } else {
            MentionForm::Used
        };
        self.note(token, form, node.start_byte());
    }

    pub(super) fn note_text(&mut self, text: &[u8], offset: usize) {
        if self.names.is_empty() {
            return;
        }
        let is_content = |byte: &u8| !matches!(byte, b'"' | b'\'' | b'`');
        let start = text.iter().position(is_content).unwrap_or(0);
        let content =
            &text[start..text.iter().rposition(is_content).map_or(start, |last| last + 1)];
        if self.asked_name(content).is_some() {
            self.note(content, MentionForm::WholeString, offset);
        } else {
            words(content).for_each(|word| self.note(word, MentionForm::InString, offset));
        }
    }

    /// A script or a Blade directive in a template may define or call any name that it holds.
    pub(super) fn note_template(&mut self, text: &[u8], offset: usize) {
        if !self.names.is_empty() {
            words(text).for_each(|word| self.note(word, MentionForm::InMacro, offset));
        }
    }

    pub(super) fn note(&mut self, token: &[u8], form: MentionForm, offset: usize) {
        if let Some(name) = self.asked_name(token).cloned() {
            let mention = Mention {
                name,
                form,
                symbol: self.builder.symbol(),
                line: self.source.line(offset),
            };
            self.builder.outline.mentions.push(mention);
        }
    }

    /// The names written before a called one, if a claim asks about that.
    pub(super) fn qualifiers_of(&self, called: &Name) -> Vec<String> {
        if !self.names.contains(&called.text) {
            return Vec::new();
        }
        let name = self.source.token_index(called.range.start);
        let chain =
            std::iter::successors(Some(name), |&index| qualifier_before(self.source, index));
        let mut names: Vec<_> = chain
            .skip(1)
            .take(MAX_QUALIFIERS)
            .map(|index| spell(self.source.token(index)))
            .collect();
        names.reverse();
        names
    }

    fn asked_name(&self, token: &[u8]) -> Option<&'t String> {
        if self.names.is_empty() { None } else { self.names.get(std::str::from_utf8(token).ok()?) }
    }

    fn stands_in(&self, name: Node, places: &[(&str, &str)]) -> bool {
        let holds = |part: Node| {
            part.start_byte() <= name.start_byte() && name.end_byte() <= part.end_byte()
        };
        self.nodes.iter().rev().take(MAX_PATTERN_DEPTH).enumerate().any(|(up, node)| {
            places.iter().filter(|(kind, _)| *kind == node.kind()).any(|&(_, field)| match field {
                "" => up == 0,
                field => node.children_by_field_name(field, &mut node.walk()).any(holds),
            })
        })
    }
}

/// The token of `a` in `a.b`, `a::b`, `a->b`, `a?.b`, `a().b` or `a<T>::b`, given that of `b`.
fn qualifier_before(source: &Source, name: usize) -> Option<usize> {
    let is_separator = |index: usize| match source.token(index) {
        b"." | b":" | b"?" | b"!" | b"\\" => true,
        b"-" => source.token(index + 1) == b">",
        b">" => index > 0 && source.token(index - 1) == b"-",
        _ => false,
    };
    let last_before = |index: usize| (0..index).rev().find(|&index| !is_separator(index));
    let mut index = last_before(name)?;
    let separator: Vec<u8> =
        (index + 1..name).flat_map(|index| source.token(index)).copied().collect();
    if !matches!(separator[..], [.., b'.' | b'>' | b'\\'] | [b':', b':']) {
        return None;
    }
    if source.tokens[index].kind == Kind::Close {
        index = last_before(source.partner(index))?;
    }
    if source.token(index) == b">" {
        let length = matching_angle((0..=index).rev().map(|index| source.token(index)))?;
        index = last_before(index - length)?;
    }
    (source.tokens[index].kind == Kind::Word).then_some(index)
}
