//! Seeded programs and edits of them. So few names are used that namesakes abound.

use fastrand::Rng;

use crate::case::{Case, Section};

const FUNCTIONS: [&str; 4] = ["load", "save", "run", "Cart"];
const TYPES: [&str; 3] = ["Cart", "Order", "run"];
const VARIABLES: [&str; 2] = ["LIMIT", "load"];
const DEPTH: usize = 3;

#[derive(Clone)]
struct Item {
    role: Role,
    name: &'static str,
    number: u8,
    items: Vec<Item>,
}

#[derive(Clone, Copy)]
enum Role {
    Function,
    Type,
    Block,
    Variable,
    Call,
    Import,
    Table,
    /// What the items of a table are written as: a function, and any other.
    RowWithBody,
    Row,
}

/// How a language writes each [`Role`]. `NAME` and `#` stand for the item's name and number, and
/// `...` for a line of its own with the items inside.
const LANGUAGES: [(&str, [&str; 9]); 7] = [
    (
        "py",
        [
            "def NAME(a#):\n...\n  pass",
            "class NAME:\n...\n  pass",
            "if flag#:\n...\n  pass",
            "NAME = #",
            "NAME(#)",
            "from lib# import NAME",
            "NAME = [\n...\n]",
            "NAME(lambda: [\n  save(#),\n]),",
            "(NAME(), #),",
        ],
    ),
    (
        "ts",
        [
            "function NAME(a#) {\n...\n}",
            "class NAME { size = #; NAME() {\n...\n} }",
            "if (flag#) {\n...\n}",
            "var NAME = #;",
            "NAME(#);",
            "const NAME = require('lib#');",
            "var NAME = {\n...\n};",
            "NAME(a#) {\n...\n},",
            "size#: NAME(),",
        ],
    ),
    (
        "rs",
        [
            "fn NAME(a#: u8) {\n...\n}",
            "struct NAME;\nimpl NAME { fn save(a#: u8) {\n...\n} }",
            "mod part# {\n...\n}",
            "const NAME: u8 = #;",
            "NAME!(#);",
            "use lib#::NAME;",
            "const NAME: &[u8] = &[\n...\n];",
            "NAME(|a#| {\n...\n}),",
            "NAME(#),",
        ],
    ),
    (
        "js",
        [
            "const NAME = (a#) => {\n...\n}",
            "describe('NAME', () => {\n...\n})",
            "it('case #', () => {\n...\n})",
            "const NAME = { size: #, run() {} }",
            "expect(NAME()).toBe(#) // eslint-disable-line",
            "try {\n  NAME(#)\n} catch {}",
            "NAME(\n...\n)",
            "{ size: #, NAME() {\n...\n} },",
            "[NAME(), #],",
        ],
    ),
    (
        "kt",
        [
            "fun NAME(a#: Int) {\n...\n}",
            "class NAME : Base#() {\n  init {\n...\n  }\n}",
            "val part# = lazy {\n...\n}",
            "val NAME = #",
            "val called = NAME(#)",
            "typealias NAME = Type#",
            "val NAME = listOf(\n...\n)",
            "NAME(#) {\n...\n},",
            "NAME(#),",
        ],
    ),
    (
        "php",
        [
            "function NAME($a#) {\n...\n}",
            "class NAME {\n  function run($a#) {\n...\n  }\n}",
            "if ($flag#) {\n...\n} else {\n  run();\n}",
            "$NAME = #;",
            "NAME(#);",
            "require 'lib#/NAME.php';",
            "$NAME = [\n...\n];",
            "'NAME' => function ($a#) {\n...\n},",
            "NAME(#),",
        ],
    ),
    (
        "cpp",
        [
            "auto NAME = [](int a#) {\n...\n};",
            "struct NAME {\n  void run(int a#) {\n...\n  }\n};",
            "#if FLAG#\n...\n#endif",
            "int NAME = #;",
            "int called = NAME(#);",
            "using lib#::NAME;",
            "Row NAME[] = {\n...\n};",
            "[](int a#) {\n...\n},",
            "{NAME(), #},",
        ],
    ),
];

/// A few files in each language, some edited, some only on one side.
pub fn case(seed: u64) -> Case {
    let random = &mut Rng::with_seed(seed);
    let mut sections = Vec::new();
    for (extension, templates) in LANGUAGES {
        for stem in ["app", "lib/app", "lib/other"] {
            let before = items(random, 0);
            let mut after = before.clone();
            (0..random.usize(..4)).for_each(|_| edit(random, &mut after, 0));
            for (kind, items) in [("pre", before), ("post", after)] {
                let mut lines = Vec::from_iter((extension == "php").then(|| "<?php".to_owned()));
                write(&items, &templates, false, "", &mut lines);
                let (kind, args) = (kind.to_owned(), vec![format!("{stem}.{extension}")]);
                sections.extend((random.u8(..10) > 0).then_some(Section { kind, args, lines }));
            }
        }
    }
    let title = format!("seed {seed}");
    Case { title, sections }
}

fn items(random: &mut Rng, depth: usize) -> Vec<Item> {
    let count = random.usize(..=2 * (DEPTH - depth));
    (0..count).map(|_| item(random, depth)).collect()
}

fn item(random: &mut Rng, depth: usize) -> Item {
    let (role, names): (_, &[_]) = match random.u8(..11) {
        0..4 => (Role::Function, &FUNCTIONS),
        4 => (Role::Type, &TYPES),
        5 => (Role::Block, &TYPES),
        6 => (Role::Variable, &VARIABLES),
        7 => (Role::Import, &FUNCTIONS),
        8 => (Role::Table, &VARIABLES),
        _ => (Role::Call, &FUNCTIONS),
    };
    let holds_items = matches!(role, Role::Function | Role::Type | Role::Block);
    Item {
        role,
        name: names[random.usize(..names.len())],
        number: random.u8(..3),
        items: match role {
            _ if depth >= DEPTH => Vec::new(),
            Role::Table => {
                (0..random.usize(4..8)).map(|_| item(random, DEPTH - 1 + depth.min(1))).collect()
            }
            _ if holds_items => items(random, depth + 1),
            _ => Vec::new(),
        },
    }
}

fn edit(random: &mut Rng, items: &mut Vec<Item>, depth: usize) {
    if items.is_empty() {
        return items.push(item(random, depth));
    }
    let (at, other) = (random.usize(..items.len()), random.usize(..items.len()));
    match random.u8(..8) {
        0 => items.insert(at, item(random, depth)),
        1 => items.insert(other, items[at].clone()),
        2 => _ = items.remove(at),
        3 => items.swap(at, other),
        4 => items[at].number += 1,
        _ if depth < DEPTH => edit(random, &mut items[at].items, depth + 1),
        _ => {}
    }
}

fn write(
    items: &[Item],
    templates: &[&str; 9],
    is_table: bool,
    indent: &str,
    lines: &mut Vec<String>,
) {
    for item in items {
        let role = match item.role {
            Role::Function if is_table => Role::RowWithBody,
            _ if is_table => Role::Row,
            role => role,
        };
        let is_table = matches!(role, Role::Table);
        let text = templates[role as usize].replace("NAME", item.name);
        for line in text.lines() {
            let (directive, rest) = line.split_at(usize::from(line.starts_with('#')));
            let line = format!("{directive}{}", rest.replace('#', &item.number.to_string()));
            match &*line {
                "..." => write(&item.items, templates, is_table, &format!("{indent}  "), lines),
                _ => lines.push(format!("{indent}{line}")),
            }
        }
    }
}
