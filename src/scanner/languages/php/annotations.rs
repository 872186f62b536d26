//! The annotations in doc blocks, which frameworks and PHPUnit act on.

use memchr::memmem;

use crate::scanner::language::Role;
use crate::scanner::languages::pragmas::{self, lines};
use crate::scanner::layout::lexer::words;
use crate::scanner::site::NodeContext;

/// Tags in lower case that PHPUnit and dependency injectors read. Others document.
const EXECUTED: &str = "after afterClass backupGlobals backupStaticAttributes before beforeClass \
    covers coversDefaultClass coversNothing dataProvider depends doesNotPerformAssertions \
    expectedException expectedExceptionCode expectedExceptionMessage \
    expectedExceptionMessageRegExp group inject large medium preserveGlobalState required requires \
    runInSeparateProcess runTestsInSeparateProcesses small test testWith";

/// Tags with a capital that name no annotation class.
const NOTES: &str = "FIXME NOTE SuppressWarnings TODO Todo XXX";

pub fn comment<'t>(site: &NodeContext<'_, 't>) -> Role<'t> {
    pragmas::comment(site, |run, pragmas| {
        let doc_block = memmem::find(run, b"/**").map_or(&[][..], |start| &run[start..]);
        let (mut open_brackets, mut in_rows) = (0, false);
        for line in lines(doc_block) {
            // The rows of `@testWith` go on with one array a line.
            in_rows = line.starts_with(b"@testWith") || (in_rows && line.starts_with(b"["));
            if open_brackets > 0 || in_rows || is_annotation(line) {
                let count = |bracket| memchr::memchr_iter(bracket, line).count();
                open_brackets = (open_brackets + count(b'(')).saturating_sub(count(b')'));
                push_without_layout(&mut pragmas.for_next, line);
            }
        }
    })
}

fn is_annotation(line: &[u8]) -> bool {
    let Some(name) = line.strip_prefix(b"@").and_then(|rest| words(rest).next()) else {
        return false;
    };
    let is_in = |list: &str| list.split(' ').any(|listed| listed.as_bytes() == name);
    let names_class = name[0].is_ascii_uppercase() || line.starts_with(b"@\\");
    is_in(EXECUTED) || (names_class && !is_in(NOTES))
}

/// Formatters align and rewrap the arguments, so spaces only count within quotes.
fn push_without_layout(annotations: &mut Vec<u8>, line: &[u8]) {
    let mut in_string = false;
    annotations.extend(line.iter().filter(|&&byte| {
        in_string ^= byte == b'"';
        in_string || !byte.is_ascii_whitespace()
    }));
}
