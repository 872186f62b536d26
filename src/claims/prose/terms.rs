//! Telling names and paths from words, by their shape.

use super::vocabulary::{
    BRANDS, EXTENSIONS, FILES_WITHOUT_EXTENSION, FUNCTION_PREFIXES, RECEIVERS, SYSTEM_FOLDERS,
};
use crate::paths::file_name;
use crate::scanner::{FileKind, NameForms, SymbolKind, is_test_name};
use crate::text::words_of;

#[derive(Clone, Debug)]
pub enum Term {
    /// In lower case. Punctuation is a word too.
    Word(String),
    Name(WrittenName),
    File(String),
    /// Anything else with a slash, which may also be a branch or a package.
    Folder(String),
    /// Other code, a quotation or a URL.
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct WrittenName {
    pub name: String,
    /// The last qualifier: `Cart` in `shop.Cart.total`.
    pub owner: Option<String>,
    pub in_backticks: bool,
    /// Written as `f()` or as `class F`.
    pub has_syntax: bool,
    pub is_test: bool,
}

impl Term {
    /// The file, folder or type that something may lie in. A function holds no definitions.
    pub fn place(&self) -> Option<&str> {
        match self {
            Self::Name(name) => name.is_type().then_some(&name.name),
            _ => self.path(),
        }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path) | Self::Folder(path) => Some(path),
            _ => None,
        }
    }

    /// Reads what stands in backticks.
    pub fn from_code(code: &str) -> Self {
        let code = code.trim();
        let name = || {
            WrittenName::parse(&without_path(code))
                .map(|name| Self::Name(WrittenName { in_backticks: true, ..name }))
        };
        path(code).or_else(name).unwrap_or(Self::Other)
    }

    /// Reads a word of running text, which may be several names: `read_all/write_all`.
    pub fn from_bare(word: &str) -> Vec<Self> {
        let word = word.replace('’', "'");
        let word = word.trim_matches('\'');
        let lower = word.to_lowercase();
        if word.bytes().all(|b| b.is_ascii_lowercase()) || BRANDS.has(&lower) {
            return vec![Self::Word(lower)];
        }
        let name = |word: &str| WrittenName::parse(word).filter(|name| name.looks_like_code(word));
        if let Some(possessor) = word.strip_suffix("'s").and_then(name) {
            return vec![Self::Name(possessor), Self::Word("'s".to_owned())];
        }
        let path = path(word);
        if let Some(file @ Self::File(_)) = path {
            return vec![file];
        }
        if let Some(names) = word.split('/').map(name).collect::<Option<Vec<_>>>() {
            let and = || Self::Word("and".to_owned());
            let list = names.into_iter().flat_map(|name| [and(), Self::Name(name)]);
            return list.skip(1).collect();
        }
        // "and/or" is no folder.
        let folder = path.filter(|_| word.ends_with('/') || word.starts_with(['/', '~', '.']));
        vec![folder.unwrap_or(Self::Word(lower))]
    }
}

