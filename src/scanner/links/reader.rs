//! What the languages' readers of references share.

use std::ops::Range;

use super::{Home, Reference};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;
use crate::scanner::walk::Names;

/// A file gets one warning for a name, so no more of its uses are looked at.
pub const MOST_USES: usize = 1000;

pub struct LinkReader<'a> {
    pub source: &'a Source<'a>,
    pub path: &'a str,
    /// The caller asks about these names wherever they stand, and about the files that they name.
    pub(super) names: &'a Names,
    /// It also asks about what the imports that start on these lines name. They are in order.
    pub(super) lines: &'a [u32],
}

impl<'a> LinkReader<'a> {
    /// Empty past the end, and for bytes that are no UTF-8.
    pub fn text(&self, index: usize) -> &'a str {
        str::from_utf8(self.source.token(index)).unwrap_or_default()
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn word(&self, index: usize) -> Option<&'a str> {
        let token = self.source.tokens.get(index)?;
        (token.kind == Kind::Word).then(|| self.text(index))
    }

    /// The content of a string in plain quotes.
    pub fn string(&self, index: usize) -> Option<&'a str> {
        self.text(index).strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
    }

    pub fn line(&self, index: usize) -> u32 {
        self.source.line(self.source.tokens[index].start())
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.source.tokens.get(index).is_none_or(|it| it.line_break().is_some())
    }

    /// Where a word stands as a token.
    pub fn each(&self, word: &'a str) -> impl Iterator<Item = usize> + use<'a> {
        self.source.find_word(word)
    }

    pub fn has(&self, tokens: &[&'a str]) -> bool {
        self.each(tokens[0]).any(|index| self.source.reads(index, tokens))
    }

    /// The tokens in no bracket.
    pub fn top_level(&self) -> impl Iterator<Item = usize> + use<'a> {
        let end = self.source.tokens.len() - 1;
        self.source.outermost(0).take_while(move |&index| index < end)
    }

    /// The words of `a.b.c` from `index` on, and the index after them.
    pub fn chain(&self, mut index: usize, separator: &[&str]) -> (Vec<&'a str>, usize) {
        let mut words = Vec::new();
        while let Some(word) = self.word(index) {
            words.push(word);
            let next = index + 1 + separator.len();
            if !self.source.reads(index + 1, separator) || self.word(next).is_none() {
                return (words, index + 1);
            }
            index = next;
        }
        (words, index)
    }

    /// The parts of a list between its commas.
    pub fn items(&self, list: Range<usize>) -> Vec<Range<usize>> {
        let inside = self.source.outermost(list.start).take_while(|&index| index < list.end);
        let ends: Vec<_> = inside.filter(|&it| self.text(it) == ",").chain([list.end]).collect();
        let starts = std::iter::once(list.start).chain(ends.iter().map(|comma| comma + 1));
        starts.zip(&ends).map(|(start, &end)| start..end).filter(|it| !it.is_empty()).collect()
    }

    /// The tokens between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.source.partner(open).max(open + 1)
    }

    /// Whether a token follows `.`, `->`, `::`, `\`, `$` or `#`.
    pub fn is_qualified(&self, index: usize) -> bool {
        let pair = [self.before(index.wrapping_sub(1)), self.before(index)];
        matches!(pair, ["-", ">"] | [":", ":"] | [_, "\\" | "$" | "#"])
            || pair[1] == "." && pair[0] != "."
    }

    /// The type `A` of `A.b`, given the index of `b`. There is none in `x.A.b`.
    pub fn owner_before(&self, index: usize) -> Option<&'a str> {
        let owner =
            self.word(index.wrapping_sub(2)).filter(|it| it.starts_with(char::is_uppercase));
        owner.filter(|_| self.before(index) == "." && !self.is_qualified(index - 2))
    }

    /// Where the sought names stand as tokens.
    pub fn each_sought(&self) -> impl Iterator<Item = usize> {
        self.sought().flat_map(|name| self.each(name).take(MOST_USES))
    }

    /// The text from a token to the end of its line.
    pub fn rest_of_line(&self, index: usize) -> &'a str {
        let rest = &self.source.text[self.source.tokens[index].start()..];
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    /// Each `b` of `alias.b` outside the statement that binds `alias`. If the alias is also used
    /// in another way, a variable may hide it, and there are none.
    pub fn members_of(&self, alias: &'a str, statement: &Range<usize>) -> Vec<usize> {
        let uses = self.each(alias).filter(|it| !statement.contains(it) && !self.is_qualified(*it));
        let member = |index: usize| (self.text(index + 1) == ".").then_some(index + 2);
        let members: Vec<_> = uses.map(member).collect::<Option<_>>().unwrap_or_default();
        let is_assigned = |it: usize| self.text(it + 1) == "=" && self.text(it + 2) != "=";
        members.into_iter().filter(|&it| self.word(it).is_some() && !is_assigned(it)).collect()
    }

    /// Whether the caller asks about a name that a statement starting at `statement` holds.
    pub fn wants(&self, name: &str, statement: usize) -> bool {
        self.seeks(name) || self.lines.binary_search(&self.line(statement)).is_ok()
    }

    /// Whether the caller asks about this name wherever it stands.
    pub fn seeks(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn seeks_any(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn sought(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names.iter().map(String::as_str)
    }

    pub fn reference(&self, name: &str, index: usize, homes: Vec<Home>) -> Reference {
        Reference { name: name.to_owned(), homes, line: self.line(index), asks_by_name: false }
    }

    /// The use at `index` of a type or function, or of a member of `owner`, from any of `packages`.
    pub fn use_from(&self, packages: &[String], owner: Option<&str>, index: usize) -> Reference {
        let home = |package: &String| match owner {
            Some(owner) => Home::Member { package: package.clone(), owner: owner.to_owned() },
            None => Home::Package(package.clone()),
        };
        self.reference(self.text(index), index, packages.iter().map(home).collect())
    }

    /// The reference of an import to the name at `index`.
    pub fn request(&self, index: usize, homes: Vec<Home>) -> Reference {
        Reference { asks_by_name: true, ..self.reference(self.text(index), index, homes) }
    }
}
