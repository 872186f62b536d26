//! A script in, its commands and the operators between them out.
//!
//! The grammar reads `a && b 2>&1 | c` as `(a && b) 2>&1 | c`, and hangs what follows `<<EOF` on
//! the here-document. So only the order of its nodes is used, and `shell` applies the precedence.

use tree_sitter::Node;

use super::wrappers;

/// A longer or deeper script is not read.
const MAX_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct ShellStatement {
    /// Without quotes and wrappers. Empty for a group.
    pub words: Vec<String>,
    /// What stands in parentheses or braces, in a loop or branch, or after `sh -c`.
    pub group: Vec<ShellStatement>,
    /// What `$(...)` in its words runs.
    pub substituted: Vec<ShellStatement>,
    pub line: usize,
    /// Its status says nothing of the commands in it: a loop, a branch, or `!` before it.
    pub hides_status: bool,
    pub has_time_limit: bool,
    /// The file that takes its standard output, or the variable, as `$out`.
    pub output_file: Option<String>,
    pub drops_errors: bool,
    pub then: ShellOperator,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ShellOperator {
    /// `;`, a new line, or the end.
    #[default]
    Next,
    And,
    Or,
    Pipe,
    Background,
}

pub fn statements(script: &str) -> Option<Vec<ShellStatement>> {
    parse(script, 0)
}

fn parse(script: &str, depth: usize) -> Option<Vec<ShellStatement>> {
    if script.len() > MAX_BYTES {
        return None;
    }
    let script = &script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut parser = crate::scanner::parser_for(&tree_sitter_bash::LANGUAGE.into());
    let tree = parser.parse(script, None)?;
    let mut list = Vec::new();
    read_children(tree.root_node(), script, depth, &mut list)?;
    for statement in &mut list {
        statement.hides_status |= tree.root_node().has_error();
    }
    Some(list)
}

fn read_children(
    node: Node,
    script: &str,
    depth: usize,
    list: &mut Vec<ShellStatement>,
) -> Option<()> {
    node.children(&mut node.walk()).try_for_each(|child| read(child, script, depth + 1, list))
}

fn read(node: Node, script: &str, depth: usize, list: &mut Vec<ShellStatement>) -> Option<()> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut statement =
        ShellStatement { line: node.start_position().row, ..ShellStatement::default() };
    match node.kind() {
        "command" => read_command(node, script, depth, &mut statement)?,
        "subshell" | "compound_statement" => {
            read_children(node, script, depth, &mut statement.group)?;
        }
        "if_statement"
        | "for_statement"
        | "c_style_for_statement"
        | "while_statement"
        | "case_statement"
        | "negated_command" => {
            read_children(node, script, depth, &mut statement.group)?;
            statement.hides_status = true;
        }
        // `out=$(pytest)` has the status of `pytest`.
        "variable_assignment" if captured(node).is_some() => {
            let (name, value) = captured(node)?;
            read_children(value, script, depth, &mut statement.group)?;
            statement.output_file = Some(format!("${}", &script[name.byte_range()]));
        }
        "variable_assignment"
        | "variable_assignments"
        | "declaration_command"
        | "test_command"
        | "unset_command" => read_substitutions(node, script, depth, &mut statement.substituted)?,
        "list"
        | "pipeline"
        | "redirected_statement"
        | "heredoc_redirect"
        | "do_group"
        | "elif_clause"
        | "else_clause"
        | "case_item"
        | "ERROR" => {
            return read_children(node, script, depth, list);
        }
        kind => {
            if let Some(last) = list.last_mut() {
                match kind {
                    "file_redirect" => redirect(node, script, last),
                    "&&" => last.then = ShellOperator::And,
                    "||" => last.then = ShellOperator::Or,
                    "|" | "|&" => last.then = ShellOperator::Pipe,
                    "&" => last.then = ShellOperator::Background,
                    _ => {}
                }
            }
            return Some(());
        }
    }
    list.push(statement);
    Some(())
}

/// The variable and the substitution of `out=$(...)` or `out="$(...)"`.
fn captured(assignment: Node) -> Option<(Node, Node)> {
    let value = assignment.child_by_field_name("value")?;
    let is_quoted = value.kind() == "string" && value.named_child_count() == 1;
    let value = if is_quoted { value.named_child(0)? } else { value };
    assignment
        .child_by_field_name("name")
        .zip((value.kind() == "command_substitution").then_some(value))
}

fn read_command(
    node: Node,
    script: &str,
    depth: usize,
    statement: &mut ShellStatement,
) -> Option<()> {
    let mut words = Vec::new();
    for child in node.children(&mut node.walk()) {
        match child.kind() {
            "file_redirect" => redirect(child, script, statement),
            "variable_assignment" | "herestring_redirect" => {}
            _ => words.push(unquoted(child, script)),
        }
    }
    read_substitutions(node, script, depth, &mut statement.substituted)?;
    let inner = wrappers::unwrapped(&words);
    statement.has_time_limit = wrappers::limits_time(&words[..words.len() - inner.len()]);
    match wrappers::inline_script(inner) {
        Some(script) => {
            statement.group = parse(script, depth + 1)?;
            statement.group.iter_mut().for_each(|it| it.line += statement.line);
        }
        None => statement.words = inner.to_vec(),
    }
    Some(())
}

fn read_substitutions(
    node: Node,
    script: &str,
    depth: usize,
    list: &mut Vec<ShellStatement>,
) -> Option<()> {
    match node.kind() {
        _ if depth > MAX_DEPTH => None,
        "command_substitution" | "process_substitution" => read_children(node, script, depth, list),
        _ => (node.named_children(&mut node.walk()))
            .try_for_each(|child| read_substitutions(child, script, depth + 1, list)),
    }
}

fn redirect(node: Node, script: &str, statement: &mut ShellStatement) {
    let Some(target) = node.child_by_field_name("destination") else {
        return;
    };
    match script[node.start_byte()..target.start_byte()].trim() {
        ">" | ">>" | ">|" | "1>" | "1>>" | "&>" | "&>>" => {
            statement.output_file = Some(unquoted(target, script));
        }
        "2>" | "2>>" => statement.drops_errors = true,
        _ => {}
    }
}

/// A word as the program gets it, but that `$name` stays as it is written.
fn unquoted(node: Node, script: &str) -> String {
    let text = &script[node.byte_range()];
    match node.kind() {
        "command_name" | "concatenation" => {
            node.children(&mut node.walk()).map(|part| unquoted(part, script)).collect()
        }
        "string" | "raw_string" => text.get(1..text.len().max(1) - 1).unwrap_or_default().into(),
        _ => text.to_owned(),
    }
}
