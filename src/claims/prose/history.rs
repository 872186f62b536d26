//! A squash, a revert or a cherry-pick describes other commits than the one that it is on.

use super::vocabulary::HISTORY_LINES;

pub fn is_history(text: &str) -> bool {
    let lines: Vec<_> = text.trim_start().lines().map(str::trim_end).collect();
    let says_so =
        |line: &&str| HISTORY_LINES.iter().any(|start| line.trim_start().starts_with(start));
    lines.iter().any(says_so) || is_squash(&lines)
}

/// GitHub lists the squashed commits as paragraphs that begin with a star. It numbers the subject,
/// and rules off the trailers.
fn is_squash(lines: &[&str]) -> bool {
    let is_starred = |pair: &&[&str]| pair[0].is_empty() && pair[1].starts_with("* ");
    let subjects: Vec<_> = lines.windows(2).filter(is_starred).map(|pair| &pair[1][2..]).collect();
    let is_marked =
        lines.first().is_some_and(|subject| has_number(subject)) || lines.contains(&"---------");
    let typed = subjects.iter().filter(|subject| has_commit_type(subject)).count();
    is_marked && !subjects.is_empty() || typed > 1
}

/// As in "Search by prefix (#212)".
fn has_number(subject: &str) -> bool {
    let mut numbers = subject.split("(#").skip(1).filter_map(|rest| rest.split_once(')'));
    numbers.any(|(number, _)| number.parse::<u64>().is_ok())
}

/// As in "fix(tree): ...".
fn has_commit_type(subject: &str) -> bool {
    let word = subject.split(['(', ':', '!']).next().unwrap_or_default();
    matches!(
        word,
        "feat" | "fix" | "chore" | "docs" | "test" | "refactor" | "ci" | "perf" | "style"
    )
}
