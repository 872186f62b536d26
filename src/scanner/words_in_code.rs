//! Where names stand in code, found by the lexer alone.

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
    let by_word = names.into_iter().filter_map(|name| Some((first_word(name)?.as_bytes(), name)));
    let by_word = FxHashMap::from_iter(by_word);
    let Some(Ok(source)) = (!by_word.is_empty()).then(|| language.read(bytes)) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (index, token) in source.tokens.iter().enumerate() {
        let named = words(source.token(index)).filter_map(|word| by_word.get(word));
        found.extend(named.map(|&name| (source.line(token.range().start), name)));
    }
    found
}
