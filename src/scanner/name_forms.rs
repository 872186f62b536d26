//! The ways in which people write a language's names. A claim may use those of any language, since
//! a sentence need not say which file it means.

use super::languages::LANGUAGES;

/// Each text is a list of words.
#[derive(Clone, Copy)]
pub struct NameForms {
    /// Qualifiers that say nothing of where a symbol is, as in `self.total`.
    pub(super) empty_qualifiers: &'static str,
    /// What may stand before the name in a quoted definition, as in `async def total`.
    pub(super) keywords: &'static str,
    /// What a private or an escaped name starts with, and people leave out.
    pub(super) prefixes: &'static str,
    /// Rewrites a path in a form of the language's own, such as `Cart.prototype.total`.
    pub(super) plain_path: fn(&str) -> Option<String>,
    /// Splits off a last name whose punctuation is part of it, such as `operator()`.
    pub(super) last_name: fn(&str) -> Option<(&str, String)>,
}

impl NameForms {
    pub(super) const NONE: Self = Self {
        empty_qualifiers: "",
        keywords: "",
        prefixes: "",
        plain_path: |_| None,
        last_name: |_| None,
    };

    fn all() -> impl Iterator<Item = &'static Self> {
        LANGUAGES.iter().map(|language| &language.name_forms)
    }

    fn words(list: fn(&Self) -> &'static str) -> impl Iterator<Item = &'static str> {
        Self::all().flat_map(move |forms| list(forms).split_ascii_whitespace())
    }

    pub fn is_empty_qualifier(word: &str) -> bool {
        Self::words(|it| it.empty_qualifiers).any(|own| own == word)
    }

    pub fn is_keyword(word: &str) -> bool {
        Self::words(|it| it.keywords).any(|own| own == word)
    }

    pub fn prefixes() -> impl Iterator<Item = &'static str> {
        Self::words(|it| it.prefixes)
    }

    /// A written name as a plain path, and apart from it a last name that holds punctuation.
    pub fn split(written: &str) -> (String, Option<String>) {
        let (path, name) = Self::all().find_map(|it| (it.last_name)(written)).unzip();
        let path = path.unwrap_or(written).to_owned();
        (Self::all().fold(path, |path, it| (it.plain_path)(&path).unwrap_or(path)), name)
    }
}
