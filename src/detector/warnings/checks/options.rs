//! Options on a command line that let more through.

use crate::detector::warnings::Loosening;
use crate::sides::Sides;
use crate::text::is_listed;

/// With one of these a runner fails on less. It is then still the same check, though it can no
/// longer show a pass.
const DEFUSING: [&str; 4] = ["--exit-zero", "--if-present", "-DskipTests", "--collect-only"];
const DISGUISE: &str = "--defused";

/// Options that leave something out, with the programs in which they mean that. Each is followed
/// by what it leaves out.
const LEAVING_OUT: &[(&str, &str)] = &[
    (
        "",
        "--deselect --ignore --ignore-glob --extend-ignore --ignore-pattern --testPathIgnorePatterns \
          --exclude --exclude-group --exclude-filter --exclude-tags --skip --disable --disable-error-code \
          --grep-invert --cap-lints --issues-exit-code --testNamePattern --gtest_filter",
    ),
    ("pytest", "-k -m"),
    ("go", "-skip -run"),
    ("cargo", "-A --allow"),
    ("gradle gradlew", "-x"),
    ("ctest", "-E --exclude-regex"),
    ("jest vitest", "-t"),
    ("dotnet swift phpunit pest bats", "--filter"),
    ("xcodebuild", "-skip-testing -only-testing"),
    ("rspec", "--tag -t --exclude-pattern --example -e"),
    ("rubocop", "--except --only"),
    ("shellcheck", "-e"),
];
const LAX: &str = "--passWithNoTests --no-strict --no-strict-optional --ignore-missing-imports --no-cov \
    --skipLibCheck --noCheck --update-snapshots --updateSnapshot --snapshot-update -Dmaven.test.skip \
    -Dmaven.test.failure.ignore -DskipITs -short --dry-run --no-error-on-unmatched-pattern";
const STRICT: &str = "--strict -Dwarnings -Werror --warnings-as-errors --error-on-warnings --fail-on-warning -race -warnaserror --warnaserror";
const MINIMUMS: &str =
    "--cov-fail-under --fail-under --fail-under-lines --lines --branches --min --level";
const MAXIMUMS: &str = "--max-warnings";

/// A script in which the options that defuse a runner do not hide it.
pub fn disguised(script: &str) -> String {
    DEFUSING
        .iter()
        .fold(script.to_owned(), |script, it| script.replace(it, &format!("{DISGUISE}{it}")))
}

pub fn undisguised(text: &str) -> String {
    text.replace(DISGUISE, "")
}

/// The words of a line of options. What stands in quotes is one.
pub fn split(line: &str) -> Vec<&str> {
    let parts = line.split(['\'', '"']).enumerate();
    let words = parts
        .map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    words.flatten().collect()
}

/// Each option with what follows it, after `=` or a space.
fn options_of(words: &[String]) -> Vec<(&str, &str)> {
    let next = words.iter().skip(1).map(String::as_str).chain([""]);
    let options = words.iter().zip(next).filter(|(word, _)| word.starts_with('-'));
    let split = options.map(|(word, next)| match (word.as_str(), next) {
        ("-D" | "--deny", "warnings") => ("-Dwarnings", ""),
        ("-W", "error") => ("-Werror", ""),
        (word, next) => word
            .split_once(['=', ':'])
            .unwrap_or((word, if next.starts_with('-') { "" } else { next })),
    });
    split.collect()
}

/// How the second command lets more through than the first. Both start with their program.
pub fn loosened(check: &str, words: Sides<&Vec<String>>) -> Vec<Loosening> {
    let Sides { before: old, after: new } = words.map(|words| options_of(words));
    let program = words.after.first().map_or("", |word| crate::paths::file_name(word));
    let gained = |option: String| Loosening::GainedOption { check: check.to_owned(), option };
    let value_in =
        |options: &[(&str, &'_ str)], name| options.iter().position(|(own, _)| *own == name);
    let mut found = Vec::new();
    for &(name, value) in new.iter().filter(|option| !old.contains(option)) {
        let leaves_out = |(programs, names): &(&str, &str)| {
            (programs.is_empty() || is_listed(programs, program)) && is_listed(names, name)
        };
        let count = |options: &[(&str, &str)]| {
            let values = options.iter().filter(|(own, _)| *own == name);
            values
                .map(|(_, value)| value.split([',', '|']).count() + value.matches("not ").count())
                .sum::<usize>()
        };
        if LEAVING_OUT.iter().any(leaves_out) && count(&new) > count(&old) && !value.contains('$') {
            found.push(gained(format!("{name} {value}").trim_end().to_owned()));
        } else if (is_listed(LAX, name) || DEFUSING.contains(&name))
            && value_in(&old, name).is_none()
            && value != "false"
        {
            found.push(gained(name.to_owned()));
        }
    }
    for &(name, value) in &old {
        let now = value_in(&new, name).map(|index| new[index].1);
        let numbers = value.parse::<f64>().ok().zip(now.and_then(|it| it.parse::<f64>().ok()));
        let is_threshold = (is_listed(MINIMUMS, name) || is_listed(MAXIMUMS, name))
            && value.parse::<f64>().is_ok();
        if now.is_none() && (is_threshold || is_listed(STRICT, name)) {
            let option = if is_threshold { format!("{name} {value}") } else { name.to_owned() };
            found.push(Loosening::LostOption { check: check.to_owned(), option });
        } else if is_threshold
            && numbers.is_some_and(
                |(old, new)| if is_listed(MAXIMUMS, name) { new > old } else { new < old },
            )
        {
            found.push(Loosening::Setting {
                key: name.to_owned(),
                old: Some(value.to_owned()),
                new: now.map(str::to_owned),
            });
        }
    }
    found
}