impl WrittenName {
    fn parse(code: &str) -> Option<Self> {
        let mut rest = code;
        while let Some((keyword, after)) = rest.split_once(' ')
            && NameForms::is_keyword(keyword)
        {
            rest = after;
        }
        let has_keyword = rest.len() < code.len();
        // `<Button />` is a component, and `(*Store).Get` a method.
        let rest =
            rest.trim_start_matches("(*").trim_start_matches(['<', '(']).replacen(").", ".", 1);
        let rest = rest.replace("->", ".").replace("::", ".");
        let is_in_name = |c: char| c.is_alphanumeric() || "_$.#\\".contains(c);
        let (qualified, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
        // `close!`, `open?` and `Ticket#owner=` keep their mark.
        let mark = match after.split('(').next() {
            Some(mark @ ("!" | "?")) => mark,
            Some("=") if qualified.contains('#') => "=",
            _ => "",
        };
        let is_called =
            after[mark.len()..].starts_with('(') || after.starts_with('!') || after.contains(">(");
        let is_whole = after == mark
            || after.starts_with(" = ")
            || after.starts_with('<')
            || after.ends_with('>');
        let mut parts = qualified.rsplit(['.', '#', '\\']);
        let name = parts.next()?;
        let is_identifier = name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$');
        let is_owner = |owner: &&str| {
            !(is_called && (owner.is_empty() || NameForms::is_empty_qualifier(owner)))
        };
        (is_identifier && (is_called || is_whole || has_keyword)).then(|| Self {
            name: [name, mark].concat(),
            owner: parts.next().filter(is_owner).map(|it| it.trim_start_matches('$').to_owned()),
            in_backticks: false,
            is_test: is_test_name(name),
            has_syntax: is_called || has_keyword,
        })
    }

    /// Whether a bare word is `f()`, `snake_case` or `CamelCase`, and not "file(s)" or "URLs".
    fn looks_like_code(&self, written: &str) -> bool {
        let has_shape = |name: &str| {
            let mut pairs = name.as_bytes().windows(2);
            let has_hump =
                pairs.any(|pair| !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase());
            let after_acronym = name.trim_start_matches(char::is_uppercase);
            let has_acronym = name.len() - after_acronym.len() > 2 && after_acronym.len() > 2;
            let has_lower = name.contains(char::is_lowercase);
            name.contains('_') || has_lower && (has_hump || has_acronym)
        };
        let is_type = |owner: &str| owner.len() > 1 && owner.starts_with(char::is_uppercase);
        written.ends_with("()")
            || has_shape(&self.name)
            || self.owner.as_deref().is_some_and(is_type)
    }

    /// Whether it reads as `checkOrphanedIssues` does: a verb first, and at least `least` words.
    pub fn starts_with_verb(&self, least: usize) -> bool {
        let words = words_of(&self.name);
        words.len() >= least && FUNCTION_PREFIXES.has(&words[0])
    }

    pub fn is_type(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
            && !self.has_syntax
            && !self.is_test
            && !self.is_constant()
    }

    fn is_constant(&self) -> bool {
        self.name.contains('_') && !self.name.contains(char::is_lowercase)
    }

    /// What the way it is written suggests.
    pub fn kind(&self) -> Option<SymbolKind> {
        let constant = self.is_constant().then_some(SymbolKind::Variable);
        constant.or(self.is_type().then_some(SymbolKind::Class))
    }
}

fn path(written: &str) -> Option<Term> {
    if written.contains("://") {
        return Some(Term::Other);
    }
    if !written.contains(['.', '/']) && !is_file_name(written) {
        return None;
    }
    let path = without_line(written).replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path);
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-~@+[]$".contains(c);
    let without_drive = path.split_once(":/").map_or(path, |(_, rest)| rest);
    // Some web frameworks group routes in folders such as `(auth)`.
    let ungrouped = without_drive.replace("/(", "/").replace(")/", "/");
    if !ungrouped.chars().all(is_in_path) || path.contains("...") {
        return None;
    }
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let first = path.split('.').next().unwrap_or_default();
    let is_member = RECEIVERS.has(first) || NameForms::is_empty_qualifier(first);
    if is_file_name(file) && !is_host(folder) && !is_member {
        Some(Term::File(path.to_owned()))
    } else {
        let top = path.strip_prefix('/').and_then(|rest| rest.split('/').next());
        let is_route = top.is_some_and(|top| !SYSTEM_FOLDERS.has(&top.to_lowercase()));
        (path.contains('/') && !is_route).then(|| Term::Folder(path.to_owned()))
    }
}

/// Reads `tests/test_cart.py::test_total` as `test_cart::test_total`.
fn without_path(code: &str) -> String {
    let in_module = |(file, name)| {
        FileKind::of(file).language()?;
        Some(format!("{}::{name}", file_name(file).split('.').next()?))
    };
    let name = code.split_once("::").and_then(in_module);
    name.unwrap_or_else(|| code.to_owned())
}

/// Drops `:12`, `:12-20` and `#L12`.
fn without_line(path: &str) -> &str {
    let is_line = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || "L:-,".contains(c));
    match path.split_once([':', '#']) {
        Some((file, rest)) if is_line(rest) => file,
        _ => path,
    }
}

fn is_file_name(name: &str) -> bool {
    // `Format.JSON` is a constant.
    let is_data = || {
        matches!(FileKind::of(name), FileKind::Data) || FileKind::is_document(&format!("a{name}"))
    };
    let is_known = |extension: &str| {
        EXTENSIONS.has(extension)
            || FileKind::of(name).is_source()
            || is_data() && !extension.contains(char::is_uppercase)
    };
    match name.rsplit_once('.') {
        // A bare extension, as in "`.py` files", is no file.
        Some(("", rest)) => !is_known(rest) && rest.starts_with(char::is_lowercase),
        Some((stem, extension)) => is_known(extension) || stem == ".env",
        None => FILES_WITHOUT_EXTENSION.has(&name.to_lowercase()) || FileKind::of(name).is_source(),
    }
}

fn is_host(folder: &str) -> bool {
    let first = folder.split('/').next().unwrap_or_default();
    [".com", ".org", ".io", ".dev", ".net"].iter().any(|domain| first.ends_with(domain))
}
