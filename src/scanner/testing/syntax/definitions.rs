//! Functions and classes, their marks, and the patterns that bind names.

use std::ops::Range;
use std::sync::Arc;

use super::expr::{Expr, ExprKind, ExprRef};
use super::parser::TestParser;
use super::tokens::TokenSort;
use crate::scanner::testing::table::{BlockStyle, Meaning, SyntaxTrait};

/// The most tokens, brackets aside, from the start of a definition to its body.
const MAX_HEAD_TOKENS: usize = 96;

impl<'a> TestParser<'a> {
    /// Decorators, attributes and annotations, each as a name or a call.
    pub fn marks(&mut self) -> Vec<ExprRef<'a>> {
        let mut marks = self.comment_marks();
        loop {
            let opener = match (self.text(self.at), self.text(self.at + 1)) {
                ("#", "[") => self.at + 1,
                ("[", _) if self.has(SyntaxTrait::BracketMarks) => self.at,
                // Kotlin's `@[Test Ignore("why")]`
                ("@", "[") => {
                    let mut group = self.part(self.inside(self.at + 1));
                    while !group.is_done() {
                        marks.push(group.annotation(group.at));
                    }
                    self.at = self.after(self.at + 1);
                    continue;
                }
                ("@", _) if self.tokens.table.blocks != BlockStyle::Keywords => {
                    marks.push(self.annotation(self.at + 1));
                    continue;
                }
                _ => return marks,
            };
            marks.extend(self.part(self.inside(opener)).items());
            self.at = self.after(opener);
        }
    }

    /// The marks of a whole file or module: `#![cfg(unix)]`, or `//go:build unix` at the top.
    pub fn scope_marks(&mut self) -> Option<ExprRef<'a>> {
        let marks = if self.text(self.at) == "#" && self.text(self.at + 1) == "!" {
            let opener = self.at + 2;
            self.at = self.after(opener);
            self.part(self.inside(opener)).items()
        } else if self.at == 0 && self.means(0, Meaning::Import) {
            self.comment_marks()
        } else {
            return None;
        };
        self.at = if self.at == 0 { self.statement_end() } else { self.at };
        Some(Expr::of(ExprKind::Marks, marks))
    }

    fn annotation(&mut self, name: usize) -> ExprRef<'a> {
        let mut end = name + 1;
        while matches!(self.text(end), "." | ":") && self.touches_previous(end) {
            end += 2;
        }
        if self.opens(end, b'(') && !self.starts_line(end) {
            end = self.after(end);
        }
        let range = name..end.min(self.end);
        self.at = range.end;
        self.part(range).sequence()
    }

    /// `@dataProvider sums` in the comment before a function.
    fn comment_marks(&self) -> Vec<ExprRef<'a>> {
        let openers = self.tokens.table.comment_marks.iter().filter(|_| !self.is_done());
        let texts = openers.flat_map(|it| self.tokens.gap_before(self.at).split(it).skip(1));
        let marks = texts.filter_map(|rest| {
            let (word, argument) =
                rest.lines().next()?.split_once(' ').unwrap_or((rest.lines().next()?, ""));
            let meanings = self.tokens.table.meanings(word);
            let name = Arc::new(Expr::new(ExprKind::Name, word, Vec::new()).meaning(meanings));
            let argument = argument.trim_end_matches(['*', '/', ' ']).trim();
            let argument = Arc::new(Expr::new(ExprKind::Name, argument, Vec::new()));
            Some(Expr::of(ExprKind::Call, vec![name, argument]))
        });
        marks.collect()
    }

    pub fn definition(&mut self, marks: &mut Vec<ExprRef<'a>>) -> Option<ExprRef<'a>> {
        let mut first = self.at;
        while self.means(first, Meaning::Modifier) && self.text(first + 1) != "::" {
            if self.meanings(first).has_any(&[Meaning::Private, Meaning::Async]) {
                marks.push(self.named(ExprKind::Name, first, Vec::new()));
            }
            // `pub(crate)` and `extern "C"`.
            let has_detail = self.kind(first + 1) == Some(TokenSort::Text)
                || self.opens(first + 1, b'(') && self.touches_previous(first + 1);
            first = self.after(first + usize::from(has_detail));
        }
        let meanings = self.meanings(first);
        if meanings.has(Meaning::Function) && self.text(first + 1) == "!" {
            self.macro_rules(first + 2, marks)
        } else if meanings.has(Meaning::Function) {
            self.function(first, marks)
        } else if meanings.has(Meaning::Class) && !self.opens(first + 1, b'(') {
            let inner = (self.at..=first).find(|&at| self.means(at, Meaning::InnerSuite));
            marks.extend(inner.map(|at| self.named(ExprKind::Name, at, Vec::new())));
            self.class(first, marks)
        } else if self.has(SyntaxTrait::BareMethods) && !self.starts_compound(first) {
            self.method(first, marks)
        } else {
            None
        }
    }

    fn function(&mut self, keyword: usize, marks: &mut Vec<ExprRef<'a>>) -> Option<ExprRef<'a>> {
        let mut name = keyword + 1;
        // Go's receiver, Kotlin's type parameters and the star of a generator come first.
        if self.opens(name, b'(') && self.opens(self.after(name) + 1, b'(') {
            name = self.after(name);
        }
        name = self.after_type_arguments(name).unwrap_or(name);
        name += usize::from(matches!(self.text(name), "*" | "&"));
        while let next = self.after_type_arguments(name + 1).unwrap_or(name + 1)
            && self.text(next) == "."
        {
            name = next + 1;
        }
        if !self.is_word(name) || self.means(name, Meaning::Function) {
            return None;
        }
        let mut opener = self.after_type_arguments(name + 1).unwrap_or(name + 1);
        if self.opens(opener, b'[') {
            opener = self.after(opener);
        }
        let has_parameters = self.opens(opener, b'(');
        let parameters = if has_parameters { self.inside(opener) } else { 0..0 };
        let body = self.function_body(if has_parameters { self.after(opener) } else { opener })?;
        Some(self.named(self.function_form(parameters, body), name, std::mem::take(marks)))
    }

    /// A macro with one rule that repeats nothing is a function. Any other is only its words.
    fn macro_rules(&mut self, name: usize, marks: &mut Vec<ExprRef<'a>>) -> Option<ExprRef<'a>> {
        let rules = Some(name + 1).filter(|&at| self.opens_block(at)).map(|at| self.inside(at))?;
        self.at = rules.end + 1;
        let parts = Vec::from_iter(self.outermost(rules.clone()).take(5));
        let repeats = rules.clone().any(|at| self.text(at) == "$");
        let function = match parts[..] {
            [pattern, _, body] | [pattern, _, body, _] if !repeats => self.rule(pattern, body),
            _ => None,
        };
        Some(match function {
            Some(function) => self.named(function, name, std::mem::take(marks)),
            None => {
                self.named(ExprKind::Macro, name, vec![Expr::leaf(self.function_form(0..0, rules))])
            }
        })
    }

    /// A rule that declares a test is that test's body, and takes what follows its name.
    fn rule(&self, pattern: usize, body: usize) -> Option<ExprKind<'a>> {
        let (pattern, body) = (self.inside(pattern), self.inside(body));
        if !body.clone().any(|at| self.means(at, Meaning::TestMark)) {
            return Some(self.function_form(pattern, body));
        }
        let block = self.part(body).block();
        let [test] = &block.parts[..] else { return None };
        let rest =
            self.find(pattern.clone(), ",").filter(|_| test.text == self.text(pattern.start))?;
        let body = test.routine().filter(|_| test.parts.len() == 1)?.body_tokens.clone();
        Some(self.function_form(rest + 1..pattern.end, body))
    }

    /// `void run() throws Failure {`
    fn method(&mut self, first: usize, marks: &mut Vec<ExprRef<'a>>) -> Option<ExprRef<'a>> {
        let is_in_head = |&at: &usize| {
            self.opens(at, b'(')
                || self.opens(at, b'[')
                || self.is_word(at) && (at == first || !self.is_line_end(at))
                || matches!(self.text(at), "<" | ">" | "," | "::" | "*" | "&" | "?" | "." | "~")
        };
        let head = self.outermost(first..self.end).take(MAX_HEAD_TOKENS);
        let opener = head.take_while(is_in_head).find(|&at| self.opens(at, b'('))?;
        let name = opener.checked_sub(1).filter(|&name| name >= first && self.is_word(name))?;
        let has_type = name > first && self.text(name - 1) != ".";
        let opens_test = self.meanings(name).has_any(&[Meaning::TestBlock, Meaning::SuiteBlock]);
        // A macro such as `LIB_END_NAMESPACE` may stand before `TEST(...)`.
        if opens_test && name > first && self.starts_line(name) {
            self.at = name;
            return None;
        }
        if !has_type && (opens_test || name > first || !self.is_among_members) {
            return None;
        }
        if self.meanings(first).has_any(&[Meaning::Return, Meaning::Throw, Meaning::Command]) {
            return None;
        }
        let body = self.function_body(self.after(opener))?;
        Some(self.named(self.function_form(self.inside(opener), body), name, std::mem::take(marks)))
    }

    fn is_line_end(&self, index: usize) -> bool {
        self.has(SyntaxTrait::EndsAtLine) && self.starts_line(index)
    }

    /// The body after a function's parameters and the type of its result. It stops past the body.
    pub fn function_body(&mut self, start: usize) -> Option<Range<usize>> {
        for index in self.outermost(start..self.end).take(MAX_HEAD_TOKENS) {
            // `func any() interface{} {` and `f(): { a: number } {`.
            let next = self.after(index);
            let is_type = !self.starts_line(next) && matches!(self.text(next), "{" | ">" | "|");
            match self.text(index) {
                _ if self.opens_block(index) && self.starts_bare_handler(next) => {
                    self.at = self.after(self.block_after(next)?);
                    return Some(index..self.at);
                }
                _ if self.opens_block(index) && !is_type => {
                    self.at = next;
                    return Some(self.inside(index));
                }
                "=" | "=>" if self.has(SyntaxTrait::LambdaBraces) || self.is_among_members => {
                    self.at = index + 1;
                    self.at = self.statement_end();
                    return Some(index + 1..self.at);
                }
                ";" => return None,
                "." if index == start => return None,
                _ if self.is_line_end(index) || self.declares(index) => return None,
                _ => {}
            }
        }
        None
    }

    fn class(&mut self, keyword: usize, marks: &mut Vec<ExprRef<'a>>) -> Option<ExprRef<'a>> {
        let name = self.after_type_arguments(keyword + 1).unwrap_or(keyword + 1);
        if !self.is_word(name) && !self.opens_block(name) {
            return None;
        }
        let is_end = |&at: &usize| {
            self.opens_block(at)
                || matches!(self.text(at), ";" | "=")
                || self.is_line_end(at)
                    && self.meanings(at).has_any(&[
                        Meaning::Class,
                        Meaning::Function,
                        Meaning::Modifier,
                    ])
                || self.text(at) == "@"
                // `class Fake : Command()` has no body, and `check { ... }` on the next line is none.
                || self.is_line_end(at)
                    && self.text(at - 1) == ")"
                    && self.is_word(at)
                    && !self.is_word(at + 1)
        };
        let end =
            self.outermost(name..self.end).take(MAX_HEAD_TOKENS).find(is_end).unwrap_or(self.end);
        if self.text(end) == "=" {
            return None;
        }
        let header = self.part((name + 1).min(end)..end).values();
        let members = if self.opens_block(end) { self.inside(end) } else { 0..0 };
        self.at = if self.opens_block(end) { self.after(end) } else { end };
        let block = Self { is_among_members: true, ..self.part(members) }.block();
        let parts = vec![Expr::of(ExprKind::List, std::mem::take(marks)), header, block];
        Some(self.named(ExprKind::Class, name, parts))
    }

    /// The ranges between commas, but for those in `Map<A, B>`.
    pub fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut index) = (Vec::new(), range.start, range.start);
        while index < range.end {
            if self.tokens.text(index) == "," {
                pieces.push(start..index);
                start = index + 1;
            }
            let is_type = self.tokens.text(index) == "<" && self.touches_previous(index);
            let past_type = if is_type { self.after_type_arguments(index) } else { None };
            index = past_type.unwrap_or_else(|| self.after(index));
        }
        pieces.extend(Some(start..range.end).filter(|last| !last.is_empty()));
        pieces
    }

    /// What the left side of an assignment binds.
    pub fn target(&self, range: Range<usize>) -> ExprRef<'a> {
        let mut patterns = self.patterns(range);
        if patterns.len() == 1 { patterns.remove(0) } else { Expr::of(ExprKind::List, patterns) }
    }

    pub fn patterns(&self, range: Range<usize>) -> Vec<ExprRef<'a>> {
        let parser = self.part(range);
        let patterns = parser.split(parser.at..parser.end).into_iter().map(|range| {
            match parser.find(range.clone(), "=") {
                Some(at) => {
                    let default = parser.part(at + 1..range.end).sequence();
                    Expr::of(ExprKind::Pair, vec![parser.pattern(range.start..at), default])
                }
                None => parser.pattern(range),
            }
        });
        patterns.collect()
    }

    /// `count` of `final int count`, `count: int` or `count int`.
    fn pattern(&self, range: Range<usize>) -> ExprRef<'a> {
        let end = self.find(range.clone(), ":").unwrap_or(range.end);
        let is_modifier = |&at: &usize| self.means(at, Meaning::Modifier) && at + 1 < end;
        let tokens: Vec<_> = self.outermost(range.start..end).skip_while(is_modifier).collect();
        let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else {
            return Expr::leaf(ExprKind::Other);
        };
        let name = |index| self.named(ExprKind::Name, index, Vec::new());
        let is_access = |index| self.means(index, Meaning::Access) && self.text(index) != "\\";
        match tokens[..] {
            [_, second, ..]
                if self.has(SyntaxTrait::NameFirst) && !self.touches_previous(second) =>
            {
                name(first)
            }
            [_, _] if self.means(first, Meaning::Spread) => {
                Expr::of(ExprKind::Spread, vec![name(last)])
            }
            [.., before, _] if self.is_word(last) && is_access(before) => {
                self.part(first..end).sequence()
            }
            _ if self.is_word(last) => name(last),
            // `int rows[][2]`
            [_, second, third, ..]
                if self.is_word(first) && self.is_word(second) && self.opens(third, b'[') =>
            {
                name(second)
            }
            [.., before, _] if self.opens(last, b'[') && self.inside(last).is_empty() => {
                name(before)
            }
            [.., before, _] if self.opens(last, b'[') && self.text(before) != "&" => {
                self.part(first..end).sequence()
            }
            _ if matches!(self.kind(last), Some(TokenSort::Open(_))) => {
                self.named(ExprKind::List, last, self.patterns(self.inside(last)))
            }
            _ => Expr::leaf(ExprKind::Other),
        }
    }
}
