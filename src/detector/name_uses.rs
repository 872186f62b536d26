//! Where some names stand in the changed files: in code, or only in comments and documents.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use anyhow::Result;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Evidence;
use super::changed_lines::texts_of;
use super::request::NameSearch;
use crate::scanner::{FileKind, Names, lines_naming};
use crate::sides::Sides;
use crate::states::States;

#[derive(Debug, Default)]
pub struct NameUses(FxHashMap<String, Vec<UseInFile>>);

/// One name in one file.
#[derive(Debug)]
pub struct UseInFile {
    /// An index into [`Evidence::files`].
    pub file: usize,
    /// A line that holds it came or went, be it a comment.
    pub is_on_changed_line: bool,
    /// The line of each use outside comments.
    pub lines: Sides<Vec<u32>>,
    /// The first line that holds it now, be it a comment.
    pub first_line: Option<u32>,
}

impl NameUses {
    pub fn read(states: &dyn States, evidence: &Evidence, names: &Names) -> Result<Self> {
        let mut uses = Self::default();
        if names.is_empty() {
            return Ok(uses);
        }
        let search = NameSearch::new(names)?;
        for (file, changed) in evidence.files.iter().enumerate().filter(|(_, it)| it.is_change) {
            let Some(texts) = texts_of(states, &changed.path)? else { continue };
            let found = texts.as_ref().map(|text| lines_by_name(&search, text));
            let names =
                BTreeSet::from_iter(found.as_ref().into_iter().flat_map(|it| it.keys().copied()));
            let mut in_code = match FileKind::of(&changed.path) {
                FileKind::Code(language) if changed.is_parsed => Some(texts.as_ref().map(|text| {
                    let mut by_name = FxHashMap::<_, Vec<_>>::default();
                    for (line, name) in
                        lines_naming(language, text.as_bytes(), names.iter().copied())
                    {
                        by_name.entry(name).or_default().push(line);
                    }
                    by_name
                })),
                _ => None,
            };
            for &name in &names {
                let all = found.as_ref().map(|it| it.get(name).map_or(&[][..], Vec::as_slice));
                let texts = all.map(|lines| Vec::from_iter(lines.iter().map(|(_, text)| text)));
                let lines = match &mut in_code {
                    Some(Sides { before, after }) => {
                        Sides::new(before, after).map(|it| it.remove(name).unwrap_or_default())
                    }
                    None => all.map(|lines| lines.iter().map(|&(number, _)| number).collect()),
                };
                uses.0.entry(name.to_owned()).or_default().push(UseInFile {
                    file,
                    is_on_changed_line: texts.before != texts.after,
                    lines,
                    first_line: all.after.first().map(|&(number, _)| number),
                });
            }
        }
        Ok(uses)
    }

    pub fn of(&self, name: &str) -> &[UseInFile] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The lines that hold each name whole, each with its number and a hash of its text.
fn lines_by_name<'a>(search: &NameSearch<'a>, text: &str) -> BTreeMap<&'a str, Vec<(u32, u64)>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (line, number) in text.lines().zip(1..) {
        let hash = LazyCell::new(|| FxBuildHasher.hash_one(line.trim()));
        search
            .whole_in(line)
            .for_each(|name| found.entry(&**name).or_default().push((number, *hash)));
    }
    found
}
