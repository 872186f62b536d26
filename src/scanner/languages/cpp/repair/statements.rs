//! Tells the kinds of statement apart, and repairs those that declare nothing.

use super::code::Sort;
use super::{Mender, RepairScope};
use crate::scanner::languages::common::starts_with_any;
use crate::scanner::languages::cpp::lexicon::{ACCESS_LABELS, keyword_of};
use crate::scanner::layout::source::Mend;

impl<'s> Mender<'s> {
    pub(super) fn statement(&mut self, at: usize, scope: RepairScope<'s>) -> usize {
        let code = self.code;
        match (code.sort(at), code.text(at)) {
            (Sort::Directive, _) => self.directive(at, scope),
            (_, b";" | b"}") => at + 1,
            (Sort::Close, _) => {
                // A bracket without a partner. The parser is to stumble here, not pages later.
                self.show_as(at, b"@");
                at + 1
            }
            (_, b"{") => self.body(at, RepairScope::Function),
            _ => self
                .label(at, scope)
                .or_else(|| self.control(at))
                .or_else(|| self.introduced(at, scope))
                .or_else(|| self.standalone_macro(at, scope))
                .or_else(|| self.attempt(|mender| mender.declaration(at, scope)))
                .or_else(|| self.macro_statement(at, scope))
                .unwrap_or_else(|| self.other_statement(at, scope)),
        }
    }

    /// The parser sees `#if 000`, `#else`, `#endif` or `#xxx`, each on one line.
    fn directive(&mut self, at: usize, scope: RepairScope) -> usize {
        let (line, bytes) = (self.code.text(at), self.code.bytes(at..at + 1));
        let keyword_start = bytes.end - line[1..].trim_ascii_start().len();
        let keyword = ["if", "elif", "else", "endif"]
            .into_iter()
            .find(|keyword| keyword_of(line).starts_with(keyword.as_bytes()));
        match keyword {
            None if line == b"#" => return self.hide(at..at + 1),
            None => self.mends.push(Mend::Fill(bytes.start + 1..bytes.end, b'x')),
            // Here a branch may hold half of an `if`, and no symbol needs its place.
            Some(_) if scope == RepairScope::Function => return self.hide_code(at..at + 1),
            Some(keyword) => {
                let rest = keyword_start + keyword.len()..bytes.end;
                self.mends.push(Mend::Fill(rest.clone(), b' '));
                if matches!(keyword, "if" | "elif") && !rest.is_empty() {
                    self.mends.push(Mend::Fill(rest.start + 1..rest.end, b'0'));
                }
            }
        }
        at + 1
    }

    fn label(&mut self, at: usize, scope: RepairScope) -> Option<usize> {
        let code = self.code;
        // Qt has `public slots:`.
        let colon = at + 1 + usize::from(code.is_name(at + 1));
        if code.text(colon) != b":" {
            return None;
        }
        match scope {
            RepairScope::Function if colon == at + 1 && code.is_word(at) => {
                Some(self.hide(at..colon + 1))
            }
            RepairScope::Class(_) if starts_with_any(&[code.text(at)], ACCESS_LABELS) => {
                self.show_as(at, b"public");
                Some(self.hide(at + 1..colon) + 1)
            }
            RepairScope::Class(_) if colon == at + 1 && code.sort(at) == Sort::Macro => {
                Some(self.hide_code(at..colon + 1))
            }
            _ => None,
        }
    }

    /// A macro may stand for either half of `if … else` or `try … catch`, so each half is shown
    /// as a statement of its own. The order of the tokens still tells how they nest.
    fn control(&mut self, at: usize) -> Option<usize> {
        let code = self.code;
        match code.text(at) {
            b"else" | b"do" | b"try" => Some(self.hide(at..at + 1)),
            b"forever" if code.text(at + 1) == b"{" => Some(self.hide(at..at + 1)),
            b"emit" | b"Q_EMIT" if code.is_word(at + 1) => Some(self.hide(at..at + 1)),
            b"catch" => Some(self.hide(at..code.after_call(at))),
            b"case" => {
                let colon = code.outermost(at).find(|&at| code.text(at) == b":")?;
                Some(self.hide(at..colon + 1))
            }
            b"if" if code.text(at + 1) == b"consteval" => Some(self.hide(at..at + 2)),
            b"if" | b"for" | b"while" | b"switch" => self.condition(at),
            _ => None,
        }
    }

