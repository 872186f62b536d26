//! `PATH, BEFORE, AFTER`: a change to a notebook or a component, through the scanner.

#![no_main]

use nowreck::scanner::{FileKind, Names, scan_differences};
use nowreck::sides::Sides;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [path, before, after] = nowreck_fuzz::fields(input);
    if let FileKind::Embedded(language) = FileKind::of(&String::from_utf8_lossy(path)) {
        _ = scan_differences(language, Sides::new(before, after), &Names::default());
    }
});
