//! Flow's types, shown to the TSX grammar as types that it knows.
//!
//! ```text
//! function size<+T: Box>(of: ?(string) => T): {+width: number} {
//! function size         (of:              _): [              ] {
//! ```
//!
//! Hidden text still counts, token by token.

use std::ops::Range;

use memchr::memmem;

use crate::scanner::layout::lexer::{Kind, is_word_byte, lex};
use crate::scanner::layout::source::{Mend, Source};

/// How far into a file its pragma may stand.
const MAX_HEADER_BYTES: usize = 4096;

pub fn is_flow(text: &[u8]) -> bool {
    let header = &text[..text.len().min(MAX_HEADER_BYTES)];
    let has_pragma = [&b"@flow"[..], b"@noflow"].into_iter().any(|pragma| {
        let ends_word = |at: usize| matches!(text.get(at + pragma.len()), Some(..=b' ' | b'*'));
        memmem::find_iter(header, pragma).any(ends_word)
    });
    let declares_type = |at: usize| {
        let line = text[..at].strip_suffix(b"import").or(text[..at].strip_suffix(b"export"));
        matches!(line, Some([] | [.., b'\n']))
    };
    has_pragma || memmem::find_iter(text, b" type ").any(declares_type) || has_annotation(text)
}

/// Babel strips types from any file, with or without a pragma. Only the text that looks like one
/// costs a look at the tokens, since comments and templates hold such text too.
fn has_annotation(text: &[u8]) -> bool {
    let colons = memchr::memchr_iter(b':', text).filter(|&colon| starts_type(text, colon));
    let aliases = memmem::find_iter(text, b"\ntype ").map(|at| at + 1);
    let is_alias = |&at: &usize| text.get(at + "type ".len()).is_some_and(u8::is_ascii_uppercase);
    let mut likely = colons.chain(aliases.filter(is_alias)).peekable();
    likely.peek().is_some() && {
        let tokens = lex(super::lexicon, text, 0..text.len());
        likely.any(|at| tokens.binary_search_by_key(&at, |token| token.start()).is_ok())
    }
}

/// The colon of `f(size: `, `(size?: `, `const size: ` or `f(): Size {`, on a line of code.
fn starts_type(text: &[u8], colon: usize) -> bool {
    const LONGEST_LINE: usize = 160;
    if text.get(colon + 1) != Some(&b' ') {
        return false;
    }
    let before = &text[colon.saturating_sub(LONGEST_LINE)..colon];
    let before = before.strip_suffix(b"?").unwrap_or(before);
    let name = before.iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
    let lead = &before[..before.len() - name];
    let is_result = name == 0 && lead.ends_with(b")");
    let declares = [&b"("[..], b"const ", b"let ", b"var "].iter().any(|it| lead.ends_with(it));
    if !(is_result || name > 0 && declares) {
        return false;
    }
    let line = lead.rsplit(|&byte| byte == b'\n').next().unwrap_or(lead).trim_ascii_start();
    let rest = text[colon + 1..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let rest = rest.trim_ascii();
    // Labels, branches and the text of JSX have colons too.
    let is_code = match is_result {
        true => rest.len() > 1 && rest.ends_with(b"{") && !line.starts_with(b"case"),
        false => rest.iter().any(|byte| b"{;=".contains(byte)) || rest.ends_with(b","),
    };
    is_code && !line.iter().any(|byte| b"?/*'\"`".contains(byte))
}

pub fn repair(source: &Source) -> Vec<Mend> {
    let mut eraser =
        TypeEraser { source, mends: Vec::new(), inner: Bracket::default(), outer: Vec::new() };
    let mut index = 0;
    while source.is_balanced() && index < source.tokens.len() {
        index = eraser.step(index);
    }
    eraser.mends
}

/// What the tokens so far say of a `:` that stands right in a pair of brackets.
#[derive(Clone, Copy, Default)]
struct Bracket {
    /// Parameters, a cast or the members of a class, where a `:` starts a type.
    holds_annotations: bool,
    /// How many `?` and `case` still wait for their `:`.
    open_branches: usize,
    awaits_class_body: bool,
}

/// Works in token indices. A method that reads something returns the index after it.
struct TypeEraser<'s> {
    source: &'s Source<'s>,
    mends: Vec<Mend>,
    inner: Bracket,
    outer: Vec<Bracket>,
}

