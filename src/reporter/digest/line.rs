//! One line of the digest, before a format gives it ink or markup.

use std::fmt;

use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestMark {
    Contradicted,
    Warning,
    Unverifiable,
    Confirmed,
    /// A change that the claims leave out.
    LeftOut,
    Plain,
    /// It goes on with the list of the line above.
    Continued,
}

#[derive(Clone, Debug)]
pub enum Span {
    /// Words of ours.
    Words(String),
    /// A path or name from the change.
    Name(String),
    /// A reason or a sentence, which may hold anything.
    Quoted(String),
}

/// Spans in a row.
#[derive(Clone, Debug, Default)]
pub struct Phrase(pub Vec<Span>);

impl Phrase {
    pub fn words(mut self, words: impl Into<String>) -> Self {
        self.0.push(Span::Words(words.into()));
        self
    }

    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.0.push(Span::Name(name.into()));
        self
    }

    pub fn quoted(mut self, text: impl Into<String>) -> Self {
        self.0.push(Span::Quoted(text.into()));
        self
    }

    pub fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn columns(&self) -> usize {
        self.texts().map(|text| textwrap::core::display_width(&printable(text))).sum()
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(Span::Words(text) | Span::Name(text) | Span::Quoted(text))| &**text)
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.texts().try_for_each(|text| formatter.write_str(text))
    }
}

pub fn words(words: impl Into<String>) -> Phrase {
    Phrase::default().words(words)
}

pub fn name(name: impl Into<String>) -> Phrase {
    Phrase::default().name(name)
}

/// One of a list. The verb is said once for each run of items that share it.
#[derive(Clone, Debug)]
pub struct Item {
    pub verb: &'static str,
    pub what: Phrase,
}

impl Item {
    pub fn is_name(&self) -> bool {
        matches!(self.what.0.first(), Some(Span::Name(_)))
    }
}

impl From<Phrase> for Item {
    fn from(what: Phrase) -> Self {
        Self { verb: "", what }
    }
}

/// A lead and a list, such as `app.py: added greet, wave; changed main`.
#[derive(Clone, Debug)]
pub struct Row {
    pub mark: DigestMark,
    pub lead: Phrase,
    pub items: Vec<Item>,
}

impl Row {
    pub fn new(mark: DigestMark, lead: Phrase) -> Self {
        Self { mark, lead, items: Vec::new() }
    }

    pub fn listing(self, items: impl IntoIterator<Item = impl Into<Item>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..self }
    }

    /// One line, with as many items as fit in `columns`, and the number of the others.
    pub fn fitted(&self, columns: usize) -> DigestLine {
        const ROOM_FOR_A_COUNT: usize = ", and 999 more".len();
        let (text, left) = match filled(self.lead.clone(), &self.items, columns) {
            (text, []) => return DigestLine { mark: self.mark, text },
            _ => filled(self.lead.clone(), &self.items, columns.saturating_sub(ROOM_FOR_A_COUNT)),
        };
        DigestLine { mark: self.mark, text: text.words(format!(", and {} more", left.len())) }
    }

    /// As many lines as the items need.
    pub fn in_full(&self, columns: usize) -> impl Iterator<Item = DigestLine> {
        let first = (self.mark, filled(self.lead.clone(), &self.items, columns));
        let lines = std::iter::successors(Some(first), move |(_, (_, left))| {
            (!left.is_empty())
                .then(|| (DigestMark::Continued, filled(Phrase::default(), left, columns)))
        });
        lines.map(|(mark, (text, _))| DigestLine { mark, text })
    }
}

/// Appends the items that fit, and one at least. Returns the others.
fn filled(mut text: Phrase, items: &[Item], columns: usize) -> (Phrase, &[Item]) {
    let mut used = text.columns();
    for (at, item) in items.iter().enumerate() {
        let joint = match at.checked_sub(1).map(|before| items[before].verb) {
            Some(verb) if verb == item.verb => ", ".to_owned(),
            Some(_) => format!("; {}", item.verb),
            None if used == 0 => item.verb.to_owned(),
            None => format!(": {}", item.verb),
        };
        let next = words(joint).then(item.what.clone());
        used += next.columns();
        if used > columns && at > 0 {
            return (text, &items[at..]);
        }
        text = text.then(next);
    }
    (text, &[])
}

#[derive(Clone, Debug)]
pub struct DigestLine {
    pub mark: DigestMark,
    pub text: Phrase,
}

impl fmt::Display for DigestLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let indent = if self.mark == DigestMark::Continued { "  " } else { "" };
        write!(formatter, "{indent}{}", self.text)
    }
}
