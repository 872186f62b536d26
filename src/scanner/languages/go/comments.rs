//! The comments that the compiler, `go test` and code generators read.

use crate::scanner::language::Role;
use crate::scanner::languages::pragmas::{self, lines, push, starts_with_one_of};
use crate::scanner::site::NodeContext;

pub fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    pragmas::comment(site, |run, pragmas| {
        let next = site.source.token_index(site.node.end_byte());
        // The comment above it is C.
        if site.source.reads(next, &["import", "\"C\""]) {
            return push(&mut pragmas.here, run.trim_ascii());
        }
        if site.source.token(next) == b"}" && is_in_example(site) {
            let output = lines(run).skip_while(|line| !starts_output(line));
            output.for_each(|line| push(&mut pragmas.here, line));
        }
        let heads_file = matches!(site.source.token(next), b"package" | b"import");
        let directives = if heads_file { &mut pragmas.here } else { &mut pragmas.for_next };
        let written = run.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        written.filter(|line| is_directive(line)).for_each(|line| push(directives, line));
    })
}

fn is_directive(comment: &[u8]) -> bool {
    // `// +build linux`, or a generator's marker such as `// +kubebuilder:validation:Minimum=1`.
    let is_marker = lines(comment).any(|text| matches!(text, [b'+', b'a'..=b'z', ..]));
    is_marker || starts_with_one_of(comment, &["//go:", "//export ", "//extern ", "//line "])
}

fn is_in_example(site: &NodeContext) -> bool {
    let name = site.ancestors.get(1).and_then(|function| function.child_by_field_name("name"));
    name.is_some_and(|name| site.bytes(name).starts_with(b"Example"))
}

fn starts_output(line: &[u8]) -> bool {
    starts_with_one_of(&line.to_ascii_lowercase(), &["output:", "unordered output:"])
}
