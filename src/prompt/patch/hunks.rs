//! Applies hunks to a text, each at the one place where its old lines are found.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::parse::{Hunk, Line, LineRole};

/// The lines that a hunk replaces, without the context at its edges.
struct Edit<'a> {
    old: Range<usize>,
    new: Vec<HunkPiece<'a>>,
}

enum HunkPiece<'a> {
    /// A line of the file, with its own line break.
    Kept(&'a str),
    Added(&'a str),
}

pub fn apply(text: &str, hunks: &[Hunk]) -> Result<String> {
    let file: Vec<&str> = text.split_inclusive('\n').collect();
    let mut edits = Vec::new();
    for (index, hunk) in hunks.iter().enumerate() {
        edits.extend(edit_of(&file, hunk).with_context(|| format!("hunk {}", index + 1))?);
    }
    edits.sort_by_key(|edit| (edit.old.start, edit.old.end));

    let mut pieces = Vec::new();
    let mut done = 0;
    for edit in edits {
        ensure!(done <= edit.old.start, "two hunks change line {}", edit.old.start + 1);
        pieces.extend(file[done..edit.old.start].iter().map(|line| HunkPiece::Kept(line)));
        pieces.extend(edit.new);
        done = edit.old.end;
    }
    pieces.extend(file[done..].iter().map(|line| HunkPiece::Kept(line)));

    let stated_break =
        hunks.iter().rev().find_map(|hunk| hunk.final_break).filter(|_| done == file.len());
    Ok(join(text, &pieces, stated_break.unwrap_or(text.is_empty() || text.ends_with('\n'))))
}

/// New lines end as most lines of the original do.
fn join(original: &str, pieces: &[HunkPiece], final_break: bool) -> String {
    let is_crlf = 2 * original.matches("\r\n").count() > original.matches('\n').count();
    let mut text = String::with_capacity(original.len());
    for piece in pieces {
        let (HunkPiece::Kept(line) | HunkPiece::Added(line)) = piece;
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str(if is_crlf { "\r\n" } else { "\n" });
        }
    }
    if !final_break {
        text.truncate(without_break(&text).len());
    }
    text
}

fn without_break(line: &str) -> &str {
    line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line)
}

fn edit_of<'a>(file: &[&'a str], hunk: &Hunk<'a>) -> Result<Option<Edit<'a>>> {
    let is_change = |line: &Line| line.role != LineRole::Context;
    let (Some(first), Some(last)) =
        (hunk.lines.iter().position(is_change), hunk.lines.iter().rposition(is_change))
    else {
        return Ok(None);
    };
    let mut changes = hunk.lines[first..=last].to_vec();
    if file.is_empty() {
        // In a new file, a blank line that lost its mark can only be an added one.
        for line in changes.iter_mut().filter(|line| line.text().is_empty()) {
            line.role = LineRole::Added;
        }
    }
    let start =
        locate(file, &hunk.lines[..first], &changes, &hunk.lines[last + 1..], hunk.stated_line)?;

    let mut edit = Edit { old: start..start, new: Vec::new() };
    for line in changes {
        match line.role {
            LineRole::Added => edit.new.push(HunkPiece::Added(line.text())),
            LineRole::Context => edit.new.push(HunkPiece::Kept(file[edit.old.end])),
            LineRole::Removed => {}
        }
        edit.old.end += usize::from(line.role != LineRole::Added);
    }
    Ok(Some(edit))
}

/// The index of the first line that changes.
fn locate(
    file: &[&str],
    above: &[Line],
    changes: &[Line],
    below: &[Line],
    stated: Option<usize>,
) -> Result<usize> {
    let old: Vec<Line> = [above, changes, below]
        .concat()
        .into_iter()
        .filter(|line| line.role != LineRole::Added)
        .collect();
    if old.iter().all(|line| line.written.is_empty()) && (file.is_empty() || old.is_empty()) {
        // Only the end of the file bears out a line number.
        ensure!(
            file.is_empty() || stated == Some(file.len()),
            "it has no context lines to place it by"
        );
        return Ok(file.len());
    }
    // Models pad a hunk with blank lines, which may hang over the end of the file.
    let padding = below.iter().rev().take_while(|line| line.text().trim().is_empty()).count();
    let unpadded = &old[..(old.len() - padding).max(1)];
    let find = |lines: &[Line], same: fn(&str, Line) -> bool| -> Vec<usize> {
        let fits = |there: &[&str]| there.iter().zip(lines).all(|(there, line)| same(there, *line));
        file.windows(lines.len())
            .enumerate()
            .filter_map(|(start, there)| fits(there).then_some(start))
            .collect()
    };
    let mut places = find(&old, |there, line| without_break(there) == line.text());
    if places.is_empty() {
        places = find(unpadded, nearly_same);
    }
    let start =
        match places[..] {
            [] => bail!("{}", describe_mismatch(file, &old)),
            [only] => only,
            _ => (places.iter().copied().find(|start| Some(start + 1) == stated)).with_context(
                || format!("its context is ambiguous: it fits in {} places", places.len()),
            )?,
        };
    Ok(start + above.len())
}

/// Forgives white space at the end, and a context line with no mark. Indentation must agree.
fn nearly_same(there: &str, line: Line) -> bool {
    let there = there.trim_end();
    there == line.text().trim_end()
        || (line.role == LineRole::Context && there == line.written.trim_end())
}

fn describe_mismatch(file: &[&str], old: &[Line]) -> String {
    let missing = old.iter().find(|line| {
        !line.written.is_empty() && !file.iter().any(|there| nearly_same(there, **line))
    });
    match missing {
        Some(line) => format!("its context was not found: the file has no line `{}`", line.text()),
        None => "its context was not found: the file has those lines, but not together".to_owned(),
    }
}
