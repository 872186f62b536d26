//! What kind of file a path names.

use super::language::Language;
use super::languages::LANGUAGES;
use crate::text::file_name;

const DATA_EXTENSIONS: &[&str] = &["json", "jsonc", "yaml", "yml", "toml"];

#[derive(Clone, Copy)]
pub enum FileKind {
    Code(&'static Language),
    /// Code within markup, such as a component or a notebook.
    Embedded(&'static Language),
    /// Keys and values. It is never source, whatever reads it: it may hold secrets.
    Data,
    Other,
}

impl FileKind {
    /// By the file's name and extension, in any letter case.
    pub fn of(path: &str) -> Self {
        let name = file_name(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let holds = |list: &[&str], word| list.iter().any(|own| own.eq_ignore_ascii_case(word));
        let reads_it = |language: &&Language| {
            holds(language.extensions, extension) || holds(language.file_names, name)
        };
        match LANGUAGES.iter().copied().find(reads_it) {
            Some(language) => Self::Code(language),
            None if holds(DATA_EXTENSIONS, extension) => Self::Data,
            None => Self::Other,
        }
    }

    /// The language that the scanner reads it in.
    pub fn language(self) -> Option<&'static Language> {
        match self {
            Self::Code(language) | Self::Embedded(language) => Some(language),
            Self::Data | Self::Other => None,
        }
    }

    /// Whether it has symbols, so that a change to it needs a claim.
    pub fn is_source(self) -> bool {
        self.language().is_some()
    }

    /// Whether its folder names a package: `credentials/tls.go` handles credentials, where
    /// `credentials/prod.sh` holds them.
    pub fn is_in_package(self) -> bool {
        matches!(self, Self::Code(language) if language.folders_are_packages)
    }
}
