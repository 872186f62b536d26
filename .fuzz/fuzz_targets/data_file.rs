//! A change to a file that is no source: data, a manifest, a workflow or the settings of a tool.

#![no_main]

use nowreck::scanner::FileKind;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    nowreck_fuzz::check_change(input, |path| !FileKind::of(path).is_source());
});
