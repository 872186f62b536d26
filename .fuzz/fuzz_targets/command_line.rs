//! A command line, as an agent runs it and as a step of a workflow.

#![no_main]

use nowreck::runs::{CheckPlan, ShellEnding, checks_in, may_hide_checks};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let line = String::from_utf8_lossy(input);
    CheckPlan::of(&line).runs("", ShellEnding::Exited(0));
    checks_in(&line);
    may_hide_checks(&line);
});
