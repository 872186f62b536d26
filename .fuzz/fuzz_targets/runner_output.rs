//! `COMMAND, OUTPUT`: what a runner printed.

#![no_main]

use nowreck::runs::{CheckPlan, ShellEnding};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [line, output] = nowreck_fuzz::fields(input).map(String::from_utf8_lossy);
    let plan = CheckPlan::of(&line);
    for ending in [ShellEnding::Exited(0), ShellEnding::Exited(1), ShellEnding::Unknown] {
        plan.runs(&output, ending);
    }
});
