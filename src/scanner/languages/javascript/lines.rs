//! Comments that tools execute, and line breaks that end a statement.

use crate::scanner::language::Role;
use crate::scanner::languages::common::end_statement_before;
use crate::scanner::languages::pragmas::{join_long_runs, single_lines, starts_with_one_of};
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};
use crate::scanner::site::NodeContext;

/// What test runners, compilers and bundlers look for. Suppressions are not among them.
const PRAGMAS: &[&str] = &[
    "@jest-environment",
    "@vitest-environment",
    "@jsx",
    "@flow",
    "@ts-check",
    "@ts-types",
    "@ts-self-types",
    "@deno-types",
    "@refresh reset",
    "@ngInject",
    "@vite-ignore",
    "@__PURE__",
    "#__PURE__",
    "@__NO_SIDE_EFFECTS__",
    "#__NO_SIDE_EFFECTS__",
    "# sourceMappingURL=",
    "<reference ",
    "<amd-",
];

pub fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    single_lines(site, |line| {
        // `import(/* webpackChunkName: "admin" */ "./admin")`
        let option = line.strip_prefix(b"webpack").or_else(|| line.strip_prefix(b"turbopack"));
        matches!(option, Some([b'A'..=b'Z', ..])) || starts_with_one_of(line, PRAGMAS)
    })
}

pub fn repair(source: &Source) -> Vec<Mend> {
    let line_starts =
        (1..source.tokens.len()).filter(|&it| source.tokens[it].line_break().is_some());
    let ends = line_starts.filter(|&next| ends_statement(source, next));
    let ends = ends.filter_map(|next| end_statement_before(source, next));
    ends.flatten().chain(join_long_runs(source, b'/')).collect()
}

/// The grammar reads on where the next line starts like an operand: `return` above `<div/>`.
fn ends_statement(source: &Source, next: usize) -> bool {
    // A line break also ends the type in `a as T`.
    if matches!(source.token(next.wrapping_sub(2)), b"as" | b"satisfies") {
        return source.token(next) == b"[" && source.tokens[next - 1].kind == Kind::Word;
    }
    matches!(source.token(next - 1), b"return" | b"yield")
        && matches!(source.token(next), [b'<' | b'[' | b'(' | b'+' | b'-' | b'/' | b'`', ..])
        && source.token(next.wrapping_sub(2)) != b"."
}
