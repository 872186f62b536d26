//! Runs each case of `fixtures/cases/*.txt` against the binary, as a test of its own.

mod case;
mod checks;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cases");
    let mut trials = Vec::new();
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let topic = path.file_stem().unwrap().to_string_lossy();
        for case in case::parse(&fs::read_to_string(&path).unwrap()) {
            let name = format!("{topic}: {}", case.title);
            trials.push(Trial::test(name, move || checks::run(&case)));
        }
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
