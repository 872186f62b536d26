//! C, which is read as C++ without its keywords. The grammar of C++ also takes a definition that
//! has no type, as a macro makes it: `START_TEST(adds) { ... }`.

use std::ops::Range;

use super::cpp::CPP;
use crate::scanner::language::Language;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::{Mend, Source};

pub static C: Language = Language {
    name: "C",
    extensions: &["c"],
    folders_are_packages: false,
    words_before_calls: "case do else return",
    repair: Some(repair),
    ..CPP
};

/// Shows `new` and its kin as names, both to the parser and to the repair of C++.
fn repair(source: &Source) -> Vec<Mend> {
    let repair = CPP.repair.expect("C++ has a repair");
    let (mut mends, mut respelled) = (Vec::new(), None);
    for (index, token) in source.tokens.iter().enumerate() {
        if is_keyword_of_cpp(source.token(index)) {
            respelled.get_or_insert_with(|| source.text.to_vec())[token.start()] = b'z';
            mends.push(Mend::Replace(token.start(), b'z'));
        }
        mends.extend(hide_type_argument(source, index));
    }
    for parameters in old_style_parameters(source) {
        respelled.get_or_insert_with(|| source.text.to_vec())[parameters.clone()].fill(b' ');
        mends.push(Mend::Hide(parameters));
    }
    mends.extend(match respelled {
        Some(text) => {
            Source::new(&text, CPP.lexicon, None).map(|copy| repair(&copy)).unwrap_or_default()
        }
        None => repair(source),
    });
    mends
}

/// The grammar takes no type for an argument, as in `container_of(link, struct node, next)` or
/// `va_arg(list, char *)`. The type is hidden with the comma before it.
fn hide_type_argument(source: &Source, comma: usize) -> Option<Mend> {
    const MAX_TOKENS: usize = 8;
    (source.token(comma) == b",").then_some(())?;
    let is_in_type = |at: usize| source.token(at) == b"*" || source.tokens[at].kind == Kind::Word;
    let end = (comma + 1..source.tokens.len()).take(MAX_TOKENS).find(|&at| !is_in_type(at))?;
    let is_type = matches!(source.token(comma + 1), b"struct" | b"union" | b"enum")
        || source.token(end - 1) == b"*";
    (is_type && matches!(source.token(end), b"," | b")")).then(|| source.hide(comma..end))
}

/// The `int n;` of `int twice(n) int n; { ... }`, which C++ does not have.
fn old_style_parameters(source: &Source) -> impl Iterator<Item = Range<usize>> {
    let top_level =
        source.outermost(0).take_while(|&at| source.is_balanced() && at < source.tokens.len());
    let mut after_names = None;
    top_level.filter_map(move |at| match source.token(at) {
        b"(" => {
            after_names = Some(source.partner(at) + 1);
            None
        }
        b"{" => {
            let first = after_names.take().filter(|_| source.token_before(at) == b";")?;
            (source.tokens[first].kind == Kind::Word).then(|| source.span(first..at))
        }
        _ => None,
    })
}

#[rustfmt::skip]
fn is_keyword_of_cpp(word: &[u8]) -> bool {
    matches!(
        word,
        b"and" | b"catch" | b"class" | b"compl" | b"concept" | b"decltype" | b"delete"
            | b"explicit" | b"export" | b"final" | b"friend" | b"import" | b"module" | b"mutable"
            | b"namespace" | b"new" | b"not" | b"operator" | b"or" | b"override" | b"private"
            | b"protected" | b"public" | b"requires" | b"signals" | b"slots" | b"template"
            | b"this" | b"throw" | b"try" | b"typename" | b"using" | b"virtual" | b"xor"
    )
}
