//! The shell: `sh`, Bash and Bats.

mod conventions;
mod gaps;
mod layout;
mod modules;
mod testing;

use std::borrow::Cow;

use memchr::memmem;
use tree_sitter::Node;

use super::common::{closure, declaration, function, skip, skip_if, verbatim};
use super::evaluation::{Evaluates, initialiser};
use super::literals::literal;
use crate::scanner::language::{Definition, Imported, Language, Name, Role};
use crate::scanner::layout::units::Ending;
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{Level, NodeContext, child_of_kind, only_part, parts};

pub static SHELL: Language = Language {
    name: "Shell",
    extensions: &["sh", "bash", "bats"],
    conventions: &conventions::CONVENTIONS,
    testing: &testing::TESTING,
    interpreters: &["sh", "bash"],
    holds_data: true,
    grammar: || tree_sitter_bash::LANGUAGE.into(),
    nodes: &[&[
        ("function_definition", function_or_test),
        ("declaration_command", declaration),
        ("variable_assignment", assignment),
        ("command", command),
        ("command_substitution", closure),
        ("word", word),
        ("comment", comment),
        // `"$dir"/run` is one word, and `"$dir" /run` two.
        ("concatenation", |_| Role::Tagged(b"+".into())),
        ("string", |site| literal(site, holds_code, |text| text)),
        ("expansion", |site| literal(site, holds_code, |text| text)),
        ("heredoc_body", skip_unless_it_runs_code),
        ("heredoc_end", heredoc_text),
        ("raw_string", verbatim),
        ("string_content", skip),
        ("heredoc_content", skip),
    ]],
    tokens: &[
        (";", semicolon),
        (";;", skip),
        ("function", skip),
        ("(", parenthesis),
        (")", parenthesis),
        ("[", bracket),
        ("[[", bracket),
        ("]", bracket),
        ("]]", bracket),
        ("`", backtick),
        ("$(", |_| Role::Token(b"$(".into())),
    ],
    order,
    targets: &[
        ("variable_assignment", "name"),
        ("for_statement", "variable"),
        ("declaration_command", ""),
    ],
    lexicon: layout::lexicon,
    ending: Ending::SemicolonOrLineEnd,
    classify: layout::classify,
    repair: Some(layout::repair),
    ..Language::DEFAULTS
};

/// `source` runs a script, and no formatter sorts such lines.
fn order<'t>(site: &NodeContext<'_, 't>, role: &Role<'t>) -> Order {
    let evaluates = |node: Node| {
        let expands = node.kind().ends_with("expansion") || node.kind().ends_with("substitution");
        if expands { Evaluates::Code } else { Evaluates::Parts }
    };
    match role {
        Role::Define(_) => {
            Order::from(initialiser(site, site.field("value"), evaluates)).overriding()
        }
        _ => Effect::Runs.into(),
    }
}

fn holds_code(part: Node) -> bool {
    part.kind().ends_with("expansion")
        || matches!(part.kind(), "command_substitution" | "string" | "concatenation")
}

/// A test of Bats has a title and no name.
fn function_or_test<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.bytes(site.node).starts_with(b"@test") { Role::Closure } else { function(site) }
}

/// In `LANG=C sort` the assignment holds for one command, and defines nothing.
fn assignment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let defines = site.level == Level::Top
        && !matches!(site.parent().kind(), "command" | "c_style_for_statement" | "negated_command")
        && child_of_kind(site.node, "+=").is_none();
    let name = site.field("name").filter(|name| defines && name.kind() == "variable_name");
    name.map(|name| Definition::new(SymbolKind::Variable, site.name(name))).into()
}

fn command<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let Some(word) = site.field("name").and_then(only_part) else {
        return Role::Plain;
    };
    if word.kind() != "word" {
        let name = last_component(site, word).map(|text| Name { text, range: word.byte_range() });
        return name.map_or(Role::Plain, Role::Call);
    }
    let is_alone = site.level == Level::Top
        && site.parent().kind() == "program"
        && parts(site.node).count() == 2;
    match (site.bytes(word), site.field("argument")) {
        (b"source" | b".", Some(path)) if is_alone => {
            Role::Import(vec![Imported::unnamed(site.text(path)).with(&site.text(word))])
        }
        // These steer the shell, as keywords do elsewhere.
        (b"return" | b"break" | b"continue" | b":" | b"." | b"[", _) => Role::Plain,
        _ => Role::Call(site.name(word)),
    }
}

/// `build.sh` of `./build.sh` or `"$ROOT/build.sh"`.
fn last_component(site: &NodeContext, word: Node) -> Option<String> {
    let path = site.text(word);
    let name = path.rsplit_once('/')?.1.trim_matches(['"', '\'']);
    let is_plain = |c: char| c.is_alphanumeric() || "._-".contains(c);
    (!name.is_empty() && name.chars().all(is_plain)).then(|| name.to_owned())
}

/// A script that a command names by its path may be claimed by its file name.
fn word<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let name = site.bytes(site.node).contains(&b'/').then(|| last_component(site, site.node));
    name.flatten().map_or(Role::Plain, |name| Role::Naming(vec![name]))
}

/// The system reads `#!`, and a batch scheduler its own options.
fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let text = site.bytes(site.node).trim_ascii_end();
    let is_read = site.node.start_byte() == 0 && text.starts_with(b"#!")
        || [&b"#SBATCH "[..], b"#PBS ", b"#BSUB "].iter().any(|mark| text.starts_with(mark));
    if is_read { Role::Token(text.into()) } else { Role::Skip }
}

fn skip_unless_it_runs_code<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(child_of_kind(site.node, "command_substitution").is_none())
}

/// The grammar leaves some of a heredoc's text out of its nodes, so all of it counts at its label.
fn heredoc_text<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (redirect, text) = (site.parent(), &site.source.text);
    let body = child_of_kind(redirect, "heredoc_body").unwrap_or(site.node).start_byte();
    let lines = &text[text[..body].trim_ascii_end().len()..site.node.end_byte()];
    // The rest of the line that opens it is formatting.
    let lines = &lines[memmem::find(lines, b"\n").unwrap_or(0)..];
    if child_of_kind(redirect, "<<-").is_none() {
        return Role::Text(lines.into());
    }
    let lines = lines.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| &line[line.iter().take_while(|&&byte| byte == b'\t').count()..]);
    Role::Text(Cow::Owned(lines.collect::<Vec<_>>().join(&b'\n')))
}

/// A semicolon stands for a line break, but not in `for ((;;))`.
fn semicolon<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(site.parent().kind() != "c_style_for_statement" || site.next_token() == b"do")
}

/// `function f()` is `function f`, and a pattern of `case` needs no opening parenthesis.
fn parenthesis<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    skip_if(match site.parent().kind() {
        "case_item" => site.node.kind() == "(",
        parent => parent == "function_definition" && !site.bytes(site.parent()).starts_with(b"@"),
    })
}

/// The grammar accepts `[-f a]`, which the shell does not.
fn bracket<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    let (text, node) = (&site.source.text, site.node);
    let inside = if site.position == 0 { node.end_byte() } else { node.start_byte() - 1 };
    let touches = text.get(inside).is_some_and(|byte| !byte.is_ascii_whitespace());
    if touches && site.parent().kind() == "test_command" { verbatim(site) } else { Role::Plain }
}

/// Backticks are `$(` and `)`, unless they hold a backslash, which they read otherwise.
fn backtick<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    if site.bytes(site.parent()).contains(&b'\\') {
        return Role::Plain;
    }
    Role::Token(if site.position == 0 { &b"$("[..] } else { b")" }.into())
}
