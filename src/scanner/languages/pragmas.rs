//! Comments that a compiler, a test runner or a framework executes.

use crate::scanner::language::{Pragmas, Role};
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::site::NodeContext;

/// More comment lines in a row than this are shown to some parsers as one.
const MAX_COMMENT_LINES: usize = 32;

/// The rule for a comment. `read` gets a whole run of comments, since a doctest spans many.
pub fn comment<'t>(
    site: &NodeContext<'_, 't>,
    read: impl FnOnce(&'t [u8], &mut Pragmas),
) -> Role<'t> {
    let mut pragmas = Pragmas::default();
    if let Some(run) = run_ending_at(site) {
        read(run, &mut pragmas);
    }
    if pragmas.here.is_empty() && pragmas.for_next.is_empty() {
        Role::Skip
    } else {
        Role::Pragmas(pragmas)
    }
}

/// The rule for a language whose pragmas are single lines that belong to no definition.
pub fn single_lines<'t>(site: &NodeContext<'_, 't>, is_pragma: fn(&[u8]) -> bool) -> Role<'t> {
    comment(site, |run, pragmas| {
        lines(run).filter(|line| is_pragma(line)).for_each(|line| push(&mut pragmas.here, line));
    })
}

/// The comments after a line's code are one run, and those on the lines below are another.
fn run_ending_at<'t>(site: &NodeContext<'_, 't>) -> Option<&'t [u8]> {
    let (source, comment) = (site.source, site.node.byte_range());
    let next = source.token_index(comment.start);
    let token = source.tokens.get(next).filter(|token| token.start() >= comment.end);
    // The lexer takes it for part of a literal, as after an apostrophe in JSX text.
    let Some(token) = token else {
        return Some(&source.text[comment]);
    };
    let gap = next.checked_sub(1).map_or(0, |it| source.tokens[it].end())..token.start();
    let run = match token.line_break().filter(|_| next > 0) {
        Some(line) if line <= comment.start => line..gap.end,
        Some(line) => gap.start..line.max(comment.end),
        None => gap,
    };
    let is_last = source.text[comment.end..run.end].iter().all(u8::is_ascii_whitespace);
    is_last.then(|| &source.text[run.start..comment.end])
}

/// The lines of C-style comments, without their marks and the spaces around them.
pub fn lines(run: &[u8]) -> impl Iterator<Item = &[u8]> {
    run.split(|&byte| byte == b'\n').map(|line| {
        let line = line.trim_ascii();
        let line = line.strip_suffix(b"*/").unwrap_or(line);
        line[line.iter().take_while(|byte| matches!(byte, b'/' | b'*')).count()..].trim_ascii()
    })
}

pub fn push(pragmas: &mut Vec<u8>, line: &[u8]) {
    pragmas.extend(line.iter().chain(b"\n"));
}

pub fn starts_with_one_of(line: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| line.starts_with(prefix.as_bytes()))
}

/// At each comment, the Python, JavaScript and PHP grammars look ahead to the next token, which is
/// quadratic. So a long run becomes one comment that starts with `mark`.
pub fn join_long_runs(source: &Source, mark: u8) -> impl Iterator<Item = Mend> {
    source.tokens.iter().filter_map(move |token| {
        let gap = token.line_break()?..token.start();
        let text = source.text.get(gap.clone()).filter(|text| text.len() > MAX_COMMENT_LINES)?;
        let last_line = memchr::memrchr(b'\n', text)?;
        let is_long = memchr::memchr_iter(b'\n', text).count() > MAX_COMMENT_LINES;
        let start = gap.end - text.trim_ascii_start().len();
        let run = start..gap.start + text.trim_ascii_end().len();
        (is_long && !run.is_empty() && run.end <= gap.start + last_line)
            .then_some(Mend::Fill(run, mark))
    })
}
