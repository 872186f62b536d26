//! YAML, built from the parser's events so that no alias is expanded.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, Tag};

use super::tree::{DataError, DataNode, DataValue};

const MAX_DEPTH: usize = 256;
/// Each costs a parse.
const MOST_OUTDENTED_BRACKETS: usize = 15;
/// Such a bracket is moved so many columns, which is past any key.
const WIDE_INDENT: usize = 256;

/// A list or map whose end has not come yet. A map holds its keys and values in turn.
#[derive(Default)]
struct OpenNode {
    line: u32,
    children: Vec<DataNode>,
}

/// YAML wants a closing bracket indented more than its key. The readers of most tools do not.
pub fn read(text: &str) -> Result<DataNode, DataError> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..=MOST_OUTDENTED_BRACKETS {
        let tree = read_strictly(&text);
        let Err(DataError::Syntax { line }) = tree else { return tree };
        let above = text.split_inclusive('\n').take((line as usize).saturating_sub(1));
        let start = above.map(str::len).sum();
        let rest = text[start..].trim_start_matches(' ');
        if !rest.starts_with([']', '}']) || text.len() - rest.len() - start >= WIDE_INDENT {
            return tree;
        }
        text.to_mut().insert_str(start, &" ".repeat(WIDE_INDENT));
    }
    Err(DataError::PastLimit)
}

fn read_strictly(text: &str) -> Result<DataNode, DataError> {
    let (mut current, mut outer) = (OpenNode::default(), Vec::new());
    let mut source = text.chars().enumerate();
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| DataError::Syntax { line: error.marker().line() as u32 })?;
        let line = span.start.line() as u32;
        let node = match event {
            Event::Scalar(value, style, _, tag) => {
                DataNode { line, value: scalar(&value, style, tag.as_deref()) }
            }
            Event::Alias(_) => {
                DataNode { line, value: DataValue::Scalar(spelling(&mut source, span)) }
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                if outer.len() == MAX_DEPTH {
                    return Err(DataError::PastLimit);
                }
                outer.push(std::mem::replace(&mut current, OpenNode { line, children: vec![] }));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let OpenNode { line, children } =
                    std::mem::replace(&mut current, outer.pop().unwrap_or_default());
                let is_map = event == Event::MappingEnd;
                DataNode {
                    line,
                    value: if is_map { map(children) } else { DataValue::List(children) },
                }
            }
            _ => continue,
        };
        current.children.push(node);
    }
    let mut documents = current.children;
    documents.retain(|document| document.text() != Some("null"));
    Ok(match documents.len() {
        0 | 1 => documents.pop().unwrap_or_else(DataNode::empty),
        _ => DataNode { line: 1, value: DataValue::List(documents) },
    })
}

fn scalar(value: &str, style: ScalarStyle, tag: Option<&Tag>) -> DataValue {
    let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
    let is_number = || value.contains(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_ok();
    match (tag.filter(|tag| !tag.is_yaml_core_schema()), value) {
        // `!Ref Bucket` is not the text `Bucket`.
        (Some(tag), _) => DataValue::Scalar(format!("{}{} {value}", tag.handle, tag.suffix)),
        (None, "" | "~" | "null") if is_plain => DataValue::Literal("null".into()),
        (None, _) if is_plain && (matches!(value, "true" | "false") || is_number()) => {
            DataValue::Literal(value.into())
        }
        (None, _) => DataValue::Scalar(value.into()),
    }
}

/// The text of a span. Spans count characters and come in order, so one pass serves them all.
fn spelling(source: &mut impl Iterator<Item = (usize, char)>, span: Span) -> String {
    let rest = source.skip_while(|&(index, _)| index < span.start.index());
    rest.take(span.len()).map(|(_, character)| character).collect()
}

fn map(children: Vec<DataNode>) -> DataValue {
    let (mut children, mut entries) = (children.into_iter(), Vec::new());
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        // `?` is YAML's own mark for a key that is a list or a map.
        entries.push((key.text().unwrap_or("?").into(), DataNode { line: key.line, ..value }));
    }
    DataValue::Map(entries)
}
