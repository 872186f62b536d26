//! Vue and Svelte: scripts that JavaScript or TypeScript reads, and markup that counts as a whole.

mod tokens;

use std::ops::Range;

use memchr::memmem;

use self::tokens::{Edge, MarkupTokens};
use super::javascript::JAVASCRIPT;
use super::typescript::{TSX, TYPESCRIPT};
use crate::scanner::embedded::Extracted;
use crate::scanner::language::Language;
use crate::scanner::layout::source::plain_text;
use crate::scanner::limits::Unreadable;

pub static VUE: Language = Language {
    name: "Vue",
    extensions: &["vue"],
    extract: Some(|bytes| extract(bytes, Framework::Vue)),
    ..JAVASCRIPT
};

pub static SVELTE: Language = Language {
    name: "Svelte",
    extensions: &["svelte"],
    extract: Some(|bytes| extract(bytes, Framework::Svelte)),
    ..JAVASCRIPT
};

const VOID_ELEMENTS: &[&[u8]] =
    &[b"br", b"col", b"hr", b"img", b"input", b"link", b"meta", b"source"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Framework {
    Vue,
    Svelte,
}

fn extract(bytes: &[u8], framework: Framework) -> Result<Extracted, Unreadable> {
    let text = &*plain_text(bytes)?;
    let tokens = MarkupTokens::new(text, framework);
    let file = Extracted::new(&JAVASCRIPT);
    let mut reader = Reader { text, at: 0, framework, depth: 0, has_script: false, tokens, file };
    while reader.at < text.len() {
        reader.step();
    }
    Ok(Extracted { markup: reader.tokens.list, ..reader.file })
}

struct Reader<'t> {
    text: &'t [u8],
    at: usize,
    framework: Framework,
    /// How many open elements would keep a script from being the component's own.
    depth: usize,
    has_script: bool,
    tokens: MarkupTokens<'t>,
    file: Extracted,
}

/// What a tag says of its content.
#[derive(Default)]
struct Attributes<'t> {
    lang: &'t [u8],
    /// `type="application/ld+json"` makes a script data.
    is_data: bool,
    closes_itself: bool,
}

impl<'t> Reader<'t> {
    fn step(&mut self) {
        let start = self.at;
        match &self.text[start..] {
            [b'<', b'!', b'-', b'-', ..] => self.comment(),
            [b'<', b'/', first, ..] | [b'<', first, ..] if first.is_ascii_alphabetic() => {
                self.tag()
            }
            [b'{', next, ..] if *next == b'{' || self.framework == Framework::Svelte => {
                // `{#if}`, `{:else}` and `{/if}` stand around content as tags do.
                let edge =
                    |marks: &[u8]| if marks.contains(next) { Edge::Inner } else { Edge::Text };
                self.tokens.begin(edge(b":/"), start);
                self.expression();
                self.tokens.end(edge(b"#:"));
            }
            [byte, ..] if byte.is_ascii_whitespace() => {
                self.at += 1;
                self.tokens.space(*byte);
            }
            _ => {
                self.at += 1;
                self.pass(|byte| !byte.is_ascii_whitespace() && !b"<{".contains(&byte));
                self.tokens.begin(Edge::Text, start);
                self.tokens.text(start..self.at);
                self.tokens.end(Edge::Text);
            }
        }
    }

    /// One that may silence a check, as `<!-- svelte-ignore -->` does, becomes a comment of the code.
    fn comment(&mut self) {
        let (start, end) = (self.at, self.find(b"-->"));
        let content = self.text.get(start + b"<!--".len()..end).unwrap_or_default().trim_ascii();
        let first_line = content.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let first_word = first_line.split(|&byte| byte == b' ').next().unwrap_or_default();
        let silences = |word: &&str| memmem::find(first_word, word.as_bytes()).is_some();
        if ["-ignore", "-disable", "-expect-error"].iter().any(silences) {
            self.file.append(self.tokens.line(start), &[b"// ", first_line].concat());
        }
        self.at = (end + b"-->".len()).min(self.text.len());
    }

    fn find(&self, needle: &[u8]) -> usize {
        memmem::find(&self.text[self.at..], needle)
            .map_or(self.text.len(), |length| self.at + length)
    }

    fn pass(&mut self, belongs: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = &self.text[self.at..];
        let run = &rest[..rest.iter().take_while(|&&byte| belongs(byte)).count()];
        self.at += run.len();
        run
    }

    fn tag(&mut self) {
        let (start, closes) = (self.at, self.text[self.at + 1] == b'/');
        self.at += 1 + usize::from(closes);
        let name = self.pass(|byte| !byte.is_ascii_whitespace() && !b"/>".contains(&byte));
        let is_unseen = matches!(name, b"script" | b"style");
        self.tokens.begin(if closes || is_unseen { Edge::Inner } else { Edge::Outer }, start);
        self.tokens.name(start..self.at);
        let attributes = self.attributes();
        let opens = !(closes || attributes.closes_itself || VOID_ELEMENTS.contains(&name));
        // `<hr>` is `<hr />`.
        self.tokens.mark(if opens { b">" } else { b"/>" }, self.at);
        self.tokens.end(if opens || is_unseen { Edge::Inner } else { Edge::Outer });
        if opens {
            self.content(name, &attributes);
        }
        if name == if self.framework == Framework::Vue { &b"template"[..] } else { b"svelte:head" }
        {
            self.depth = (self.depth + usize::from(opens)).saturating_sub(usize::from(closes));
        }
    }

