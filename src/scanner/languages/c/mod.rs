//! C, which is read by the tables of C++ with the grammar of C.

use super::cpp::CPP;
use crate::scanner::language::Language;
use crate::scanner::layout::source::{Mend, Source};

pub static C: Language = Language {
    name: "C",
    extensions: &["c"],
    folders_are_packages: false,
    grammar: || tree_sitter_c::LANGUAGE.into(),
    words_before_calls: "case do else return",
    repair: Some(repair),
    ..CPP
};

fn repair(source: &Source) -> Vec<Mend> {
    let mut mends = mend_macros(source);
    mends.extend((0..source.tokens.len()).filter_map(|index| hide_type_argument(source, index)));
    mends
}

/// The grammar takes no type for an argument, as in `va_arg(list, struct node *)`.
fn hide_type_argument(source: &Source, index: usize) -> Option<Mend> {
    source.reads(index, &["va_arg", "("]).then_some(())?;
    let end = source.partner(index + 1);
    let mut arguments = source.outermost(index + 2).take_while(|&at| at < end);
    Some(source.hide(arguments.find(|&at| source.token(at) == b",")?..end))
}

/// Mends macros as C++ does, in a copy of the text where `new` and its kin are spelled as names.
fn mend_macros(source: &Source) -> Vec<Mend> {
    let repair = CPP.repair.expect("C++ has a repair");
    let mut respelled: Option<Vec<u8>> = None;
    for token in source.tokens.iter().filter(|token| is_keyword_of_cpp(&source.text[token.range()]))
    {
        respelled.get_or_insert_with(|| source.text.to_vec())[token.start()] = b'z';
    }
    let Some(text) = respelled else {
        return repair(source);
    };
    Source::new(&text, CPP.lexicon, None).map(|copy| repair(&copy)).unwrap_or_default()
}

#[rustfmt::skip]
fn is_keyword_of_cpp(word: &[u8]) -> bool {
    matches!(
        word,
        b"and" | b"catch" | b"class" | b"concept" | b"decltype" | b"delete" | b"explicit"
            | b"export" | b"final" | b"friend" | b"import" | b"module" | b"mutable" | b"namespace"
            | b"new" | b"not" | b"operator" | b"or" | b"override" | b"private" | b"protected"
            | b"public" | b"requires" | b"signals" | b"slots" | b"template" | b"this" | b"throw"
            | b"try" | b"typename" | b"using" | b"virtual" | b"xor"
    )
}
