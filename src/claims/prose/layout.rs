//! Markdown in, passages out: headings, paragraphs, list items and table rows as plain text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::table::Verb;
use super::vocabulary::OPEN_MARKS;

/// Text that no sentence runs out of. Code keeps its backticks, and cells are joined by `|`.
#[derive(Debug)]
pub struct Passage {
    pub text: String,
    pub role: PassageRole,
    /// A trailer, an unchecked box, or the like.
    pub is_skipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassageRole {
    Heading(usize),
    /// A bold line or a `Label:` line.
    Title,
    Paragraph,
    /// A list item or table row, at a depth from 1.
    Item(usize),
}

const MAX_LABEL_WORDS: usize = 5;

pub fn passages(markdown: &str) -> Vec<Passage> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let mut layout = PassageReader::default();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let after = &markdown[range.end..];
        let is_in_word = markdown[..range.start].ends_with(char::is_alphanumeric)
            || after.strip_prefix('.').unwrap_or(after).starts_with(char::is_alphanumeric);
        // Markdown takes indented output after "Output:" for more of that line.
        if matches!(event, Event::SoftBreak) {
            layout.end_line();
            layout.is_in_output = after.starts_with("    ")
                && layout.depth == 0
                && (layout.is_in_output || markdown[..range.start].ends_with(':'))
                && !after.trim_start().starts_with(['-', '*']);
        }
        layout.take(event, &markdown[range], is_in_word);
    }
    layout.passages
}

#[derive(Default)]
struct PassageReader {
    passages: Vec<Passage>,
    line: MarkdownLine,
    /// Whether the last passage may go on in the next line.
    continues: bool,
    heading: Option<usize>,
    depth: usize,
    bold: usize,
    /// How many quotes, code blocks and the like are open.
    hidden: usize,
    html_quotes: usize,
    is_in_output: bool,
}

#[derive(Default)]
struct MarkdownLine {
    text: String,
    has_bold: bool,
    has_plain: bool,
    is_unchecked: bool,
}

impl PassageReader {
    fn take(&mut self, event: Event, source: &str, is_in_word: bool) {
        match event {
            Event::Start(tag) if hides(tag.to_end()) => self.hidden += 1,
            Event::End(tag) if hides(tag) => self.hidden -= 1,
            _ if self.hidden > 0 => {}
            // Markdown takes a bare `__init__` for bold.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_dunder(source) => {
                self.write("__");
            }
            // And the stars of `Get*Args and Set*Args` for italics.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_in_word => {
                self.write("*")
            }
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) => self.write(&text.replace('`', "'")),
            Event::Code(code) => self.write(&format!("`{}`", code.replace('`', "'"))),
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::TaskListMarker(checked) => self.line.is_unchecked = !checked,
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag) {
        match tag {
            Tag::Heading { level, .. } => {
                self.end_block();
                self.heading = Some(*level as usize);
            }
            Tag::Item | Tag::TableRow => {
                self.end_block();
                self.depth += 1;
            }
            Tag::TableCell if !self.line.text.is_empty() => self.write(" | "),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) => self.end_block(),
            TagEnd::Item | TagEnd::TableRow => {
                self.end_block();
                self.depth -= 1;
            }
            _ => {}
        }
    }

    fn html(&mut self, html: &str) {
        self.html_quotes += html.matches("<blockquote").count();
        let closed = html.matches("</blockquote").count();
        self.html_quotes = self.html_quotes.saturating_sub(closed);
        match html {
            "<code>" | "</code>" => self.write("`"),
            "<br>" | "<br/>" | "<br />" => self.write("; "),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.html_quotes > 0 || self.is_in_output {
            return;
        }
        if text.contains(char::is_alphabetic) {
            self.line.has_bold |= self.bold > 0;
            self.line.has_plain |= self.bold == 0;
        }
        self.line.text.push_str(text);
    }

    fn end_block(&mut self) {
        self.end_line();
        self.continues = false;
        self.is_in_output = false;
        self.heading = None;
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        let whole = line.text.trim();
        let text = without_marker(whole);
        let is_marked = text.len() < whole.len();
        let starts_item = is_marked || (self.depth > 0 && !self.continues);
        if text.is_empty() {
            return;
        }
        let is_trailer = !starts_item && !line.has_bold && is_trailer(text);
        let is_label = label_of(text).is_some_and(|label| label.len() + 1 == text.len());
        let is_title = !line.has_plain && line.has_bold || is_label;
        let starts_afresh = is_marked || is_title || starts_sentence(text);
        match self.passages.last_mut() {
            Some(last) if self.continues && !starts_afresh => last.text.extend([" ", text]),
            _ => self.passages.push(Passage {
                text: text.to_owned(),
                role: self.role(starts_item, is_marked, is_title),
                is_skipped: is_trailer
                    || line.is_unchecked
                    || whole.starts_with("[ ]")
                    || whole.contains(OPEN_MARKS),
            }),
        }
        self.continues = !is_title;
    }

    fn role(&self, starts_item: bool, is_marked: bool, is_title: bool) -> PassageRole {
        match self.heading {
            Some(level) => PassageRole::Heading(level),
            None if is_title && (self.depth == 0 || !starts_item) => PassageRole::Title,
            None if is_marked => PassageRole::Item(self.depth + 1),
            None if self.depth > 0 => PassageRole::Item(self.depth + usize::from(!starts_item)),
            None => PassageRole::Paragraph,
        }
    }
}

fn hides(tag: TagEnd) -> bool {
    use TagEnd::{BlockQuote, CodeBlock, Image, Strikethrough, TableHead};
    matches!(tag, BlockQuote(_) | CodeBlock | Image | Strikethrough | TableHead)
}

fn is_dunder(source: &str) -> bool {
    source.starts_with("__") && source.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
}

/// Drops a bullet, number or tick that Markdown does not take for one.
fn without_marker(line: &str) -> &str {
    let is_symbol = |c: char| !c.is_ascii() && !c.is_alphanumeric() && !"“‘—–→".contains(c);
    let line = line.trim_start_matches(is_symbol).trim_start();
    let Some((first, rest)) = line.split_once(' ') else {
        return line;
    };
    let number = first.strip_suffix(['.', ')']).unwrap_or_default();
    if matches!(first, "-" | "*" | "+" | "[x]") || number.parse::<u8>().is_ok() {
        rest.trim_start()
    } else {
        line
    }
}

/// The few capitalised words before a colon that a line begins with.
fn label_of(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let is_label = label.starts_with(char::is_uppercase)
        && label.split(' ').count() <= MAX_LABEL_WORDS
        && !label.contains(". ")
        && (rest.is_empty() || rest.starts_with(' '));
    is_label.then_some(label)
}

fn is_trailer(line: &str) -> bool {
    let is_key = |key: &str| key.contains('-') && !key.contains([' ', '.', '`']);
    label_of(line).is_some_and(|label| is_key(label) && label.len() + 1 < line.len())
}

/// A wrapped line does not begin with a label, or with a verb in capitals.
fn starts_sentence(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    let is_verb =
        first.starts_with(char::is_uppercase) && Verb::of(&first.to_lowercase()).is_some();
    is_verb || label_of(line).is_some_and(|label| label.split(' ').count() <= 2)
}
