//! `PATH, BEFORE, AFTER`: a change to a file of tests, which are read and traced.

#![no_main]

use nowreck::scanner::FileKind;
use nowreck::scanner::testing::{TestSource, trace_changes};
use nowreck::sides::Sides;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [path, before, after] = nowreck_fuzz::fields(input);
    let path = String::from_utf8_lossy(path);
    let bytes = Sides::new(Some(before), Some(after));
    let language = FileKind::of(&path).language();
    if let Some(source) = language.and_then(|it| TestSource::read(it, &path, bytes)) {
        trace_changes(&[&source], false);
    }
});
