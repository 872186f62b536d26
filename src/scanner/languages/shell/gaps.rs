//! Valid shell that the grammar misreads, and what it is shown instead.

use super::layout::starts_command;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

pub fn mends(source: &Source) -> Vec<Mend> {
    let mut mends = Vec::new();
    for (index, [token, next]) in source.tokens.array_windows().enumerate() {
        let (gap, starts_line) =
            (token.end()..next.start(), index == 0 || token.line_break().is_some());
        match (&source.text[token.range()], &source.text[gap.clone()]) {
            (b"\\(" | b"\\)", _) => mends.push(Mend::Fill(token.range(), b'z')),
            (b"[", b" ") if source.token_before(index) != b"[" && has_group(source, index) => {
                mends.push(Mend::Replace(token.start(), b'z'))
            }
            (_, []) if starts_line && is_assignment(source, index) => {
                mends.extend(lone_assignments(source, index).into_iter().flatten())
            }
            (b"@", []) if starts_line => {
                mends.extend(bats_header(source, index).into_iter().flatten())
            }
            // A backslash and line break in the middle of a word do not end it.
            (_, b"\\\n") if token.kind == Kind::Word && next.kind == Kind::Word => {
                mends.push(Mend::Fill(gap, b'z'))
            }
            (_, b" ") if lacks_semicolon(source, index) => {
                mends.push(Mend::Replace(gap.start, b';'))
            }
            _ => {}
        }
    }
    mends
}

/// The shell needs none in `esac then` or `for file do`.
fn lacks_semicolon(source: &Source, index: usize) -> bool {
    matches!(source.token(index + 1), b"then" | b"do")
        && (matches!(source.token(index), b"fi" | b"esac" | b"done")
            && starts_command(source, index)
            || source.token_before(index) == b"for" && starts_command(source, index - 1))
}

/// The grammar knows no `\(` in `[ ... ]`, so such a test is shown as the command that it is.
fn has_group(source: &Source, opener: usize) -> bool {
    let inside = (opener + 1..source.tokens.len())
        .take_while(|&it| source.tokens[it].line_break().is_none());
    inside.map(|it| source.token(it)).find(|it| matches!(*it, b"[" | b"]" | b"\\(")) == Some(b"\\(")
}

fn is_assignment(source: &Source, index: usize) -> bool {
    source.tokens[index].kind == Kind::Word
        && source.token(index + 1) == b"="
        && source.touches_previous(index + 1)
}

/// The grammar takes a line such as `a=1 b=2` for the variables of the command on the next, so it
/// sees a `;` between them.
fn lone_assignments(source: &Source, first: usize) -> Option<Vec<Mend>> {
    let (mut mends, mut depth) = (Vec::new(), 0);
    for (index, token) in source.tokens.iter().enumerate().skip(first + 1) {
        if token.line_break().is_some() {
            break;
        }
        // After `a=1;` the statement has ended already.
        if depth == 0 && matches!(source.token(index), b";" | b"&" | b"|") {
            return None;
        }
        if depth == 0 && !source.touches_previous(index) {
            let gap = source.tokens[index - 1].end();
            mends.push(
                (is_assignment(source, index) && source.text[gap] == b' ')
                    .then_some(Mend::Replace(gap, b';'))?,
            );
        }
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
    }
    (depth == 0).then_some(mends)
}

/// Letters for the quotes and escapes of `${text//\'/\&#39;}`, given its braces.
pub fn plain_operand(source: &Source, opener: usize, closer: usize) -> Option<Mend> {
    let is_replacement = source.token_before(opener) == b"$"
        && source.token(opener) == b"{"
        && source.token(opener + 2) == b"/"
        && opener + 2 < closer;
    let operand =
        is_replacement.then(|| source.tokens[opener + 2].end()..source.tokens[closer].start())?;
    let holds = |bytes: &[u8]| source.text[operand.clone()].iter().any(|byte| bytes.contains(byte));
    (holds(b"\\'") && !holds(b"$`\n")).then(|| Mend::Fill(operand.clone(), b'z'))
}

/// Shows the parser Bats' `@test "title" {` as the head of a function.
fn bats_header(source: &Source, at: usize) -> Option<[Mend; 3]> {
    let later = source.tokens.iter().enumerate().skip(at + 2);
    let (brace, _) = later
        .take_while(|(_, token)| token.line_break().is_none())
        .find(|&(index, _)| source.token(index) == b"{" && !source.touches_previous(index))?;
    let head = source.span(at..brace);
    let (open, close) = (Mend::Replace(head.end - 2, b'('), Mend::Replace(head.end - 1, b')'));
    (source.token(at + 1) == b"test").then_some([Mend::Fill(head, b'z'), open, close])
}
