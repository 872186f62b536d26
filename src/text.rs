//! Bytes as editors save them, and text that is safe to show.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Drops a byte order mark, and turns UTF-16 that has one into UTF-8. All other bytes stay.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
    }
}

/// Reads prose or JSON: UTF-8, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Whether a character could move the cursor, start an escape sequence, reverse the line or
/// break an XML parser.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out the unprintable characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// The text before and after each place that holds `name`, and not just a longer name.
pub fn around_name<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let whole =
        text.match_indices(name).filter(|(at, _)| is_whole_name(text, *at..at + name.len()));
    whole.map(|(start, _)| (&text[..start], &text[start + name.len()..]))
}

/// Whether a text holds a name or path, and not just a longer one that contains it.
pub fn holds_name(text: &str, name: &str) -> bool {
    around_name(text, name).next().is_some()
}

/// Whether no letter, digit or `_` adjoins a range of the text.
pub fn is_whole_name(text: &str, range: std::ops::Range<usize>) -> bool {
    // Chinese and Japanese put no space around a name.
    let goes_on = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !text[..range.start].ends_with(goes_on) && !text[range.end..].starts_with(goes_on)
}

/// The words of a name or path in lower case: `src/HTTPClientTest` has src, http, client and test.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = part.chars().collect();
        for (at, letter) in letters.iter().enumerate() {
            let ends_acronym = || letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if at == 0
                || letter.is_uppercase() && (!letters[at - 1].is_uppercase() || ends_acronym())
            {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
    }
    words
}

/// A word in lower case without its endings, as long as `shortest` bytes remain: `validat` of
/// "validates" and of "validations".
pub fn stem(word: &str, shortest: usize) -> &str {
    let strip = |word, endings: &[&str]| {
        let mut stems = endings.iter().filter_map(|ending| str::strip_suffix(word, ending));
        stems.find(|stem| stem.len() >= shortest).unwrap_or(word)
    };
    strip(strip(word, &["ies", "ied", "ing", "ed", "es", "s", "e", "y"]), &["ion"])
}

/// `close` of `close!`, `close?` and `close=`, by which other code may spell or define them.
pub fn without_mark(name: &str) -> &str {
    name.strip_suffix(['!', '?', '=']).unwrap_or(name)
}

/// Whether a list of words with spaces between them holds one.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
