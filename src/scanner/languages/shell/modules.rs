//! Which scripts a script sources or runs.

use crate::paths::{ancestors, ends_of, file_name, joined};
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, MOST_USES, Modules, ProjectFiles, Reference, Visibility,
};
use crate::text::around_name;

pub static MODULES: Modules = Modules {
    is_named_by_path: |path| file_name(path).contains('.'),
    imports_whole: true,
    repair: Some(super::layout::repair),
    is_only_called: |_| true,
    references,
    package: |_| Some(String::new()),
    is_open: may_declare,
    offers_only_definitions: true,
    sees,
    reach,
    // A function of such a name wraps the command, or stands in for it.
    built_in: "awk basename cat cd cp curl date diff dirname docker echo env exit find git go grep helm \
        install kubectl ls make md5sum mkdir mktemp mv node npm nproc open pip popd printf pushd python \
        readlink realpath reset rm run sed seq sha256sum sleep sort ssh stat sudo sync tac tar test \
        timeout touch wait wget which yarn",
    ..Modules::DEFAULTS
};

/// An expansion that holds one of these gives a folder of the project.
const OWN_FOLDER_SIGNS: [&str; 4] = ["$0", "${0", "BASH_SOURCE", "--show-toplevel"];
/// On a line that names a file or a function, these show that the script allows for its absence.
const GUARDS: [&str; 7] = ["[ ", "test ", "||", "type ", "command -v", "declare -", "> "];

struct NamedScript<'a> {
    index: usize,
    /// Its path, without the expansion that it starts with.
    tail: &'a str,
    /// That expansion, or nothing.
    folder: &'a str,
    is_sourced: bool,
}

fn text_of<'a>(reader: &LinkReader<'a>) -> &'a str {
    str::from_utf8(&reader.source.text).unwrap_or_default()
}

/// What stands before and after each mention of a name on its line.
fn lines_around<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let ends = around_name(text, name).map(|(before, after)| {
        (before.rsplit('\n').next().unwrap_or(before), after.split('\n').next().unwrap_or(after))
    });
    ends.filter(|(before, _)| !before.trim_start().starts_with('#'))
}

/// The lines that start by sourcing or running a script.
fn scripts<'r>(reader: &'r LinkReader) -> impl Iterator<Item = NamedScript<'r>> {
    let starts = (0..reader.source.tokens.len() - 1).filter(|&index| reader.starts_line(index));
    starts.filter_map(|index| {
        let line = reader.rest_of_line(index);
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_sourced = matches!(first, "source" | "." | "\\.");
        let is_argument = is_sourced || matches!(first, "bash" | "sh" | "exec");
        let path = first_word(if is_argument { rest.trim_start() } else { line });
        let start = path
            .rfind(['$', ')', '}'])
            .map_or(Some(0), |end| Some(end + path[end..].find('/')? + 1))?;
        let (folder, tail) = (&path[..start], path[start..].trim_matches(['"', '\'']));
        let is_path = (is_argument || path.contains('/') && !path.contains('='))
            && !tail.is_empty()
            && !tail.starts_with(['/', '~']);
        is_path.then_some(NamedScript { index, tail, folder, is_sourced })
    })
}

/// Whether it sources a file whose path ends as that of `library` does, outside the user's home.
fn sees(reader: &LinkReader, library: &str) -> bool {
    scripts(reader).filter(|it| it.is_sourced && !it.folder.contains("HOME")).any(|script| {
        let tail = script.tail.trim_start_matches("./").trim_start_matches("../");
        ends_of(library).any(|end| end == tail)
    })
}

/// Up to the first space or `;` that no bracket encloses.
fn first_word(text: &str) -> &str {
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        depth <= 0 && matches!(c, ' ' | '\t' | ';')
    };
    text.split(ends).next().unwrap_or(text)
}

/// `$(dirname "$0")`, or a variable that the script sets from that in so many steps.
fn is_own_folder(script: &str, expansion: &str, steps: usize) -> bool {
    let variable = expansion.rsplit('$').next().unwrap_or_default().trim_start_matches('{');
    let variable = variable.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let value_of =
        |variable| lines_around(script, variable).find(|(_, rest)| rest.starts_with('='));
    OWN_FOLDER_SIGNS.iter().any(|sign| expansion.contains(sign))
        || variable
            .filter(|variable| steps > 0 && !variable.is_empty() && expansion.contains('$'))
            .and_then(value_of)
            .is_some_and(|(_, value)| is_own_folder(script, value, steps - 1))
}

fn is_guarded(text: &str, name: &str) -> bool {
    lines_around(text, name).any(|(before, _)| GUARDS.iter().any(|guard| before.contains(guard)))
}

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    let sought = scripts(reader).filter(|script| reader.seeks(MODULES.word_for(script.tail)));
    let sought = sought.take(MOST_USES).filter(|script| {
        (script.folder.is_empty() || is_own_folder(text_of(reader), script.folder, 3))
            && !reader.rest_of_line(script.index).contains("||")
            && !is_guarded(text_of(reader), file_name(script.tail))
    });
    let reference = |NamedScript { index, tail, .. }| {
        // Nothing says for sure which of the folders above the script the path starts from.
        let paths = ancestors(reader.path).filter_map(|folder| joined(folder, tail));
        let mut homes: Vec<_> = paths.map(Home::Path).collect();
        // After `cd`, a relative path may start from anywhere.
        let has_moved =
            reader.each("cd").chain(reader.each("pushd")).any(|it| reader.starts_line(it));
        homes.extend(joined("", tail).filter(|_| has_moved).map(Home::Ending));
        reader.reference(tail, index, homes)
    };
    sought.map(reference).collect()
}

/// As a function or an alias, or by asking whether there is one.
fn may_declare(reader: &LinkReader, name: &str) -> bool {
    const BEFORE: [&str; 6] = ["function", "alias", "type", "-v", "-F", "-f"];
    lines_around(text_of(reader), name).any(|(before, after)| {
        after.trim_start().starts_with("()")
            || BEFORE.iter().any(|it| before.trim_end().ends_with(it))
    })
}

fn reach(definition: &DefinitionText) -> Visibility {
    let DefinitionText { name, line, file, .. } = *definition;
    let is_function =
        line.starts_with("function ") || line.split('=').next().is_some_and(|it| it.contains('('));
    let wraps_command = lines_around(file, name).any(|(before, _)| {
        ["command ", "command -v ", "builtin ", "which ", "type ", "bin/"]
            .iter()
            .any(|it| before.ends_with(it))
    });
    match is_function && !wraps_command && !definition.is_import {
        true => Visibility::Under(String::new()),
        false => Visibility::Nowhere,
    }
}
