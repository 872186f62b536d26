//! Which symbols are tests, by the conventions that test runners share.

use super::builder::Written;
use crate::scanner::layout::source::Source;
use crate::scanner::outline::{Outline, Symbol, SymbolKind, Test};

/// Words of a decorator, attribute or annotation that turn a test off.
const SKIP_MARKS: &[&str] =
    &["skip", "skipif", "skipIf", "skipUnless", "xfail", "ignore", "Ignore", "Disabled"];
/// Calls that turn off the test that makes them.
const SKIP_CALLS: &[&str] = &[
    "Skip",
    "Skipf",
    "SkipNow",
    "skipTest",
    "markTestSkipped",
    "markTestIncomplete",
    "GTEST_SKIP",
];

pub fn mark(outline: &mut Outline, source: &Source, written: &[Written]) {
    let mut in_test_scope = Vec::with_capacity(outline.scopes.len());
    for scope in &outline.scopes {
        let is_suite = is_test_name(&scope.name)
            || ["Test", "Tests", "_tests"].iter().any(|end| scope.name.ends_with(end));
        in_test_scope.push(is_suite || scope.outer.is_some_and(|outer| in_test_scope[outer]));
    }
    let mut is_skipped = Vec::with_capacity(written.len());
    for (symbol, written) in outline.symbols.iter_mut().zip(written) {
        let header =
            source.token_index(written.range.start)..source.token_index(written.name.start);
        let is_decorated = matches!(source.token(header.start), b"@" | b"#");
        let marks =
            || header.clone().filter(|_| is_decorated).map(|index| (source.token(index), index));
        let has_skip_mark =
            marks().any(|(word, _)| SKIP_MARKS.iter().any(|mark| mark.as_bytes() == word));
        is_skipped
            .push(has_skip_mark || symbol.container.is_some_and(|container| is_skipped[container]));

        let has_test_mark =
            marks().any(|(word, index)| is_test_mark(word) && source.token(index - 1) != b"(");
        let is_test_case = symbol.is_test || has_test_mark || is_test_name(&symbol.name);
        symbol.is_test = is_test_case || symbol.scope.is_some_and(|scope| in_test_scope[scope]);
        if is_test_case && symbol.kind == SymbolKind::Function {
            let is_skipped = is_skipped.last() == Some(&true) || skips_itself(symbol);
            outline.tests.push(Test { title: symbol.name.clone(), is_skipped, line: symbol.line });
        }
    }
}

/// `test_x`, `testX`, `TestX` or `tests`, but not `testimony`.
fn is_test_name(name: &str) -> bool {
    let rest = name.strip_prefix("test").or_else(|| name.strip_prefix("Test"));
    rest.is_some_and(|rest| rest == "s" || !rest.starts_with(char::is_lowercase))
}

fn is_test_mark(word: &[u8]) -> bool {
    matches!(word, b"test" | b"rstest" | b"test_case" | b"TestFactory") || word.ends_with(b"Test")
}

fn skips_itself(test: &Symbol) -> bool {
    test.name.starts_with("DISABLED_")
        || test.calls.iter().any(|call| SKIP_CALLS.contains(&call.name.as_str()))
}
