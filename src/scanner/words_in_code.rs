//! Where names stand in code, found by the lexer alone.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Language;
use super::layout::lexer::{first_word, words};

/// Each of `names` with each line that holds it outside comments, in the order of the lines.
/// Strings count, since `f"{LIMIT}"` uses `LIMIT`.
pub fn lines_naming<'a>(
    language: &'static Language,
    bytes: &[u8],
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<(u32, &'a str)> {
    // `close` and `close!` are found by the same word.
    let mut by_word = FxHashMap::<_, BTreeSet<_>>::default();
    for (word, name) in names.into_iter().filter_map(|name| Some((first_word(name)?, name))) {
        by_word.entry(word.as_bytes()).or_default().insert(name);
    }
    let named = |word: &[u8]| by_word.get(word).into_iter().flatten().copied();
    if by_word.is_empty() {
        return Vec::new();
    }
    if let Some(Ok(file)) = language.extract.map(|extract| extract(bytes)) {
        let mut found = lines_naming(
            file.language,
            &file.code,
            Vec::from_iter(by_word.values().flatten().copied()),
        );
        for token in &file.markup {
            found.extend(words(&token.text).flat_map(named).map(|name| (token.line, name)));
        }
        found.sort_unstable();
        return found;
    }
    let Ok(source) = language.read(bytes) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (index, token) in source.tokens.iter().enumerate() {
        let named = words(source.token(index)).flat_map(named);
        found.extend(named.map(|name| (source.line(token.range().start), name)));
    }
    found
}
