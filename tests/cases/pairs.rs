//! Pairs of small edits that look alike, of which one kind changes the program and one does not.
//!
//! In `fixtures/pairs`, `in NAME FRAME` says how the lines below it are saved: in place of `...`.
//! Each is `differ BEFORE ¦ AFTER` or `same BEFORE ¦ AFTER`, with `⏎` and `⇥` for breaks and tabs.

use std::fs;

use libtest_mimic::Trial;
use nowreck::detector::compare;
use nowreck::scanner::{FileKind, Names, scan_differences};
use nowreck::sides::Sides;

pub fn trials() -> Vec<Trial> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/pairs")).unwrap();
    let trial = |file: fs::DirEntry| {
        let title = format!("pairs: {}", file.file_name().display());
        Trial::test(title, move || {
            let wrong = wrong_pairs(&fs::read_to_string(file.path())?).join("\n");
            if wrong.is_empty() { Ok(()) } else { Err(wrong.into()) }
        })
    };
    folder.map(Result::unwrap).map(trial).collect()
}

fn wrong_pairs(text: &str) -> Vec<&str> {
    let (mut wrong, mut path, mut frame) = (Vec::new(), "", "");
    for line in text.lines().filter(|line| !line.is_empty()) {
        let (verb, rest) = line.split_once(' ').unwrap();
        if verb == "in" {
            (path, frame) = rest.split_once(' ').unwrap();
            continue;
        }
        let (before, after) = rest.split_once(" ¦ ").unwrap();
        let sources = Sides::new(before, after)
            .map(|code| frame.replace("...", code).replace('⏎', "\n").replace('⇥', "\t"));
        let language = FileKind::of(path).language().unwrap();
        let outlines =
            scan_differences(language, sources.as_ref().map(String::as_bytes), &Names::new())
                .unwrap();
        if compare(path, outlines.as_ref().map(Some)).findings.is_empty() != (verb == "same") {
            wrong.push(line);
        }
    }
    wrong
}
