//! The comments that the system, the interpreter or a build tool reads.

use memchr::memmem;

use crate::scanner::language::Role;
use crate::scanner::languages::pragmas::{self, push, starts_with_one_of};
use crate::scanner::layout::lexer::words;
use crate::scanner::site::NodeContext;

pub fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    pragmas::comment(site, |run, pragmas| {
        let starts_file = run.len() == site.node.end_byte();
        let mut in_metadata = false;
        for (number, line) in run.split(|&byte| byte == b'\n').enumerate() {
            let text = line.trim_ascii().strip_prefix(b"#").unwrap_or_default().trim_ascii();
            // A script's dependencies stand between `# /// script` and `# ///`.
            in_metadata = text == b"/// script" || (in_metadata && text != b"///");
            let is_header = match number {
                0 if text.starts_with(b"!") => true,
                0 | 1 => declares_encoding(text),
                _ => false,
            };
            if in_metadata
                || (starts_file && is_header)
                || starts_with_one_of(text, &["cython:", "distutils:"])
            {
                push(&mut pragmas.here, text);
            }
        }
    })
}

/// UTF-8 is the default, so tools drop a line that declares it.
fn declares_encoding(comment: &[u8]) -> bool {
    let rest = memmem::find(comment, b"coding").map(|at| &comment[at + "coding".len()..]);
    let Some([b':' | b'=', name @ ..]) = rest else {
        return false;
    };
    words(name).next().is_some_and(|name| !name.to_ascii_lowercase().starts_with(b"utf"))
}
