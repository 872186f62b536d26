//! Where `require` and `require_relative` lead, and which constants a Ruby file reaches.

use crate::paths::{ends_of, folder_of, joined};
use crate::scanner::conventions::lists;
use crate::scanner::links::{
    DefinitionText, Home, LinkReader, MOST_USES, Modules, ProjectFiles, Reference, Visibility,
};
use crate::text::around_name;
use crate::text::{without_mark, words_of};

pub static MODULES: Modules = Modules {
    is_named_by_path: |path| path.ends_with(".rb"),
    imports_whole: true,
    is_only_called: |name| !name.starts_with(char::is_uppercase),
    references,
    package: |_| Some(String::new()),
    is_open: may_declare,
    offers_only_definitions: true,
    sees,
    reach,
    built_in: "ArgumentError Array Base64 Benchmark CSV Class Comparable Data Date DateTime Digest Dir \
        Encoding Enumerable Exception FalseClass File Float Hash IO Integer JSON Kernel Logger Math Method \
        Module Monitor Mutex NilClass NotImplementedError Numeric Object Pathname Proc Process Queue Random \
        Range Regexp Set Signal Socket String Struct Symbol Thread Time Timeout TrueClass TypeError URI YAML \
        allocate class clone display dup exit fail format freeze hash included inherited inspect load \
        method name new open print puts raise require send sleep system test to_s warn",
    dynamic_members: "include extend prepend define_singleton_method instance_eval class_eval module_eval \
        method_missing const_missing const_set def_delegators delegate",
    manifests: "Gemfile Gemfile.lock *.gemspec",
    ..Modules::DEFAULTS
};

/// In a path, these say that its file reopens what others define.
const PATCHES: &str =
    "compat ext extensions initializers monkey monkeypatch patch patches polyfill";

/// The keyword, the path as written and the home of each file that is surely loaded.
fn required<'r>(reader: &'r LinkReader) -> impl Iterator<Item = (usize, &'r str, Home)> {
    // An indented one may stand under a condition, or before `rescue LoadError`.
    let is_plain =
        |keyword: &usize| reader.source.point(reader.source.tokens[*keyword].start()).column == 0;
    let keywords = reader.each("require_relative").chain(reader.each("require"));
    keywords.filter(is_plain).filter_map(|keyword| {
        let brackets = usize::from(reader.text(keyword + 1) == "(");
        let written = reader.string(keyword + 1 + brackets)?;
        let path = format!("{}.rb", written.trim_end_matches(".rb"));
        let home = match reader.text(keyword) {
            "require_relative" => Home::Path(joined(folder_of(reader.path), &path)?),
            _ => Home::Ending(format!("lib/{path}")),
        };
        reader.starts_line(keyword + 2 + 2 * brackets).then_some((keyword, written, home))
    })
}

/// A file that it requires, or one that Rails loads for any file when it meets the constant.
fn sees(reader: &LinkReader, path: &str) -> bool {
    path.starts_with("app/")
        || required(reader).any(|(_, _, home)| match home {
            Home::Ending(ending) => ends_of(path).any(|end| end == ending),
            home => home == Home::Path(path.to_owned()),
        })
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    // `require "json"` finds a gem or the standard library, unless it names a part of the project.
    let is_own = |written: &str, home: &Home| {
        let gem = written.split_once('/').map(|(gem, _)| format!("lib/{gem}.rb"));
        matches!(home, Home::Path(_)) || gem.is_some_and(|gem| project.has(&gem))
    };
    let files = required(reader)
        .filter(|(_, written, home)| {
            reader.seeks(MODULES.word_for(written)) && is_own(written, home)
        })
        .map(|(keyword, written, home)| reader.reference(written, keyword, vec![home]));
    let opened = ["module", "class"].iter().flat_map(|keyword| reader.each(keyword));
    // Within `class Request::Json`, the constants of `Request` are not in scope.
    let opened = opened.filter_map(|keyword| reader.chain(keyword + 1, &[":", ":"]).0.pop());
    let opened = Vec::from_iter(opened.take(MOST_USES));
    let members = reader
        .sought()
        .flat_map(|name| tokens_of(reader, name).take(MOST_USES).map(move |it| (name, it)));
    let members = members.map(|(name, index)| {
        let scope = reader.word(index.wrapping_sub(3)).filter(|_| follows_scope(reader, index));
        let is_bare_constant = name.starts_with(char::is_uppercase)
            && !reader.is_qualified(index)
            && !is_symbol(reader, index)
            && (reader.text(index + 1) != ":" || reader.text(index + 2) == ":");
        let owners = match scope.or(reader.owner_before(index)) {
            Some(owner) => vec![owner],
            None if is_bare_constant => opened.clone(),
            None => Vec::new(),
        };
        let home = |owner: &str| Home::Member { package: String::new(), owner: owner.to_owned() };
        reader.reference(name, index, owners.into_iter().map(home).collect())
    });
    files.chain(members).collect()
}

