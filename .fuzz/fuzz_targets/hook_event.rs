//! An agent's event, which is read and not answered.

#![no_main]

/// An adapter opens the files that these name. `\u00` could spell any of them.
const NAMES_A_FILE: [&str; 4] = ["transcript_path", "persistedOutputPath", "Saved to", r"\u00"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = nowreck::text::decode(input);
    if !NAMES_A_FILE.iter().any(|sign| text.contains(sign)) {
        nowreck::hook::is_known_event(input);
    }
});
