//! JSON, with the comments and trailing commas of `tsconfig.json`.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::tree::{DataError, DataNode, DataValue, LineBreaks};

pub fn read(text: &str) -> Result<DataNode, DataError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => DataError::PastLimit,
            _ => DataError::Syntax { line: error.line_display() as u32 },
        }
    })?;
    let lines = LineBreaks::of(text);
    Ok(parsed.value.map_or_else(DataNode::empty, |value| node(0, value, &lines)))
}

fn node(start: usize, value: Value, lines: &LineBreaks) -> DataNode {
    let value = match value {
        Value::StringLit(string) => DataValue::Scalar(string.value.into_owned()),
        Value::NumberLit(number) => DataValue::Literal(number.value.into()),
        Value::BooleanLit(boolean) => DataValue::Literal(boolean.value.to_string()),
        Value::NullKeyword(_) => DataValue::Literal("null".into()),
        Value::Array(array) => {
            let items = array.elements.into_iter();
            DataValue::List(items.map(|item| node(item.start(), item, lines)).collect())
        }
        Value::Object(object) => {
            let entries = object.properties.into_iter().map(|property| {
                let value = node(property.name.start(), property.value, lines);
                (property.name.into_string(), value)
            });
            DataValue::Map(entries.collect())
        }
    };
    DataNode { line: lines.line_at(start), value }
}
