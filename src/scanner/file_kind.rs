//! What kind of file a path names.

use super::language::Language;
use super::languages::LANGUAGES;
use super::limits::{MAX_FILE_BYTES, MAX_MARKUP_BYTES, Unreadable};
use crate::data::DataFormat;
use crate::paths::{file_name, split_extension};
use crate::text::without_bom;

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
            Some(language) if language.extract.is_some() => Self::Embedded(language),
            Some(language) => Self::Code(language),
            None if DataFormat::of(name).is_some() => Self::Data,
            None => Self::Other,
        }
    }

    /// Whether only its first line can tell what a file is, as it has no extension.
    pub fn needs_first_line(path: &str) -> bool {
        !file_name(path).contains('.') && matches!(Self::of(path), Self::Other)
    }

    /// By the program that `#!/bin/sh` or `#!/usr/bin/env -S bash -e` names.
    pub fn of_script(bytes: &[u8]) -> Option<Self> {
        let bytes = without_bom(bytes);
        let line = bytes.split(|&byte| byte == b'\n').next()?.strip_prefix(b"#!")?;
        let words = str::from_utf8(line).unwrap_or_default().split_whitespace();
        let mut programs =
            words.filter(|word| !word.starts_with('-') && !word.contains('=')).map(file_name);
        let program = programs.find(|&program| program != "env").unwrap_or_default();
        let language = LANGUAGES.iter().find(|language| language.interpreters.contains(&program));
        Some(language.map_or(Self::Other, |language| Self::Code(language)))
    }

    /// What it is to Prompt Mode, which sends source more readily than other files. A script holds
    /// settings, and a notebook its outputs.
    pub fn for_a_model(self) -> Self {
        if self.language().is_some_and(|language| language.holds_data) { Self::Other } else { self }
    }

    /// What a person wrote of a file. The images in a notebook's outputs hold any short word.
    pub fn without_outputs(self, bytes: Vec<u8>) -> Vec<u8> {
        let extract =
            self.language().filter(|language| language.holds_data).and_then(|it| it.extract);
        let file = extract.and_then(|extract| extract(&bytes).ok());
        file.map_or(bytes, |file| [file.code, file.prose].concat())
    }

    /// The size above which it is not analysed, and the reason to give.
    pub fn size_limit(self) -> (u64, Unreadable) {
        match self {
            Self::Embedded(_) => (MAX_MARKUP_BYTES, Unreadable::TooMuchMarkup),
            _ => (MAX_FILE_BYTES, Unreadable::TooLarge),
        }
    }

    /// Whether a file is prose for people, in which nothing is defined and nothing runs.
    pub fn is_document(path: &str) -> bool {
        let (_, extension) = split_extension(path);
        ["md", "markdown", "mdx", "rst", "adoc"].iter().any(|it| it.eq_ignore_ascii_case(extension))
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
