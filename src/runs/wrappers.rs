//! Programs that only start another one, and hand on its output and status.

use crate::text::is_listed;

/// The words that open a wrapper, and its options that take a value.
const WRAPPERS: &[(&str, &str)] = &[
    ("env", "-u -C"),
    ("cross-env", ""),
    ("dotenv", "-e -f -c -v"),
    ("time", "-f -o"),
    ("timeout", "-s -k"),
    ("gtimeout", "-s -k"),
    ("nice", "-n"),
    ("nohup", ""),
    ("stdbuf", ""),
    ("sudo", "-u"),
    ("exec", ""),
    ("command", ""),
    ("caffeinate", "-t -w"),
    ("unbuffer", ""),
    ("xvfb-run", "-s"),
    ("rtk proxy", ""),
    ("rtk", ""),
    ("npx", "-p --package -w"),
    ("bunx", "-p --package"),
    ("bun x", "-p --package"),
    ("npm exec", "-w --workspace"),
    ("pnpm exec", ""),
    ("pnpm dlx", ""),
    ("yarn exec", ""),
    ("yarn dlx", ""),
    ("c8", ""),
    ("nyc", ""),
    ("uv run", "--with --extra --group --project --directory --package --python -p --env-file"),
    ("uvx", "--with --from --python -p"),
    ("poetry run", ""),
    ("pipenv run", ""),
    ("pdm run", ""),
    ("conda run", "-n --name -p --prefix"),
    ("mamba run", "-n --name -p --prefix"),
    ("micromamba run", "-n --name -p --prefix"),
    ("coverage run", "--source --rcfile"),
    ("bundle exec", ""),
    ("go tool", ""),
    ("xcrun", ""),
];

/// Wrappers whose command follows `--`.
const WRAPPERS_WITH_DASHES: &[&str] = &["mise", "op", "doppler", "infisical", "dotenvx"];

/// The command that `words` come down to: `pytest -q` for `timeout 60 uv run python -m pytest -q`.
pub fn unwrapped(mut words: &[String]) -> &[String] {
    while let Some(inner) = inside(words).filter(|it| !it.is_empty()) {
        words = inner;
    }
    words
}

fn inside(words: &[String]) -> Option<&[String]> {
    let (first, rest) = words.split_first()?;
    let program = program_name(first);
    if is_python(program) {
        let options = rest.iter().take_while(|it| it.starts_with('-'));
        return Some(&rest[options.into_iter().position(|it| it == "-m")? + 1..]);
    }
    // `command -v pytest` only looks for it.
    if program == "command" && rest.first()?.eq_ignore_ascii_case("-v") {
        return None;
    }
    if WRAPPERS_WITH_DASHES.contains(&program) {
        let is_task = program == "mise" && !matches!(rest.first()?.as_str(), "exec" | "x");
        return Some(&rest[rest.iter().position(|it| it == "--").filter(|_| !is_task)? + 1..]);
    }
    let (mut rest, with_value) = WRAPPERS
        .iter()
        .find_map(|(opening, with_value)| Some((after_opening(words, opening)?, with_value)))?;
    // Its own options, `NAME=value`, and the `60s` of a time limit.
    let is_own = |word: &str| {
        word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=')
    };
    while let Some(word) = rest.first().filter(|it| is_own(it)) {
        rest = rest.get(1 + usize::from(is_listed(with_value, word))..)?;
    }
    Some(rest)
}

pub fn limits_time(wrappers: &[String]) -> bool {
    wrappers.iter().any(|word| word.ends_with("timeout"))
}

/// The script of `bash -lc 'pytest | tail'`.
pub fn inline_script(words: &[String]) -> Option<&str> {
    let [shell, option, script, ..] = words else {
        return None;
    };
    let is_inline = option.starts_with('-') && option.ends_with('c');
    (is_inline && is_shell(program_name(shell))).then_some(script)
}

/// The arguments of a command that begins with the words of `opening`, such as `go test`.
pub fn after_opening<'a>(words: &'a [String], opening: &str) -> Option<&'a [String]> {
    let mut expected = opening.split(' ');
    let (program, rest) = words.split_first()?;
    (expected.next()? == program_name(program)).then_some(())?;
    // `cargo +nightly test`
    let rest = rest.get(usize::from(rest.first().is_some_and(|it| it.starts_with('+')))..)?;
    expected.try_fold(rest, |rest, word| (rest.first()? == word).then(|| &rest[1..]))
}

/// `pytest` for `.venv/bin/pytest`, `pytest.exe` and `pytest@9`.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = name.split('@').next().unwrap_or(name);
    [".exe", ".cmd", ".bat"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name)
}

pub fn is_python(program: &str) -> bool {
    matches!(program.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()), "python" | "py")
}

pub fn is_shell(program: &str) -> bool {
    matches!(program, "sh" | "bash" | "zsh" | "dash")
}
