//! Stand-ins for the values that may be secrets. The model sees `<withheld-1>`, and its patch gets
//! the value back, so that a hash or a key in a line of context does not break it.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::scanner::FileKind;
use crate::secrets::possible_secrets;

/// Each value, with its stand-in.
#[derive(Default)]
pub struct Masks(BTreeMap<String, String>);

impl Masks {
    pub fn hide(&mut self, path: &str, text: &str) -> String {
        // A shell script, like a data file, writes its values without quotes.
        let kind = FileKind::of(path);
        let is_code = kind.is_in_package() || matches!(kind, FileKind::Embedded(_));
        let values = possible_secrets(text, is_code);
        for &value in &values {
            let number = self.0.len() + 1;
            self.0.entry(value.into()).or_insert_with(|| format!("<withheld-{number}>"));
        }
        replace(text, self.0.iter())
    }

    pub fn restore(&self, patch: &str) -> String {
        replace(patch, self.0.iter().map(|(value, stand_in)| (stand_in, value)))
    }
}

fn replace<'a>(text: &str, pairs: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    let (found, put): (Vec<_>, Vec<_>) = pairs.unzip();
    let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(found);
    finder.expect("the files that are sent are small enough").replace_all(text, &put)
}