    fn attributes(&mut self) -> Attributes<'t> {
        let (mut attributes, mut name) = (Attributes::default(), &[][..]);
        loop {
            self.pass(|byte| byte.is_ascii_whitespace());
            let start = self.at;
            match &self.text[start..] {
                [] => return attributes,
                rest @ ([b'>', ..] | [b'/', b'>', ..]) => {
                    attributes.closes_itself = rest[0] == b'/';
                    self.at += 1 + usize::from(attributes.closes_itself);
                    return attributes;
                }
                [b'{', ..] => self.expression(),
                [b'=', ..] => {
                    self.at += 1;
                    self.tokens.name(start..self.at);
                    let value = self.value(name);
                    attributes.is_data |=
                        name == b"type" && !(value == b"module" || value.ends_with(b"script"));
                    if name == b"lang" {
                        attributes.lang = value;
                    }
                }
                _ => {
                    self.at += 1;
                    self.pass(|byte| !byte.is_ascii_whitespace() && !b"=/>".contains(&byte));
                    name = &self.text[start..self.at];
                    self.attribute_name(start);
                }
            }
        }
    }

    /// In Svelte, `items={items}` is `{items}`, and `bind:open={open}` is `bind:open`.
    fn attribute_name(&mut self, start: usize) {
        let name = &self.text[start..self.at];
        let last = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
        let value =
            self.text[self.at..].strip_prefix(b"={").and_then(|rest| rest.strip_prefix(last));
        let repeats =
            self.framework == Framework::Svelte && value.is_some_and(|rest| rest.starts_with(b"}"));
        if repeats && last == name {
            self.at += 1;
            return;
        }
        self.tokens.name(start..self.at);
        if repeats && (name.starts_with(b"bind:") || name.starts_with(b"class:")) {
            self.at += last.len() + b"={}".len();
        }
    }

    /// In Svelte, a quoted value may hold expressions.
    fn text_with_expressions(&mut self, Range { mut start, end }: Range<usize>) {
        while let Some(length) = memchr::memchr(b'{', &self.text[start..end]) {
            let code = start + length
                ..(closing(&self.text[..end], start + length + 1, b'}', true) + 1).min(end);
            self.tokens.text(start..code.start);
            start = code.end;
            self.tokens.code(code);
        }
        self.tokens.text(start..end);
    }

    fn value(&mut self, name: &[u8]) -> &'t [u8] {
        self.pass(|byte| byte.is_ascii_whitespace());
        let value = match self.text.get(self.at) {
            None | Some(b'{') => return &[],
            Some(&quote @ (b'"' | b'\'')) => {
                let start = self.at + 1;
                let end = closing(self.text, start, quote, self.framework == Framework::Svelte);
                self.at = (end + 1).min(self.text.len());
                start..end
            }
            Some(_) => {
                let start = self.at;
                start..start + self.pass(|byte| !byte.is_ascii_whitespace() && byte != b'>').len()
            }
        };
        match name {
            _ if self.framework == Framework::Svelte => self.text_with_expressions(value.clone()),
            [b':' | b'@' | b'#', ..] | [b'v', b'-', ..] => self.tokens.code(value.clone()),
            _ => self.tokens.text(value.clone()),
        }
        &self.text[value]
    }

    fn expression(&mut self) {
        let end = (closing(self.text, self.at + 1, b'}', true) + 1).min(self.text.len());
        self.tokens.code(self.at..end);
        self.at = end;
    }

    /// Reads the content of an element that holds no markup, or whose white space is printed.
    fn content(&mut self, name: &[u8], attributes: &Attributes) {
        let is_block = self.framework == Framework::Vue && self.depth == 0;
        let is_markup = name == b"template" && matches!(attributes.lang, b"" | b"html");
        if !(matches!(name, b"script" | b"style" | b"pre" | b"textarea") || is_block && !is_markup)
        {
            return;
        }
        let content = self.at..self.find(&[b"</", name].concat());
        self.at = content.end;
        let is_own = self.depth == 0 && !attributes.is_data;
        let language = match (name, attributes.lang) {
            (b"script", b"" | b"js" | b"jsx") if is_own => self.file.language,
            (b"script", b"ts" | b"typescript") if is_own => &TYPESCRIPT,
            (b"script", b"tsx") if is_own => &TSX,
            (b"style", b"" | b"css" | b"postcss" | b"scss" | b"less") => {
                return self.tokens.styles(content);
            }
            _ => return self.tokens.text(content),
        };
        let is_later = self.has_script;
        self.has_script |= !content.is_empty();
        if is_later {
            // A statement of our own, so that none can cross from one script to the other unseen.
            self.file.append(0, b";0;");
        }
        let line = self.file.append(self.tokens.line(content.start), &self.text[content]);
        self.file.later_scripts.extend(is_later.then_some(line));
        self.file.language = language;
    }
}

/// The offset of `close`, past any braces in between and the strings in them.
fn closing(text: &[u8], mut at: usize, close: u8, has_code: bool) -> usize {
    let mut depth = usize::from(close == b'}');
    while let Some(&byte) = text.get(at) {
        match byte {
            _ if byte == close && depth == usize::from(close == b'}') => return at,
            b'{' if has_code => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'"' | b'\'' | b'`' if depth > 0 => at = string_end(text, at).unwrap_or(at),
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// A quote that its line does not close opens no string: think of an apostrophe in a comment.
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match *text.get(at)? {
            b'\\' => at += 2,
            byte if byte == text[start] => return Some(at),
            b'\n' if text[start] != b'`' => return None,
            _ => at += 1,
        }
    }
}
