//! TOML, whose tables, dotted keys and inline tables are all maps.

use toml::de::DeTable;
use toml::de::DeValue;

use super::tree::{DataError, DataNode, DataValue, LineBreaks};

pub fn read(text: &str) -> Result<DataNode, DataError> {
    let lines = LineBreaks::of(text);
    let table = DeTable::parse(text).map_err(|error| DataError::Syntax {
        line: lines.line_at(error.span().map_or(0, |span| span.start)),
    })?;
    Ok(node(0, &DeValue::Table(table.into_inner()), &lines))
}

fn node(start: usize, value: &DeValue, lines: &LineBreaks) -> DataNode {
    let value = match value {
        DeValue::String(string) => DataValue::Scalar(string.to_string()),
        DeValue::Integer(number) => DataValue::Literal(number.to_string()),
        DeValue::Float(number) => DataValue::Literal(number.to_string()),
        DeValue::Boolean(boolean) => DataValue::Literal(boolean.to_string()),
        DeValue::Datetime(time) => DataValue::Literal(time.to_string()),
        DeValue::Array(items) => DataValue::List(
            items.iter().map(|item| node(item.span().start, item.get_ref(), lines)).collect(),
        ),
        DeValue::Table(table) => {
            let mut entries = Vec::from_iter(table.iter().map(|(key, value)| {
                (key.get_ref().to_string(), node(key.span().start, value.get_ref(), lines))
            }));
            entries.sort_by_key(|(_, node)| node.line);
            DataValue::Map(entries)
        }
    };
    DataNode { line: lines.line_at(start), value }
}
