//! Valid Rust that the grammar does not know.

use memchr::memmem;

use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

pub fn repair(source: &Source) -> Vec<Mend> {
    let renamed = names_taken_for_keywords(source).chain(lone_marks(source));
    let renamed = renamed.map(|index| Mend::Replace(source.tokens[index].start(), b'_'));
    marks_of_safety(source).map(|index| source.hide(index..index + 1)).chain(renamed).collect()
}

/// The `unsafe` of an `extern` block, and the `safe` of its items.
fn marks_of_safety<'s>(source: &'s Source) -> impl Iterator<Item = usize> + 's {
    let starts_block = |&index: &usize| {
        source.token(index + 1) == b"extern" && {
            let has_abi = source.tokens[index + 2].kind == Kind::Text;
            source.token(index + 2 + usize::from(has_abi)) == b"{"
        }
    };
    let safe =
        source.find_word("safe").filter(|it| matches!(source.token(it + 1), b"fn" | b"static"));
    safe.chain(source.find_word("unsafe").filter(starts_block))
}

/// `str![...]`, `try!(...)`, and the `raw` of `parse::<raw>()` and `raw @ 1..=9`.
fn names_taken_for_keywords<'s>(source: &'s Source) -> impl Iterator<Item = usize> + 's {
    let macros = ["str!", "try!"].into_iter().flat_map(move |call| {
        let starts = memmem::find_iter(&source.text, call).map(|at| source.token_index(at));
        starts.filter(move |&it| {
            source.reads(it, &[call.trim_end_matches('!'), "!"])
                && source.tokens[it + 2].kind == Kind::Open
        })
    });
    macros.chain(source.find_word("raw").filter(|it| matches!(source.token(it + 1), b">" | b"@")))
}

/// A macro takes any token: a `~`, or the `$` of `Token![$]`.
fn lone_marks<'s>(source: &'s Source) -> impl Iterator<Item = usize> + 's {
    let dollars = source.find_word("$").filter(|it| source.tokens[it + 1].kind == Kind::Close);
    dollars.chain(source.find_word("~").filter(|it| source.token(it + 1) != b"const"))
}