fn is_symbol(reader: &LinkReader, index: usize) -> bool {
    reader.before(index) == ":" && reader.source.touches_previous(index)
}

fn follows_scope(reader: &LinkReader, index: usize) -> bool {
    index > 1 && reader.source.reads(index - 2, &[":", ":"])
}

/// Where a name stands, with its `?` or `!` and with no other.
fn tokens_of<'a>(reader: &LinkReader<'a>, name: &'a str) -> impl Iterator<Item = usize> {
    let word = without_mark(name);
    reader.each(word).filter(move |&index| {
        let next =
            Some(reader.text(index + 1)).filter(|_| reader.source.touches_previous(index + 1));
        next.filter(|mark| matches!(*mark, "?" | "!")).unwrap_or_default() == &name[word.len()..]
    })
}

/// By a keyword or an assignment, through a symbol as `const_set` does, behind `defined?`, or by
/// requiring a gem of that name.
fn may_declare(reader: &LinkReader, name: &str) -> bool {
    let declares = |index: usize| {
        let scopes = std::iter::successors(Some(index), |&it| {
            it.checked_sub(3).filter(|_| follows_scope(reader, it))
        });
        let first = scopes.last().unwrap_or(index);
        is_symbol(reader, first) && reader.before(first - 1) != "autoload"
            || lists("alias class def module", reader.source.token_before(first))
            || reader.before(index) == "." && reader.before(index.wrapping_sub(2)) == "def"
            || (first.saturating_sub(3)..first).any(|it| reader.text(it) == "defined")
            || reader.text(index + 1) == "=" && !matches!(reader.text(index + 2), "=" | ">" | "~")
    };
    let gems = reader.each("require").filter_map(|keyword| reader.string(keyword + 1));
    tokens_of(reader, name).any(declares) || { gems }.any(|gem| gem.eq_ignore_ascii_case(name))
}

fn reach(definition: &DefinitionText) -> Visibility {
    let DefinitionText { path, name, line, file, is_member, .. } = *definition;
    let is_patch = words_of(path).iter().any(|word| lists(PATCHES, word.as_bytes()));
    let has_own_file = words_of(name) == words_of(MODULES.word_for(path));
    let is_sure = match line.split(' ').next() {
        // These may reopen what a gem defines, unless they give a base or name their file.
        Some("module") => has_own_file,
        Some("class") => has_own_file || line.contains('<') || !is_member,
        Some("def") if is_member => {
            line.starts_with("def self.")
                || ["module_function", "class << self"].iter().any(|it| file.contains(it))
        }
        Some("def") => true,
        _ => name.starts_with(char::is_uppercase) && !definition.is_import,
    };
    // `RUBY_ENGINE = "ruby" unless defined?(RUBY_ENGINE)` stands in for what a newer Ruby has.
    let asks = |(before, _): (&str, &str)| {
        before.rsplit('\n').next().is_some_and(|it| it.contains("defined?"))
    };
    let is_fallback =
        definition.has("unless") || definition.has("if") || around_name(file, name).any(asks);
    if is_sure && !is_patch && !is_fallback {
        Visibility::Under(String::new())
    } else {
        Visibility::Nowhere
    }
}
