//! What a test is, and what it checks. One reader serves every language, by that language's table.
//!
//! ```text
//! syntax ──► suites ──► touched ──► trace ──► model
//! (tokens,   (tests,    (those that  (follows helpers, tables and
//!  terms)     helpers)   changed)     branches to each assertion)
//! ```

mod blocks;
mod changes;
mod edits;
mod helper_changes;
mod losses;
mod meaning;
mod members;
mod model;
mod paths;
mod rounds;
mod suites;
mod symbols;
mod syntax;
pub(super) mod table;
mod touched;
mod trace;
mod vocabulary;
mod words;

use std::sync::OnceLock;

use memchr::memmem;
use rustc_hash::FxHashSet;

pub use changes::{TestChange, trace_changes};
pub use model::*;
pub use paths::{
    holds_expected_output, is_test_name, is_test_path, is_test_setting, may_concern_tests,
};
pub(super) use symbols::mark_symbols;
pub(super) use syntax::TestTokens;
pub use words::{TestWords, WordIndex, title_words};

use self::suites::TestModule;
use self::syntax::digest_of;
use super::Language;
use crate::sides::Sides;

/// The two sides of a changed file that holds test code.
pub struct TestSource {
    path: String,
    /// All of it is test code.
    is_for_tests: bool,
    tokens: Sides<Option<TestTokens>>,
    new_tests: OnceLock<Vec<(String, u32)>>,
}

impl std::fmt::Debug for TestSource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("TestSource").field(&self.path).finish()
    }
}

impl TestSource {
    /// Whether the change may have touched test code.
    pub(super) fn is_touched(language: &Language, path: &str, bytes: Sides<Option<&[u8]>>) -> bool {
        is_test_path(path) || changes_after_a_sign(language, bytes)
    }

    /// Nothing if a side that the file has is beyond reading.
    pub(super) fn new(path: &str, tokens: Sides<Option<Option<TestTokens>>>) -> Option<Self> {
        let tokens = tokens.try_map(|side| side.map(|it| it.ok_or(())).transpose()).ok()?;
        let (is_for_tests, new_tests) = (is_test_path(path), OnceLock::new());
        Some(Self { path: path.to_owned(), is_for_tests, tokens, new_tests })
    }

    /// The tests of a file, without a scan of it.
    pub fn read(language: &Language, path: &str, bytes: Sides<Option<&[u8]>>) -> Option<Self> {
        let read = |bytes| TestTokens::read(language, bytes).ok().and_then(|(_, tokens)| tokens);
        let is_read = language.extract.is_none() && Self::is_touched(language, path, bytes);
        is_read.then(|| Self::new(path, bytes.map(|side| side.map(read))))?
    }

    /// The title and the line of each test whose title the file did not have.
    pub fn new_tests(&self) -> &[(String, u32)] {
        self.new_tests.get_or_init(|| {
            let Sides { before, after } = self.modules();
            let old: FxHashSet<_> =
                before.iter().flat_map(|it| &it.tests).map(|it| &it.title).collect();
            let Some(after) = &after else { return Vec::new() };
            let new = after.tests.iter().filter(|test| !old.contains(&test.title));
            new.map(|test| (test.title.clone(), after.tokens.line(test.position))).collect()
        })
    }

    fn modules(&self) -> Sides<Option<TestModule<'_>>> {
        let texts =
            self.tokens.as_ref().map(|side| side.as_ref().map_or(&[][..], TestTokens::bytes));
        self.tokens.as_ref().map_at_once(super::is_long(texts), |side| {
            side.as_ref().map(|it| TestModule::new(it, self.is_for_tests, FxHashSet::default()))
        })
    }

    pub fn path(&self) -> &str {
        &self.path
    }
}

/// Whether the sides differ from the first sign of a test on. Rust's tests mostly come last.
fn changes_after_a_sign(language: &Language, bytes: Sides<Option<&[u8]>>) -> bool {
    let tails = bytes.map(|side| {
        let (side, signs) = (side?, language.testing.signs.split_ascii_whitespace());
        signs
            .filter_map(|sign| memmem::find(side, sign.as_bytes()))
            .min()
            .map(|start| &side[start..])
    });
    tails.before != tails.after
}

/// The key under which [`Contents`] lists a name, or a string.
pub fn key_of(text: &str) -> TestKey {
    digest_of(text)
}
