//! How people write its names.

use crate::scanner::NameForms;

pub const FORMS: NameForms = NameForms {
    empty_qualifiers: "this",
    keywords: "class struct enum static const",
    last_name: split_off_operator,
    ..NameForms::NONE
};

/// Sets an operator's name aside, since its brackets are part of it.
fn split_off_operator(written: &str) -> Option<(&str, String)> {
    let start =
        written.rfind("operator").filter(|&at| written[..at].ends_with([':', '.'])).unwrap_or(0);
    let (path, name) = written.split_at(start);
    let sign = name.strip_prefix("operator").unwrap_or_default();
    if !sign.starts_with(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.' | ':')) {
        return None;
    }
    let visible = sign.char_indices().filter(|&(_, c)| c != ' ');
    let parameters = visible.skip(1).find(|&(_, c)| c == '(');
    let end = parameters.map_or(name.len(), |(at, _)| "operator".len() + at);
    let name = name[..end].trim_end();
    // Only an operator that is a word, such as `operator bool`, keeps its space.
    let is_word = sign.trim_start().starts_with(char::is_alphabetic);
    Some((path, if is_word { name.to_owned() } else { name.replace(' ', "") }))
}