    fn condition(&mut self, keyword: usize) -> Option<usize> {
        let code = self.code;
        // Past `constexpr`, or a macro for it.
        let parenthesis = (keyword + 1..keyword + 3).find(|&at| code.text(at) == b"(")?;
        let end = code.after(parenthesis);
        if !self.expression(code.inside(parenthesis)) {
            return Some(self.hide_code(keyword..end));
        }
        if code.text(keyword) == b"switch" {
            // The grammar wants braces after a `switch`.
            self.show_as(keyword, b"while");
        }
        self.hide(keyword + 1..parenthesis);
        Some(end)
    }

    /// The statements that a keyword introduces, perhaps after `export` or `inline`.
    fn introduced(&mut self, start: usize, scope: RepairScope<'s>) -> Option<usize> {
        let code = self.code;
        let at = (start..start + 3).find(|&at| !matches!(code.text(at), b"export" | b"inline"))?;
        let (word, next) = (code.text(at), code.text(at + 1));
        let end = || code.find(at, &["{"]).filter(|&end| code.text(end) == b";");
        match (word, next) {
            (b"{", _) => {
                self.hide_code(start..at);
                Some(self.body(at, scope))
            }
            (b"namespace", _) => self.namespace(start, at),
            (b"extern", [b'"', ..]) if code.text(at + 2) == b"{" => Some(self.body(at + 2, scope)),
            (b"import" | b"module", _) if scope == RepairScope::Namespace && next != b";" => {
                let names_module = code.is_name(at + 1) || matches!(next, [b'<' | b'"' | b':', ..]);
                let end = end().filter(|_| names_module)?;
                self.hide(start..at);
                self.show_as(at, b"using");
                self.show_as_name(at + 1..end);
                Some(end + 1)
            }
            (b"template", _) | (b"extern", b"template") if next != b"<" => {
                end().map(|end| self.hide_code(start..end + 1))
            }
            (b"static_assert" | b"asm" | b"__asm__" | b"__asm", _) => {
                code.semicolon(at + 1).map(|end| self.hide_code(start..end + 1))
            }
            _ => None,
        }
    }

    fn namespace(&mut self, start: usize, keyword: usize) -> Option<usize> {
        let code = self.code;
        let brace = code.find(keyword, &["{"]).filter(|&at| code.text(at) == b"{")?;
        let is_plain = |&at: &usize| code.is_name(at) && code.text(at + 1) != b"(";
        let header = || code.outermost(keyword).take_while(|&at| at < brace);
        let name = header().filter(is_plain).min_by_key(|&at| code.sort(at) == Sort::Macro);
        let name = name.unwrap_or(brace);
        let mut end = (name + 1).min(brace);
        while code.text(end) == b"::" && code.is_name(end + 1) {
            end += 2;
        }
        self.hide(start..keyword);
        self.hide_around(keyword + 1..brace, name..end);
        Some(self.body(brace, RepairScope::Namespace))
    }

    /// An expression, or else code that is not valid, which ends where anything else may start.
    fn other_statement(&mut self, start: usize, scope: RepairScope<'s>) -> usize {
        let code = self.code;
        if scope == RepairScope::Function {
            let end = code.statement_end(start);
            if !self.expression(start..end) {
                self.hide_code(start..end);
            }
            return end;
        }
        let stop = code.outermost(start).find(|&at| matches!(code.text(at), [b'{' | b'#', ..]));
        match stop.filter(|&at| at > start) {
            Some(brace) if code.text(brace) == b"{" => self.body(brace, RepairScope::Function),
            // The rest of this declaration depends on a condition.
            Some(directive) if is_conditional(code.text(directive)) => {
                self.hide_code(start..directive)
            }
            Some(directive) => directive,
            None => code.statement_end(start),
        }
    }
}

fn is_conditional(line: &[u8]) -> bool {
    matches!(keyword_of(line), [b'i', b'f', ..] | [b'e', b'l' | b'n', ..])
}
