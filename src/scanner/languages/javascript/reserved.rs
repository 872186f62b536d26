//! Reserved words that stand as plain names. The grammar rejects them, but for properties.

use crate::scanner::conventions::lists;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

const RESERVED: &str = "break case catch class const continue debugger default delete do else export \
    extends false finally for function if import in instanceof new null return super switch this \
    throw true try typeof var void while with";

pub fn mend_reserved_names(source: &Source) -> impl Iterator<Item = Mend> {
    let names = in_tags(source).chain(in_module_lists(source));
    let reserved = names.filter(|&index| lists(RESERVED, source.token(index)));
    reserved.map(|index| Mend::Replace(source.tokens[index].start(), b'_'))
}

/// `<label for="a" class={b}>`, `<this.Row />` and `</var>`.
fn in_tags(source: &Source) -> impl Iterator<Item = usize> {
    source.find_word("<").flat_map(move |open| {
        let name = open + 1 + usize::from(source.token(open + 1) == b"/");
        let is_within = move |&index: &usize| {
            let is_plain = |kind| matches!(kind, Kind::Word | Kind::Text);
            matches!(source.token(index), b"{" | b"." | b"-" | b":" | b"=")
                || source.tokens.get(index).is_some_and(|it| is_plain(it.kind))
        };
        let end = source.outermost(name).find(|index| !is_within(index)).unwrap_or(name);
        let is_closed = source.reads(end, &["/", ">"])
            || source.token(end) == b">" && source.token_before(end) != b"=";
        let is_tag = end > name && is_closed && source.touches_previous(name);
        let within = source.outermost(name).take_while(move |&index| is_tag && index < end);
        // `const isLow = a<b` above `return c > d` is no tag.
        within.filter(|&index| {
            source.tokens[index].line_break().is_none()
                || matches!(source.token(index + 1), b"=" | b":" | b"-" | b"/" | b">")
        })
    })
}

/// `export { remove as delete }`, `import a, { new as make }` and `export * as try`.
fn in_module_lists(source: &Source) -> impl Iterator<Item = usize> {
    let starts = source.find_word("import").chain(source.find_word("export"));
    let starts = starts.filter(|&start| source.token_before(start) != b".");
    let names = starts.flat_map(|start| {
        let open = start + if source.token(start + 2) == b"," { 3 } else { 1 };
        match source.token(open) {
            b"{" => open..source.partner(open),
            b"*" => open + 2..open + 3,
            _ => open..open,
        }
    });
    // The grammar knows that one.
    names.filter(|&index| source.token(index) != b"default")
}
