//! A change to a notebook or a component.

#![no_main]

use nowreck::scanner::FileKind;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    nowreck_fuzz::check_change(input, |path| matches!(FileKind::of(path), FileKind::Embedded(_)));
});
