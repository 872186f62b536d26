//! Jupyter notebooks: the code cells in order, as one Python file.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::python::PYTHON;
use crate::scanner::embedded::{Extracted, LineCounter, MarkupToken};
use crate::scanner::language::Language;
use crate::scanner::layout::lexer::{Kind, first_word, lex};
use crate::scanner::limits::Unreadable;
use crate::scanner::outline::MentionForm;
use crate::text::without_bom;

pub static NOTEBOOK: Language = Language {
    name: "Notebook",
    extensions: &["ipynb"],
    holds_data: true,
    extract: Some(extract),
    ..PYTHON
};

/// The magics after whose line a cell goes on in Python.
const PYTHON_CELL_MAGICS: &[&str] = &["time", "timeit", "capture", "prun"];

/// Outputs and all else that is not named here are passed over, never copied.
#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: NotebookMetadata,
}

#[derive(Default, Deserialize)]
struct NotebookMetadata {
    kernelspec: Option<Kernel>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Lines(Vec<String>),
    Text(String),
}

fn extract(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    let (json, mut file) = (&*without_bom(bytes), Extracted::new(&PYTHON));
    if json.trim_ascii().is_empty() {
        return Ok(file);
    }
    let notebook: Notebook = serde_json::from_slice(json).or(Err(Unreadable::NoNotebook))?;
    let language = notebook.metadata.kernelspec.and_then(|kernel| kernel.language);
    let is_python = language.is_none_or(|name| name.to_lowercase().starts_with("python"));
    let mut lines = LineCounter::new(json);
    for cell in notebook.cells {
        let written = cell.source.get();
        // Jupyter writes each line of code on a line of its own, from the one after the bracket.
        let first = written.find('"').unwrap_or_default();
        let line = lines.line(written.as_ptr().addr() - json.as_ptr().addr() + first);
        let source = match serde_json::from_str(written).or(Err(Unreadable::NoNotebook))? {
            CellSource::Lines(lines) => lines.concat(),
            CellSource::Text(text) => text,
        };
        let source = source.replace("\r\n", "\n");
        let code = if cell.cell_type != "code" {
            file.prose.extend(source.bytes().chain([b'\n']));
            Cow::default()
        } else if is_python && !is_foreign(&source) {
            as_python(&source)
        } else {
            // It counts as one statement, and may define any name in it.
            let (text, form) = (source.trim().into(), MentionForm::InMacro);
            file.markup.push(MarkupToken { text, line, form });
            as_statement(source.trim()).into()
        };
        let start = file.append(line, code.as_bytes());
        file.cells.push(start);
    }
    Ok(file)
}

/// Whether a magic such as `%%bash` gives the cell to another program.
fn is_foreign(cell: &str) -> bool {
    let magic = cell.trim_start().strip_prefix("%%");
    magic.is_some_and(|magic| {
        !first_word(magic).is_some_and(|name| PYTHON_CELL_MAGICS.contains(&name))
    })
}

/// A cell with each command to IPython turned into a Python statement that holds its text.
fn as_python(cell: &str) -> Cow<'_, str> {
    if !cell.contains(['%', '!', '?']) {
        return cell.into();
    }
    let tokens = lex(PYTHON.lexicon, cell.as_bytes(), 0..cell.len());
    let (mut python, mut copied, mut depth) = (String::new(), 0, 0);
    for line in tokens.chunk_by(|_, next| next.line_break().is_none() && next.kind != Kind::End) {
        let words: Vec<_> = line.iter().map(|token| &cell.as_bytes()[token.range()]).collect();
        let command = match words[..] {
            _ if depth > 0 => None,
            [b"%" | b"!" | b"?", ..] | [.., b"?"] => Some(0),
            // `files = !ls`
            _ => words
                .windows(2)
                .position(|pair| matches!(pair, [b"=", b"%" | b"!"]))
                .map(|at| at + 1),
        };
        let Some(first) = command else {
            let count = |kind| line.iter().filter(|token| token.kind == kind).count() as isize;
            depth += count(Kind::Open) - count(Kind::Close);
            continue;
        };
        // To the shell, the `#` of a URL starts no comment.
        let (start, last) = (line[first].start(), line[line.len() - 1].end());
        let end = cell.as_bytes()[last..]
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(cell.len(), |at| last + at);
        python.extend([&cell[copied..start], &as_statement(cell[start..end].trim_end())]);
        copied = end;
    }
    (python + &cell[copied..]).into()
}

/// An expression that differs as the text does, takes as many lines, and calls nothing. A bare
/// string could pass for a docstring.
fn as_statement(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("~{text:?}{}", "\n".repeat(text.matches('\n').count()))
}
