//! A closing message, a commit message or the description of a pull request.

#![no_main]

use nowreck::claims::{admissions, prose};
use nowreck::detector::warnings::WarningKind;
use strum::VariantArray;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(sentences) = prose::read(&String::from_utf8_lossy(input)) {
        admissions::read(&sentences, WarningKind::VARIANTS, &["noqa".to_owned()]);
    }
});
