//! Finds `nowreck hook` in the command line of a settings entry, which users may have added to.

use std::ops::Range;

use tree_sitter::Node;

/// A teammate may have no `nowreck`, or NoWreck 0.17, whose exit status 2 would erase each prompt.
pub const COMMAND: &str = "nowreck hook || echo {}";

/// Where a command line runs the hook.
pub struct OwnCommand<'a> {
    line: &'a str,
    /// The commands that `&&`, `||` and `;` join.
    steps: Vec<Range<usize>>,
    /// The steps that are ours: the hook, and its `|| echo {}`.
    ours: Range<usize>,
}

impl<'a> OwnCommand<'a> {
    pub fn find(line: &'a str) -> Option<Self> {
        let mut parser = crate::scanner::parser_for(&tree_sitter_bash::LANGUAGE.into());
        let tree = parser.parse(Some(line).filter(|it| it.contains("nowreck"))?, None)?;
        let nodes = steps_of(tree.root_node());
        let first = nodes.iter().position(|(node, _)| runs_the_hook(*node, line))?;
        let steps = Vec::from_iter(nodes.iter().map(|(node, end)| node.start_byte()..*end));
        let has_fallback = steps.get(first + 1).is_some_and(|next| {
            let words = line[steps[first].end..next.end].split_whitespace();
            words.map(unquoted).eq(["||", "echo", "{}"])
        });
        Some(Self { line, steps, ours: first..first + 1 + usize::from(has_fallback) })
    }

    /// Our part, as the user has it: `/usr/local/bin/nowreck hook`.
    pub fn text(&self) -> &'a str {
        &self.line[self.span()]
    }

    /// The user's own commands. `None` if there are none.
    pub fn rest(&self) -> Option<String> {
        let previous = self.ours.start.checked_sub(1).map(|at| &self.steps[at]);
        let cut = match (previous, self.steps.get(self.ours.end)) {
            (Some(previous), _) => previous.end..self.span().end,
            (None, Some(next)) => 0..next.start,
            (None, None) => return None,
        };
        Some([&self.line[..cut.start], &self.line[cut.end..]].concat())
    }

    fn span(&self) -> Range<usize> {
        self.steps[self.ours.start].start..self.steps[self.ours.end - 1].end
    }
}

/// Each command with where it ends. The grammar hangs the `> log` of `a && b > log` on the whole list.
fn steps_of(root: Node<'_>) -> Vec<(Node<'_>, usize)> {
    let (mut steps, mut waiting) = (Vec::new(), vec![(root, None)]);
    while let Some((node, mut end)) = waiting.pop() {
        match (node.kind(), node.child_by_field_name("body")) {
            ("program" | "list", _) => {
                let children = Vec::from_iter(node.named_children(&mut node.walk()));
                waiting.extend(children.into_iter().rev().map(|child| (child, end.take())));
            }
            ("redirected_statement", Some(body)) => {
                waiting.push((body, end.or(Some(node.end_byte()))));
            }
            ("comment", _) => {}
            _ => steps.push((node, end.unwrap_or(node.end_byte()))),
        }
    }
    steps
}

fn runs_the_hook(command: Node, line: &str) -> bool {
    let Some(name) = command.child_by_field_name("name").filter(|_| command.kind() == "command")
    else {
        return false;
    };
    let mut cursor = command.walk();
    let arguments = command.children_by_field_name("argument", &mut cursor);
    is_nowreck(&line[name.byte_range()])
        && arguments.map(|it| unquoted(&line[it.byte_range()])).eq(["hook"])
}

pub fn is_nowreck(program: &str) -> bool {
    matches!(unquoted(program).rsplit(['/', '\\']).next(), Some("nowreck" | "nowreck.exe"))
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}
