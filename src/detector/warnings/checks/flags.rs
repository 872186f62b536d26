//! A compiler's flags, in any file that sets them.

use super::{ChangedSettings, warn};
use crate::detector::warnings::{Loosening, Warning};
use crate::scanner::is_test_path;
use crate::states::Status;
use crate::text::{is_listed, words_of};

/// Each makes errors of all warnings.
const STRICT: [&str; 5] = ["-Werror", "/WX", "-Dwarnings", "-D warnings", r#""-D", "warnings""#];
/// CMake's switch takes the place of any of them.
const SWITCH: &str = "WARNING_AS_ERROR";
/// The name of a list of flags ends in one of these words.
const LISTS: &str = "args cflags cppflags cxxflags flags options opts rustflags";
/// How many words before a flag the name of its list may stand.
const LONGEST_LIST: usize = 24;

/// A strict flag that a list lost, and that came to no other.
pub fn loosened(files: &[ChangedSettings]) -> Vec<Warning> {
    let count = |text: &str| strict_flags(text).count() + text.matches(SWITCH).count();
    let mut warnings = Vec::new();
    for file in files.iter().filter(|it| it.status == Status::Modified && !is_test_path(it.path)) {
        let (old, new) = (&file.texts.before, &file.texts.after);
        let is_lost = |(at, _): &(usize, &str)| {
            let list = list_of(old, *at);
            list.is_some() && strict_flags(new).all(|(at, _)| list_of(new, at) != list)
        };
        warnings.extend(strict_flags(old).find(is_lost).and_then(|(at, flag)| {
            let (key, item) = (list_of(old, at)?.to_owned(), flag.to_owned());
            let line = old[..at].matches('\n').count() as u32 + 1;
            Some(warn(file.path, line, Loosening::LostItem { key, item }))
        }));
    }
    let has_moved = || {
        let counts = files.iter().map(|file| file.texts.as_ref().map(|text| count(text)));
        counts.into_iter().any(|count| count.after > count.before)
            || files.iter().all(|file| count(&file.texts.after) == count(&file.texts.before))
    };
    if warnings.is_empty() || has_moved() { Vec::new() } else { warnings }
}

/// Each with its offset, but for those in comments and for `-Werror=format`.
fn strict_flags(text: &str) -> impl Iterator<Item = (usize, &'static str)> {
    const MOST: usize = 64;
    let found = STRICT.into_iter().flat_map(|flag| {
        memchr::memmem::find_iter(text.as_bytes(), flag).take(MOST).map(move |at| (at, flag))
    });
    found.filter(|&(at, flag)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        !line.contains('#')
            && !line.contains("//")
            && !text[at + flag.len()..]
                .starts_with(|c: char| c.is_alphanumeric() || "=-".contains(c))
    })
}

/// `CFLAGS` or `target_compile_options`, if only other flags and plain words stand in between.
fn list_of(text: &str, flag: usize) -> Option<&str> {
    let words = text[..flag].rsplit(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    // What follows `run:` or `--` are the options of a command, which are compared as such.
    let mut words = (words.filter(|word| !word.is_empty()).take(LONGEST_LIST))
        .take_while(|word| !is_listed("-- run script cargo", word));
    words.find(|word| words_of(word).last().is_some_and(|last| is_listed(LISTS, last)))
}
