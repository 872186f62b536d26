//! A command's output, as the runners printed it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Of a longer output only the end is read, where the summaries stand.
const MAX_BYTES: usize = 1 << 20;

pub struct CleanOutput {
    /// Without colours, prefixes and the line's own echoes. Every line ends with `\n`.
    pub text: String,
    /// The commands that task runners say they ran: `tsc --noEmit` for `$ tsc --noEmit`.
    pub announced: Vec<String>,
    /// The number of lines, as `head` and `tail` counted them.
    pub line_count: usize,
}

impl CleanOutput {
    pub fn new(output: &str, echoes: &[String]) -> Self {
        let output = &output[output.ceil_char_boundary(output.len().saturating_sub(MAX_BYTES))..];
        let mut clean = Self { text: String::new(), announced: Vec::new(), line_count: 0 };
        for line in output.lines() {
            clean.line_count += 1;
            // A progress bar overwrites its line.
            let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
            let line = without_colours(line);
            let line = without_prefix(&line).trim_end();
            if let Some(command) = line.strip_prefix("$ ").or_else(|| announced_by_npm(line)) {
                clean.announced.push(command.to_owned());
            } else if line.is_empty()
                || !echoes.iter().flat_map(|it| it.lines()).any(|it| it.trim() == line.trim())
            {
                clean.text.extend([line, "\n"]);
            }
        }
        clean
    }

    /// Whether a task runner says that its task failed.
    pub fn tells_of_failed_task(&self) -> bool {
        const SIGNS: [&str; 9] = [
            "ERROR task failed",
            "ELIFECYCLE",
            "npm error",
            "npm ERR!",
            "error: script \"",
            "error Command failed",
            ": *** [",
            "run failed: command",
            "BUILD FAIL",
        ];
        SIGNS.iter().any(|sign| self.text.contains(sign))
    }

    /// The last count such as `11 passed` or `11 passing`.
    pub fn passes(&self) -> Option<u32> {
        self.text.rmatch_indices(" pass").find_map(|(at, _)| {
            self.text[..at].rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        })
    }

    pub fn tells_of_successful_build(&self) -> bool {
        self.text.contains("BUILD SUCCESS") && !self.tells_of_failed_task()
    }

    /// Whether a task had no recipe, or was only `echo "no tests yet"`.
    pub fn tells_of_idle_task(&self) -> bool {
        let is_echo = |line: &String| line.starts_with("echo ") && !line.contains(['&', ';', '|']);
        self.line_count == 1 && self.text.contains("Nothing to be done for")
            || self.announced.len() <= 2 && self.announced.last().is_some_and(is_echo)
    }

    /// Whether anything in it sounds like a complaint.
    pub fn complains(&self) -> bool {
        const COMPLAINT: &str = r"(?mi-u)(^|[ :\[(])(errors?|err!|fail(ed|ures?|s)?|fatal|panic|abort(ed)?|cannot|can't|could not|unable|not found|no such|missing|unknown|invalid|denied|killed|terminated|timed out|traceback|usage:)([ :\]).,!\[]|$)|^\S+:[0-9]+:|^ *\^+$|\^--";
        const NONE: &str = r"(?i-u)\b(0|no|without) (errors?|fail(ed|ures?|s)?)\b";
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [COMPLAINT, NONE].map(|it| Regex::new(it).expect("the pattern is valid"))
        });
        !self.text.trim().is_empty() && {
            let [complaint, none] = &*PATTERNS;
            complaint.is_match(&none.replace_all(self.text.as_bytes(), b""))
                || self.tells_of_failed_task()
        }
    }
}

fn without_colours(line: &str) -> Cow<'_, str> {
    match line.contains('\u{1b}') {
        true => anstream::adapter::strip_str(line).to_string().into(),
        false => line.into(),
    }
}

/// npm writes `> cart@1.0.0 lint`, and then `> eslint .`.
fn announced_by_npm(line: &str) -> Option<&str> {
    line.strip_prefix("> ")
        .filter(|it| it.starts_with(|c: char| c.is_ascii_lowercase() || c == '@'))
}

/// Drops mise's `[test:unit] `, Turborepo's `web:test: `, the `packages/web test: ` of pnpm or Bun,
/// and Compose's `web-1  | `. Maven's `[INFO] ` stays.
fn without_prefix(line: &str) -> &str {
    let is_name = |name: &str| {
        let is_in_name = |b: u8| b.is_ascii_alphanumeric() || b":-_/@.".contains(&b);
        !name.bytes().all(|b| b.is_ascii_uppercase()) && name.bytes().all(is_in_name)
    };
    let is_task =
        |name: &str| ["test", "lint", "type", "check", "build"].iter().any(|it| name.contains(it));
    let in_brackets = || line.strip_prefix('[')?.split_once(']').filter(|(name, _)| is_name(name));
    let is_container = |(name, _): &(&str, &str)| {
        let parts = name.trim_end().rsplit_once('-');
        parts.is_some_and(|(service, number)| is_name(service) && number.parse::<u8>().is_ok())
    };
    let before_colon = || {
        let (label, rest) =
            line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
        let (package, task) = label.split_once([' ', ':'])?;
        (is_name(package) && is_name(task) && is_task(task) && !task.contains(char::is_uppercase))
            .then_some(rest)
    };
    match in_brackets().or_else(|| line.split_once(" |").filter(is_container)) {
        Some((_, rest)) => rest.strip_prefix(' ').unwrap_or(rest),
        None => before_colon().unwrap_or(line),
    }
}
