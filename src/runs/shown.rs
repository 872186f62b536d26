//! A command as it may be stored and shown. Any value on a command line may be a secret, so only
//! what names the check is kept.

use super::runners::runner_of;
use super::tasks::{Task, is_task_word};
use super::wrappers::program_name;
use crate::scanner::is_test_name;
use crate::text::is_listed;

const MAX_CHARS: usize = 120;
pub const HIDDEN: &str = "…";
/// Options whose value names tests or packages, or which take none.
const TELLING_OPTIONS: &str = "-k -t -g -run -tags --grep --filter --test --tests --package -- \
    -v -q -x -race -short";

/// The runners whose `-t` or `-g` chooses tests by their titles.
const TITLE_RUNNERS: &str = "jest vitest bun mocha playwright rspec";

/// A command that an agent ran. We know what a runner's arguments mean, but `./test.sh hunter2` or
/// `npm test -- -t hunter2` may hand anything to anything.
pub fn stored(words: &[String]) -> String {
    let task = Task::of(program_name(&words[0]), &words[1..]);
    let name = task.map_or(0, |it| words.len() - it.arguments.len() - 1);
    let runner = runner_of(&words[name..]).map(|_| program_name(&words[name]));
    let is_known = |at: usize, option: &str, value: &str| match runner {
        _ if at <= name || is_path(value) || is_test_name(value) => true,
        Some(runner) => !is_listed("-t -g", option) || is_listed(TITLE_RUNNERS, runner),
        None => value.split('/').next().is_some_and(is_task_word),
    };
    let masked = words.iter().enumerate().map(|(at, word)| match word.split_once('=') {
        Some((option, value)) if !is_known(at, option, value) => format!("{option}={HIDDEN}"),
        None if at > 0 && !word.starts_with('-') && !is_known(at, &words[at - 1], word) => {
            HIDDEN.to_owned()
        }
        _ => word.clone(),
    });
    match &words[0][..] {
        "git" => command(words),
        _ => command(&Vec::from_iter(masked)),
    }
}

/// `make test DB=… --token … tests/api`.
pub fn command(words: &[String]) -> String {
    let program = if words[0].starts_with("./") { &words[0] } else { program_name(&words[0]) };
    let mut shown = plain(program).to_owned();
    // A commit's message is no part of its name.
    let count = if program == "git" { 1 } else { words.len() };
    for (word, before) in words[1..].iter().zip(words).take(count) {
        if shown.len() > MAX_CHARS {
            return format!("{shown} {HIDDEN}");
        }
        let is_value = before.starts_with('-') && !before.contains('=');
        shown.push(' ');
        match word.split_once('=') {
            Some((name, value)) if is_listed(TELLING_OPTIONS, name) => {
                shown.extend([name, "=", plain(value)]);
            }
            Some((name, _)) => shown.extend([plain(name), "=", HIDDEN]),
            None if is_value && !word.starts_with('-') && !is_listed(TELLING_OPTIONS, before) => {
                shown.push_str(if is_path(word) || word == "test" { plain(word) } else { HIDDEN });
            }
            None if has_attached_value(word) => {
                shown.extend(word.chars().take(2).chain(HIDDEN.chars()));
            }
            None => shown.push_str(plain(word)),
        }
    }
    shown
}

/// `-pHunter2`, but not `-failfast` or `-j16`.
fn has_attached_value(word: &str) -> bool {
    let option = word.strip_prefix('-').filter(|it| !it.starts_with('-') && it.len() > 3);
    option.is_some_and(|it| !it.bytes().all(|b| b.is_ascii_lowercase() || b == b'-'))
}

/// Whether a word can only be a relative path, or a file of code.
pub fn is_path(word: &str) -> bool {
    let file = word.split("::").next().unwrap_or(word);
    word.starts_with("./") || word.ends_with('/') || crate::scanner::FileKind::of(file).is_source()
}

/// The word, unless it may be a URL, a variable, a key or free text.
fn plain(word: &str) -> &str {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:*^|@[]".contains(c);
    let is_address = word.contains("://") || word.trim_start_matches('@').contains('@');
    let is_key =
        |part: &str| part.len() >= 16 && part.bytes().filter(u8::is_ascii_digit).count() >= 3;
    let is_safe = word.chars().all(is_plain) && !is_address && !word.split(['/', '.']).any(is_key);
    if is_safe && word.len() <= MAX_CHARS { word } else { HIDDEN }
}
