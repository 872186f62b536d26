//! The patterns that tie a run's output to a claim.

use regex::{Captures, Regex};

/// A runner's words for an error that did not occur. They go on to name it: `DID NOT RAISE
/// TypeError` is no `TypeError`.
const UNMET: &str = r"(?m)(DID NOT RAISE|DID NOT WARN|Missing expected \w+|Expected regex|Regex:|expected substring|expected to be an instance of)[^\n]*?(\. Received.*)?$|[\w.]+ (not raised|not triggered)";

pub struct Patterns<'a>(Vec<&'a String>);

impl<'a> Patterns<'a> {
    /// An empty pattern, as from a variable that is not set, would match any failure.
    pub fn new(patterns: impl IntoIterator<Item = &'a String>) -> Self {
        Self(patterns.into_iter().filter(|pattern| !pattern.trim().is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first pattern that the text does not match.
    pub fn missing_from(&self, text: &str) -> Option<&'a String> {
        self.0.iter().copied().find(|pattern| {
            let text = without_unmet(text, pattern);
            !Regex::new(pattern)
                .map_or_else(|_| text.contains(*pattern), |regex| regex.is_match(&text))
        })
    }
}

/// Leaves out the errors that did not occur, unless the pattern is about just that.
fn without_unmet(text: &str, pattern: &str) -> String {
    let unmet = Regex::new(UNMET).expect("the expression is valid");
    let shortened = unmet.replace_all(text, |found: &Captures| {
        let kept = String::from_iter(found.iter().skip(1).flatten().map(|part| part.as_str()));
        let words = found.get(1).or(found.get(3)).map_or("", |words| words.as_str());
        if pattern.contains(words) { found[0].to_owned() } else { kept }
    });
    shortened.into_owned()
}
