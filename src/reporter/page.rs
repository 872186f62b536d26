//! Lines for a terminal. Everything that is written to a page is made printable.

use std::fmt::Write;

use owo_colors::Style as Ink;

use super::Style;
use crate::text::printable;

pub struct Page {
    text: String,
    colour: bool,
    width: Option<usize>,
}

impl Page {
    pub fn new(style: &Style) -> Self {
        Self { text: String::new(), colour: style.colour, width: style.width }
    }

    pub fn line(&mut self, ink: Ink, text: &str) {
        self.paint(ink, text);
        self.text.push('\n');
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    pub fn heading(&mut self, ink: Ink, title: &str) {
        self.blank();
        self.line(ink.bold(), &format!("  {title}"));
        self.line(ink, &format!("  {}", "─".repeat(title.len())));
    }

    /// A painted label and plain text, wrapped between words so that paths stay whole.
    pub fn item(&mut self, ink: Ink, label: &str, text: &str) {
        self.paint(ink, label);
        let indent = label.chars().count();
        let room = self.width.map(|width| width.saturating_sub(indent));
        self.text += &wrapped(text, room).join(&format!("\n{:indent$}", ""));
        self.text.push('\n');
    }

    fn paint(&mut self, ink: Ink, text: &str) {
        let ink = if self.colour { ink } else { Ink::new() };
        write!(self.text, "{}", ink.style(printable(text))).expect("a string takes any text");
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// The printable lines of a text. With no `room` given, it is one line.
pub fn wrapped(text: &str, room: Option<usize>) -> Vec<String> {
    let text = printable(text);
    match room {
        Some(room) if text.len() > room => {
            let options = textwrap::Options::new(room)
                .break_words(false)
                .word_splitter(textwrap::WordSplitter::NoHyphenation);
            textwrap::wrap(&text, options).into_iter().map(Into::into).collect()
        }
        _ => vec![text.into_owned()],
    }
}
