//! A change to a source file, which the seeds make one of tests.

#![no_main]

use nowreck::scanner::FileKind;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    nowreck_fuzz::check_change(input, |path| matches!(FileKind::of(path), FileKind::Code(_)));
});
