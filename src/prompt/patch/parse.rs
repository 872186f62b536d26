//! Reads a unified diff as models write it. Counts are ignored, and line numbers are only hints.

use anyhow::{Context, Result, bail, ensure};

/// What a patch does to one file. Paths are as written; `None` stands for `/dev/null`.
#[derive(Default)]
pub struct FileDiff<'a> {
    pub old: Option<String>,
    pub new: Option<String>,
    pub is_executable: bool,
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Default)]
pub struct Hunk<'a> {
    /// The first number of the `@@` line.
    pub stated_line: Option<usize>,
    pub lines: Vec<Line<'a>>,
    /// Whether the new file ends with a line break, if the hunk says.
    pub final_break: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub role: LineRole,
    /// With its mark, if it has one.
    pub written: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineRole {
    Context,
    Removed,
    Added,
}

impl<'a> Line<'a> {
    pub fn text(self) -> &'a str {
        self.written.strip_prefix([' ', '-', '+']).unwrap_or(self.written)
    }
}

/// Lines that say nothing about the change. No marked line of a hunk starts like one.
const NOISE: [&str; 8] = [
    "index ",
    "Index: ",
    "====",
    "diff ",
    "similarity index ",
    "*** Begin Patch",
    "*** End Patch",
    "*** End of File",
];
const UNSUPPORTED: [&str; 5] =
    ["old mode ", "new mode ", "copy from ", "Binary files ", "GIT binary patch"];

pub fn parse(patch: &str) -> Result<Vec<FileDiff<'_>>> {
    let lines = without_fence(patch);
    let mut parser = PatchParser::default();
    let mut rest = lines.as_slice();
    while !rest.is_empty() {
        rest = &rest[parser.read(rest)?..];
    }
    ensure!(!parser.files.is_empty(), "it is not a unified diff");
    Ok(parser.files)
}

fn without_fence(patch: &str) -> Vec<&str> {
    let lines: Vec<&str> = patch.trim_start().lines().collect();
    let is_fenced = lines.first().is_some_and(|first| first.starts_with("```"));
    lines.into_iter().filter(|line| !(is_fenced && line.starts_with("```"))).collect()
}

#[derive(Default)]
struct PatchParser<'a> {
    files: Vec<FileDiff<'a>>,
    /// After `diff --git`, whose own `---` and `+++` lines start no new file.
    in_git_header: bool,
}

impl<'a> PatchParser<'a> {
    /// Takes in what `lines` starts with, and says how many lines that was.
    fn read(&mut self, lines: &[&'a str]) -> Result<usize> {
        let line = lines[0];
        if let Some((old, new)) = self.path_lines(lines) {
            if !std::mem::take(&mut self.in_git_header) {
                self.files.push(FileDiff::default());
            }
            let file = self.file()?;
            (file.old, file.new) = (path(old), path(new));
            return Ok(2);
        }
        if let Some(paths) = line.strip_prefix("diff --git ") {
            // Paths may hold spaces. Unless the file is renamed, the two are equally long.
            let (old, new) = paths.split_at_checked(paths.len() / 2).unwrap_or_default();
            self.start_file(path(old), path(new));
            self.in_git_header = true;
        } else if let Some(numbers) = line.strip_prefix("@@") {
            self.in_git_header = false;
            let hunk = Hunk { stated_line: first_number(numbers), ..Hunk::default() };
            self.file()?.hunks.push(hunk);
        } else if UNSUPPORTED.iter().any(|start| line.starts_with(start)) {
            bail!("only text can be patched, and it has `{line}`");
        } else if !(self.read_header(line)? || NOISE.iter().any(|start| line.starts_with(start))) {
            self.read_content(line);
        }
        Ok(1)
    }

    /// Within a hunk, `--- x` and `+++ y` may also remove `-- x` and add `++ y`.
    fn path_lines(&self, lines: &[&'a str]) -> Option<(&'a str, &'a str)> {
        let old = lines[0].strip_prefix("--- ")?;
        let new = lines.get(1)?.strip_prefix("+++ ")?;
        let in_hunk = self.files.last().is_some_and(|file| !file.hunks.is_empty());
        let before_hunk = lines.get(2).is_some_and(|next| next.starts_with("@@"));
        let has_prefixes = old.starts_with("a/") && new.starts_with("b/");
        let has_one_side = path(old).is_none() || path(new).is_none();
        (!in_hunk || before_hunk || has_prefixes || has_one_side).then_some((old, new))
    }

    /// Git's extended headers, and those of the patch format that OpenAI's models are trained on.
    fn read_header(&mut self, line: &str) -> Result<bool> {
        let after = |start| line.strip_prefix(start);
        if let Some(mode) = after("new file mode ") {
            ensure!(mode.starts_with("100"), "it creates a link or a submodule");
            let file = self.file()?;
            (file.old, file.is_executable) = (None, mode.trim() == "100755");
        } else if after("deleted file mode ").is_some() {
            self.file()?.new = None;
        } else if let Some(name) = after("rename from ") {
            self.file()?.old = path(name).map(|name| format!("a/{name}"));
        } else if let Some(name) = after("rename to ").or(after("*** Move to: ")) {
            self.file()?.new = path(name).map(|name| format!("b/{name}"));
        } else if let Some(name) = after("*** Update File: ") {
            self.start_file(path(name), path(name));
        } else if let Some(name) = after("*** Add File: ") {
            self.start_file(None, path(name));
        } else if let Some(name) = after("*** Delete File: ") {
            self.start_file(path(name), None);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn read_content(&mut self, written: &'a str) {
        // Words before the first file introduce the patch.
        let Some(file) = self.files.last_mut() else {
            return;
        };
        if file.hunks.is_empty() && !written.is_empty() {
            file.hunks.push(Hunk::default());
        }
        let Some(hunk) = file.hunks.last_mut() else {
            return;
        };
        let role = match written.bytes().next() {
            Some(b'+') => LineRole::Added,
            Some(b'-') => LineRole::Removed,
            Some(b'\\') => {
                hunk.final_break = hunk.lines.last().map(|line| line.role == LineRole::Removed);
                return;
            }
            // A line that lost its mark passes for context only if the file has it.
            _ => LineRole::Context,
        };
        hunk.lines.push(Line { role, written });
    }

    fn start_file(&mut self, old: Option<String>, new: Option<String>) {
        self.files.push(FileDiff { old, new, ..FileDiff::default() });
    }

    fn file(&mut self) -> Result<&mut FileDiff<'a>> {
        self.files.last_mut().context("it names no file in `---` and `+++` lines")
    }
}

/// A path without git's quotes, or the time that `diff` puts after a tab.
fn path(written: &str) -> Option<String> {
    let name = written.split('\t').next().unwrap_or_default().trim();
    let unquoted = gix::quote::ansi_c::undo(name.into()).map(|(name, _)| name.to_string());
    let name = unquoted.unwrap_or_else(|_| name.to_owned()).replace('\\', "/");
    (!matches!(name.as_str(), "/dev/null" | "dev/null" | "a/dev/null" | "b/dev/null"))
        .then_some(name)
}

fn first_number(numbers: &str) -> Option<usize> {
    numbers.trim_start().strip_prefix('-')?.split([',', ' ']).next()?.parse().ok()
}
