//! Runs each case of `fixtures/cases/*.txt` against the binary, as a test of its own.

mod case;
mod checks;
mod generated;
mod pairs;
mod properties;
mod warnings;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};

use case::Case;

fn main() {
    let cases = all_cases();
    let mut trials = properties::trials(&cases);
    trials.extend(pairs::trials());
    let trial = |case: Case| Trial::test(case.title.clone(), move || checks::run(&case));
    trials.extend(cases.into_iter().map(trial));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Each title starts with the name of its file.
fn all_cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cases");
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let mut cases = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "txt")) {
        let topic = path.file_stem().unwrap().to_string_lossy();
        for mut case in case::parse(&fs::read_to_string(&path).unwrap()) {
            case.title = format!("{topic}: {}", case.title);
            cases.push(case);
        }
    }
    cases.sort_by(|a, b| a.title.cmp(&b.title));
    cases
}
