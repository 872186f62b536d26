//! A message, judged against a change.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| nowreck_fuzz::check_change(input, |_| true));