impl TypeEraser<'_> {
    fn step(&mut self, index: usize) -> usize {
        let source = self.source;
        let (before, next) = (source.token_before(index), source.token(index + 1));
        let names_next = source.tokens.get(index + 1).is_some_and(|it| it.kind == Kind::Word);
        match source.token(index) {
            opener @ (b"(" | b"[" | b"{") => {
                let is_class = opener == b"{" && std::mem::take(&mut self.inner.awaits_class_body);
                let holds_annotations = is_class || opener == b"(";
                let inner = Bracket { holds_annotations, ..Bracket::default() };
                self.outer.push(std::mem::replace(&mut self.inner, inner));
            }
            b")" | b"]" | b"}" => self.inner = self.outer.pop().unwrap_or_default(),
            _ if before == b"." && source.token(index.wrapping_sub(2)) != b"." => {}
            b"class" | b"interface" if names_next || next == b"{" => {
                self.inner.awaits_class_body = true
            }
            b"case" if next != b":" => self.inner.open_branches += 1,
            b"?" if before != b"?" && !matches!(next, b"?" | b"." | b":" | b"," | b")" | b"<") => {
                self.inner.open_branches += 1;
            }
            b"?" if next == b"<" && !source.touches_previous(index + 1) => {
                self.inner.open_branches += 1
            }
            b":" if self.inner.open_branches > 0 && before != b"?" => self.inner.open_branches -= 1,
            b":" if self.inner.holds_annotations
                || before == b")"
                || self.follows_variable(index) =>
            {
                return self.erase_type(index + 1, before == b")");
            }
            b"+" | b"-" if self.inner.holds_annotations && self.is_variance(index) => {
                return self.hide(index..index + 1);
            }
            b"opaque" if next == b"type" => return self.hide(index..index + 1),
            b"declare" if next == b"export" => return self.hide(index..index + 1),
            b"typeof" if matches!(before, b"{" | b",") && self.is_imported(index) => {
                return self.hide(index..index + 1);
            }
            b"type" if names_next => return self.erase_alias(index + 2).unwrap_or(index + 1),
            b"as" if !matches!(before, b"*") && !self.is_imported(index) => {
                return self.erase_type(index + 1, false);
            }
            b"<" => {
                let in_class_header = self.inner.awaits_class_body;
                let end = self.angles_end(index).filter(|&end| {
                    in_class_header
                        || (source.token(end) == b"(" && self.opens_generics(index, end))
                });
                return end.map_or(index + 1, |end| self.hide(index..end));
            }
            _ => {}
        }
        index + 1
    }

    fn follows_variable(&self, colon: usize) -> bool {
        let pattern = self.source.partner(colon.saturating_sub(1));
        matches!(self.source.token_before(pattern), b"const" | b"let" | b"var")
    }

    /// The `+` of the field `+size: number`.
    fn is_variance(&self, index: usize) -> bool {
        matches!(self.source.token_before(index), b"{" | b"}" | b";" | b"static" | b"declare")
    }

    /// Whether it stands in `{ typeof A, b as c }`, and starts no type or expression.
    fn is_imported(&self, index: usize) -> bool {
        let list =
            self.source.outermost(index).take(256).find(|&it| {
                self.source.tokens.get(it).is_none_or(|token| token.kind == Kind::Close)
            });
        list.is_some_and(|closer| {
            matches!(self.source.token_before(self.source.partner(closer)), b"import" | b"export")
                || self.source.token(closer + 1) == b"from"
        })
    }

    /// `f<T>(x)` or `<T>(x) =>`, as opposed to `a < b > (c)` and `<b>(text)</b>`.
    fn opens_generics(&self, index: usize, arguments: usize) -> bool {
        let after = self.source.partner(arguments) + 1;
        let follows_name =
            self.source.touches_previous(index) && self.source.tokens[index - 1].kind == Kind::Word;
        follows_name || self.source.token(after) == b":" || self.source.reads(after, &["=", ">"])
    }

    fn angles_end(&self, index: usize) -> Option<usize> {
        let is_opener = self.source.token(index) == b"<" && self.source.token(index + 1) != b"/";
        is_opener.then(|| self.source.closing_angle(index))?.map(|last| last + 1)
    }

    /// What follows the name in `type A<T>: Bound = B`.
    fn erase_alias(&mut self, after_name: usize) -> Option<usize> {
        let source = self.source;
        let is_sign = |&at: &usize| matches!(source.token(at), b"=" | b";" | b"");
        let bound = self.angles_end(after_name).unwrap_or(after_name);
        let sign = match source.token(bound) {
            b"=" => bound,
            b":" => source.outermost(bound).take(64).find(is_sign)?,
            _ => return None,
        };
        self.hide(after_name..sign);
        Some(self.erase_type(sign + 1, false))
    }

    /// After a result, `=>` starts the body of the function.
    fn erase_type(&mut self, mut at: usize, is_result: bool) -> usize {
        let source = self.source;
        loop {
            while matches!(
                source.token(at),
                b"?" | b"|" | b"&" | b"-" | b"typeof" | b"keyof" | b"readonly" | b"interface"
            ) {
                at = self.hide(at..at + 1);
            }
            at = self.angles_end(at).map_or(at, |end| self.hide(at..end));
            let Some(first) = source.tokens.get(at) else {
                return at;
            };
            let start = at;
            // In the result `((a: A) => B) => {`, the outer parentheses only group.
            let opens_parameters = source.token(at) == b"(" && source.token(at + 1) != b"(";
            at = match first.kind {
                Kind::Open => source.partner(at) + 1,
                Kind::Word | Kind::Text => at + 1,
                _ if source.token(at) == b"*" => at + 1,
                _ => return at,
            };
            let is_function = source.reads(at, &["=", ">"]) && (opens_parameters || !is_result);
            if is_function {
                // The result alone stands for the function.
                at = self.hide(start..at + 2);
                continue;
            }
            self.show_plainly(start..at);
            at = self.hide_suffixes(at);
            match source.token(at) {
                b"|" | b"&" if source.token(at + 1) != source.token(at) => at += 1,
                b"is" => at += 1,
                b"=" if !is_result && source.reads(at, &["=", ">"]) => {
                    self.mends.push(Mend::Replace(source.tokens[at].start(), b'|'));
                    at = self.hide(at + 1..at + 2);
                }
                _ => return at,
            }
        }
    }

    /// The parser sees an empty tuple for a type in brackets, and a plain name for any word.
    fn show_plainly(&mut self, tokens: Range<usize>) {
        let bytes = self.source.span(tokens.clone());
        if tokens.len() > 1 {
            self.hide(tokens.start + 1..tokens.end - 1);
            self.mends
                .extend([Mend::Replace(bytes.start, b'['), Mend::Replace(bytes.end - 1, b']')]);
        } else if self.source.tokens[tokens.start].kind != Kind::Text {
            self.mends.push(Mend::Fill(bytes, b'_'));
        }
    }

    /// `.Node`, `<T>`, `[]`, `?.['key']` and `%checks`.
    fn hide_suffixes(&mut self, start: usize) -> usize {
        let source = self.source;
        let after_suffix = |&at: &usize| match source.token(at) {
            b"[" if source.tokens[at].line_break().is_none() => Some(source.partner(at) + 1),
            b"?" if source.reads(at, &["?", ".", "["]) => Some(at + 2),
            b"." | b"%" if source.tokens[at + 1].kind == Kind::Word => Some(at + 2),
            _ => self.angles_end(at),
        };
        self.hide(start..std::iter::successors(Some(start), after_suffix).last().unwrap_or(start))
    }

    /// Formatters add and drop the last comma of a list, and the first bar of a union.
    fn hide(&mut self, tokens: Range<usize>) -> usize {
        let source = self.source;
        if !tokens.is_empty() {
            self.mends.push(source.hide(tokens.clone()));
        }
        let is_formatting = |&at: &usize| match source.token(at) {
            b"," | b";" => matches!(source.token(at + 1), b")" | b"]" | b"}" | b">" | b"|"),
            b"|" => matches!(source.token_before(at), b"=" | b":" | b"<" | b"(" | b","),
            _ => false,
        };
        let dropped = tokens.clone().filter(is_formatting);
        self.mends.extend(dropped.map(|at| Mend::Drop(source.tokens[at].start())));
        tokens.end
    }
}
