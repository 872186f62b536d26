//! Forgives the ways in which people and models write names and paths.

use std::path::Path;

use crate::scanner::{FileKind, NameForms};

/// A name without its decoration: `Cart<T>::total()` is `total`, qualified by `Cart`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// Outermost first.
    pub qualifiers: Vec<String>,
    pub name: String,
}

impl Spelling {
    pub fn bare(name: &str) -> Self {
        Self { qualifiers: Vec::new(), name: name.to_owned() }
    }

    /// What a written name may mean, the exact spelling first.
    pub fn readings(written: &str) -> Vec<Self> {
        let bare = Self::bare;
        if written.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return vec![bare(written)];
        }
        let forgiven = Self::forgiven(written);
        let without_sigil =
            Self { name: forgiven.name.trim_start_matches('$').to_owned(), ..forgiven.clone() };
        let unquoted = bare(written.trim().trim_matches('`'));
        let mut readings = vec![bare(written), unquoted, forgiven, without_sigil];
        readings.extend(Self::marked(written));
        // A script that is run by its path.
        readings.extend(written.rsplit_once('/').map(|(_, file)| bare(file)));
        readings.retain(|reading| !reading.name.is_empty());
        readings.dedup();
        readings
    }

    /// The first reading whose name is known.
    pub fn find(written: &str, is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let mut readings = Self::readings(written).into_iter();
        readings.find(|reading| is_known(&reading.name))
    }

    /// The same, or else the forgiven reading.
    pub fn choose(written: &str, is_known: impl Fn(&str) -> bool) -> Self {
        Self::find(written, is_known).unwrap_or_else(|| Self::forgiven(written))
    }

    /// The reading of `Ticket#close!`, `Cart#[]` or `self.all` in a file whose language has such names.
    pub fn marked_in(path: &str, written: &str) -> Option<Self> {
        FileKind::of(path).language().filter(|language| language.has_marks_in_names)?;
        Self::marked(written)
    }

    fn marked(written: &str) -> Option<Self> {
        let written = written.trim().trim_matches('`');
        let written = written.split_once('(').map_or(written, |(name, _)| name);
        let (owner, name) = written.rsplit_once(['#', '.', ':']).unwrap_or(("", written));
        let owners =
            owner.split(['.', ':']).filter(|it| !matches!(*it, "" | "self")).map(str::to_owned);
        let is_marked =
            owner == "self" || name.ends_with(|c: char| c.is_ascii_punctuation() && c != '_');
        is_marked.then(|| Self { qualifiers: owners.collect(), name: name.to_owned() })
    }

    pub fn forgiven(written: &str) -> Self {
        let written = written.trim().trim_matches('`');
        let (path, operator) = NameForms::split(written);
        let mut parts: Vec<String> = without_brackets(&path.replace("->", "."))
            .split(['.', ':', '\\'])
            .flat_map(|part| match part.split_once('#') {
                // `Cart#total` names a method, while `#total` is a private name.
                Some((owner, name)) if !owner.is_empty() => [owner, name],
                _ => [part, ""],
            })
            .map(|part| part.trim_matches([' ', '*', '&', '?', '!']))
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .chain(operator)
            .collect();
        Self { name: parts.pop().unwrap_or_else(|| written.to_owned()), qualifiers: parts }
    }
}

/// Drops arguments and generics. Brackets that open a name, as in `(*Cart).Total`, only go themselves.
fn without_brackets(text: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_usize;
    for c in text.chars() {
        match c {
            '(' | '<' | '[' if kept.is_empty() || (depth == 0 && kept.ends_with('.')) => {}
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth = depth.saturating_sub(1),
            '/' => {}
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
    }
    kept
}

/// A path relative to the root, with `/`. A path that leaves the root, or is the root, has none.
pub fn plain_path(written: &str, roots: &[&Path]) -> Option<String> {
    let slashed = written.trim().replace('\\', "/");
    let has_drive = slashed.get(1..3) == Some(":/");
    let is_absolute = slashed.starts_with('/') || has_drive;
    let mut parts = components(&slashed)?;
    if is_absolute {
        let root_lengths = roots.iter().filter_map(|root| {
            let root = root.to_string_lossy().replace('\\', "/");
            let root = components(root.trim_start_matches("//?/"))?;
            parts.starts_with(&root).then_some(root.len())
        });
        let innermost = root_lengths.max()?;
        parts.drain(..innermost);
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

fn components(path: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_their_decoration() {
        for (written, plain) in [
            ("total()", "total"),
            ("`Cart.total(self, tax: a.B)`", "Cart total"),
            ("shop::Cart<Vec<T>>::total", "shop Cart total"),
            ("parse::<u8>", "parse"),
            ("(*Cart[T]).Total", "Cart Total"),
            ("shop.(*Cart).Total", "shop Cart Total"),
            ("$this->cart?->total()", "$this cart total"),
            ("App\\Cart", "App Cart"),
            ("Cart#total", "Cart total"),
            ("Cart.#total", "Cart #total"),
            ("#total()", "#total"),
            ("client().send", "client send"),
            ("println!", "println"),
            ("<Avatar />", "Avatar"),
            ("new Cart()", "Cart"),
            ("Cart::~Cart()", "Cart ~Cart"),
            ("Cart::operator<(const Cart&)", "Cart operator<"),
            ("Cart::operator()", "Cart operator()"),
            ("Cart::operator ()(int)", "Cart operator()"),
            ("Cart.operator +", "Cart operator+"),
            ("operator ==", "operator=="),
            ("operator bool()", "operator bool"),
            ("Cart.prototype.total", "Cart total"),
            ("<Cart<T> as fmt::Display>::fmt", "Cart fmt"),
            ("impl<T> Display for Cart<T>", "Cart"),
            ("operator.add", "operator add"),
            ("()", "()"),
        ] {
            let Spelling { qualifiers, name } = Spelling::forgiven(written);
            assert_eq!([qualifiers, vec![name]].concat().join(" "), plain);
        }
    }

    #[test]
    fn paths_stay_inside_the_root() {
        let roots = [Path::new("/code/app"), Path::new(r"\\?\C:\code")];
        for (written, plain) in [
            ("./src//a.py", Some("src/a.py")),
            (r"src\lib\..\a.py", Some("src/a.py")),
            ("/code/app/src/a.py", Some("src/a.py")),
            (r"C:\code\a.py", Some("a.py")),
            ("/code/apple/a.py", None),
            ("/code/app/../a.py", None),
            ("src/../../a.py", None),
            (".", None),
        ] {
            assert_eq!(plain_path(written, &roots).as_deref(), plain, "{written}");
        }
    }
}
