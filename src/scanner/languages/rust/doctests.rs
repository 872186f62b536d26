//! The code in doc comments, which `cargo test` compiles and runs.

use crate::scanner::language::Role;
use crate::scanner::languages::pragmas::{self, push, starts_with_one_of};
use crate::scanner::site::NodeContext;

/// The words after a fence that leave its block Rust. With `ignore` it is not compiled.
const ATTRIBUTES: &[&str] = &[
    "rust",
    "no_run",
    "should_panic",
    "compile_fail",
    "edition",
    "test_harness",
    "standalone_crate",
    "ignore-",
    "E0",
];

pub fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    pragmas::comment(site, |run, pragmas| {
        let [mut inner, mut outer] = <[Markdown; 2]>::default();
        // Whether the open `/*! */` or `/** */` is an inner one.
        let mut block = None;
        for line in run.split(|&byte| byte == b'\n') {
            let (is_inner, text) = match (block, line.trim_ascii()) {
                (Some(is_inner), [b'*', text @ ..] | text) => (is_inner, text),
                (None, [b'/', b'/', mark @ (b'/' | b'!'), text @ ..]) => (*mark == b'!', text),
                (None, [b'/', b'*', mark @ (b'*' | b'!'), text @ ..]) => {
                    (*block.insert(*mark == b'!'), text)
                }
                // What a compiler's tests expect: `//@ check-pass`, `//~ ERROR`.
                (None, text @ [b'/', b'/', b'@' | b'~', ..]) => {
                    push(&mut pragmas.here, text);
                    continue;
                }
                _ => continue,
            };
            block = block.filter(|_| !line.trim_ascii_end().ends_with(b"*/"));
            if is_inner { &mut inner } else { &mut outer }.read(text);
        }
        pragmas.here.extend(inner.code);
        pragmas.for_next = outer.code;
    })
}

#[derive(Default)]
struct Markdown {
    code: Vec<u8>,
    /// Whether the open fence holds Rust.
    fence: Option<bool>,
    in_paragraph: bool,
    /// There, an indented line goes on with an item.
    in_list: bool,
}

impl Markdown {
    fn read(&mut self, line: &[u8]) {
        let text = line.trim_ascii();
        let is_indented = line.starts_with(b"     ") || line.starts_with(b"\t");
        if starts_with_one_of(text, &["```", "~~~"]) {
            let words = text.split(|byte| b"`~, ".contains(byte)).filter(|it| !it.is_empty());
            let is_rust = words.clone().all(|word| starts_with_one_of(word, ATTRIBUTES));
            self.fence = self.fence.is_none().then_some(is_rust);
            self.in_paragraph = false;
            if self.fence == Some(true) {
                let attributes: Vec<_> = words.filter(|word| word != b"rust").collect();
                push(&mut self.code, &attributes.join(&b','));
            }
        } else if text.is_empty() {
            self.in_paragraph = false;
        } else if self.fence.is_some() || (is_indented && !self.in_paragraph && !self.in_list) {
            if self.fence != Some(false) {
                push(&mut self.code, text);
            }
        } else {
            let is_item = matches!(text, [b'-' | b'*' | b'+', b' ', ..] | [b'0'..=b'9', b'.', ..]);
            self.in_list =
                is_item || (self.in_list && (self.in_paragraph || line.starts_with(b"  ")));
            self.in_paragraph = true;
        }
    }
}
