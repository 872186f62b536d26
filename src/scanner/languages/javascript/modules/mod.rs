//! Where the imports of JavaScript and TypeScript lead.

mod aliases;

use std::cell::LazyCell;
use std::ops::Range;

use crate::paths::joined;
use crate::scanner::links::{
    DEFAULT_EXPORT, DefinitionText, Home, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};
use crate::text::around_name;

pub static MODULES: Modules = Modules {
    is_named_by_path: |_| true,
    asks_files_for_names: true,
    export_mark: "export",
    hides,
    references,
    is_open,
    // A script shares its top level with the page's other scripts.
    imports_unseen: |reader| {
        !["import", "export", "exports", "require"].iter().any(|it| reader.has(&[it]))
    },
    reach,
    built_in: "alert atob btoa cancelAnimationFrame clearInterval clearTimeout close confirm describe \
        escape expect fetch focus isFinite isNaN it open parseFloat parseInt print prompt \
        queueMicrotask require requestAnimationFrame requestIdleCallback setImmediate setInterval \
        setTimeout stop structuredClone test unescape AbortController AbortSignal AggregateError \
        Awaited Blob Buffer Comment CustomEvent Disposable Document Element Error Event EventTarget \
        Exclude Extract File FormData Headers Image Iterator Location Map Node NoInfer NonNullable \
        Notification Omit Option Parameters Partial Pick Promise PromiseLike PropertyKey Range \
        ReadableStream Readonly Record Request RequestInit Required Response ReturnType Set Storage \
        Symbol Text TextDecoder TextEncoder URL URLSearchParams WeakMap WeakRef WebSocket Window Worker \
        ArrayLike AsyncGenerator AsyncIterable AsyncIterableIterator AsyncIterator Generator Iterable \
        IterableIterator IteratorResult ReadonlyArray ReadonlyMap ReadonlySet",
    own_instance: "this",
    dynamic_members: "assign Proxy defineProperty",
    local_imports: "const let var import",
    before_word: "/",
    folder_files: "index",
    ..Modules::DEFAULTS
};

const CODE_ENDINGS: [&str; 9] =
    [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];
/// What else a bundler may find for a path.
const OTHER_ENDINGS: [&str; 10] = [
    ".json",
    ".vue",
    ".svelte",
    ".node",
    ".js.flow",
    "/package.json",
    ".ios.js",
    ".ios.tsx",
    ".web.js",
    ".web.tsx",
];

/// One statement that imports.
struct ImportStatement<'a> {
    tokens: Range<usize>,
    module: &'a str,
    /// The bracket that opens its list of names.
    list: Option<usize>,
    /// The name that stands for the whole module.
    namespace: Option<&'a str>,
}

fn references(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<Reference> {
    let mut found = Vec::new();
    let statements = reader.top_level().filter_map(|start| match reader.text(start) {
        "import" | "export" => es_import(reader, start),
        "const" | "let" | "var" => required(reader, start),
        _ => None,
    });
    // A dynamic import that the file may catch can be meant to fail.
    let is_caught = reader.seeks_any() && reader.has(&["catch"]);
    let calls = reader.each("import").filter(|_| reader.seeks_any() && !is_caught);
    let statements = statements.chain(calls.filter_map(|start| dynamic_import(reader, start)));
    for ImportStatement { tokens, module, list, namespace } in statements {
        let bases = LazyCell::new(|| aliases::bases(reader.path, module, project));
        let homes = |code: fn(String) -> Home| homes(&bases, code);
        let last = module.rsplit('/').find(|name| !matches!(*name, "" | "." | ".." | "index"));
        let stem = last.map(|name| name.split('.').next().unwrap_or(name));
        if reader.seeks_any() && stem.is_none_or(|stem| stem == "index" || reader.seeks(stem)) {
            found.push(reader.reference(module, tokens.end - 1, homes(Home::Path)));
        }
        for item in list.map(|open| reader.items(reader.inside(open))).unwrap_or_default() {
            let is_type = reader.text(item.start) == "type" && item.len() % 2 == 0;
            let index = item.start + usize::from(is_type);
            let has_default = item.clone().any(|it| reader.text(it) == "=");
            // Tools make up a default export for a file that has none, so only one that went counts.
            let is_asked = |name: &&str| *name != DEFAULT_EXPORT || reader.seeks(name);
            let name = reader.word(index).filter(|_| !has_default).filter(is_asked);
            if name.is_some_and(|name| reader.wants(name, tokens.start)) {
                found.push(reader.request(index, homes(Home::NameIn)));
            }
        }
        let takes_default = reader.text(tokens.start) == "import"
            && reader.word(tokens.start + 1).is_some()
            && matches!(reader.text(tokens.start + 2), "from" | ",");
        if takes_default && reader.seeks(DEFAULT_EXPORT) {
            found.push(reader.reference(DEFAULT_EXPORT, tokens.start, homes(Home::NameIn)));
        }
        let namespace = namespace.filter(|_| reader.seeks_any());
        for index in namespace.map(|it| reader.members_of(it, &tokens)).unwrap_or_default() {
            if reader.seeks(reader.text(index)) {
                found.push(reader.reference(reader.text(index), index, homes(Home::NameIn)));
            }
        }
    }
    found
}

fn es_import<'a>(reader: &LinkReader<'a>, start: usize) -> Option<ImportStatement<'a>> {
    const LONGEST_CLAUSE: usize = 9;
    let (mut list, mut namespace) = (None, None);
    for index in reader.source.outermost(start + 1).take(LONGEST_CLAUSE) {
        if let Some(module) = reader.string(index) {
            let is_module = matches!(reader.before(index), "from" | "import");
            return is_module.then_some(ImportStatement {
                tokens: start..index + 1,
                module,
                list,
                namespace,
            });
        }
        match reader.text(index) {
            "{" => list = Some(index),
            "as" if reader.text(start) == "import" => namespace = reader.word(index + 1),
            "," | "*" => {}
            "import" | "export" => return None,
            _ => drop(reader.word(index)?),
        }
    }
    None
}

fn dynamic_import<'a>(reader: &LinkReader<'a>, start: usize) -> Option<ImportStatement<'a>> {
    let is_call = reader.text(start + 1) == "(" && reader.text(start + 3) == ")";
    let module = reader.string(start + 2).filter(|_| is_call)?;
    Some(ImportStatement { tokens: start..start + 3, module, list: None, namespace: None })
}

/// `const { a } = require("m")` or `const m = require("m")`.
fn required<'a>(reader: &LinkReader<'a>, start: usize) -> Option<ImportStatement<'a>> {
    let equals = reader.source.partner(start + 1) + 1;
    let module = reader.string(equals + 3)?;
    let is_whole = reader.source.reads(equals, &["=", "require", "("])
        && reader.text(equals + 4) == ")"
        && !matches!(reader.text(equals + 5), "." | "(" | "[");
    let list = Some(start + 1).filter(|&open| reader.text(open) == "{");
    is_whole.then(|| ImportStatement {
        tokens: start..equals + 4,
        module,
        list,
        namespace: reader.word(start + 1),
    })
}

fn homes(bases: &[String], code: fn(String) -> Home) -> Vec<Home> {
    let mut homes = Vec::new();
    for base in bases {
        // TypeScript spells `a.ts` as `a.js`.
        let stem = CODE_ENDINGS.iter().find_map(|ending| base.strip_suffix(ending));
        let has_other_extension = crate::paths::file_name(base).contains('.') && stem.is_none();
        homes.extend(has_other_extension.then(|| Home::Path(base.clone())));
        let (stem, index) = (stem.unwrap_or(base), joined(base, "index").unwrap_or_default());
        for ending in CODE_ENDINGS {
            homes.extend([stem, &index].map(|start| code(format!("{start}{ending}"))));
        }
        homes.extend(OTHER_ENDINGS.map(|ending| Home::Path(format!("{base}{ending}"))));
    }
    homes
}

fn is_open(reader: &LinkReader, name: &str) -> bool {
    // To TypeScript, a module also exports what its `/** @typedef {string} Name */` defines.
    let holds = |text: &str| memchr::memmem::find(&reader.source.text, text.as_bytes()).is_some();
    let may_be_in_comment = name.starts_with(char::is_uppercase)
        && ["@typedef", "@callback"].into_iter().any(holds)
        && holds(name)
        && reader.each(name).next().is_none();
    let lists_exports = |index: usize| match reader.text(index + 1) {
        "." => true,
        "=" if reader.text(index + 2) == "{" => {
            reader.items(reader.inside(index + 2)).iter().all(|it| reader.word(it.start).is_some())
        }
        _ => false,
    };
    may_be_in_comment
        || !reader.each("exports").all(lists_exports)
        || reader.has(&["export", "*", "from"])
        || reader.has(&["export", "type", "*"])
        || reader.has(&["export", "="])
        || reader.has(&["declare", "module"])
        || reader.has(&["define", "("])
}

/// In an ES module, only what an `export` names can be imported. A declaration file exports all.
fn hides(reader: &LinkReader, name: &str) -> bool {
    /// As in `export declare const enum Name`.
    const MOST_KEYWORDS: usize = 5;
    let exports = |keyword: usize| {
        let head =
            (keyword + 1..=keyword + MOST_KEYWORDS).take_while(|&it| reader.before(it) != "=");
        let mut head = head.scan(false, |is_over, index| {
            let is_list = matches!(reader.text(index), "{" | "[");
            let tokens = if is_list { reader.inside(index) } else { index..index + 1 };
            let ends = is_list || matches!(reader.text(index), "(" | "<" | "default");
            (!std::mem::replace(is_over, ends)).then_some(tokens)
        });
        head.any(|mut tokens| {
            tokens.any(|it| reader.text(it) == name || reader.string(it) == Some(name))
        })
    };
    // `export const a = 1, b = 2`
    let is_listed = |index: usize| reader.text(index) == name && reader.before(index) == ",";
    !reader.path.contains(".d.")
        && !reader.has(&["exports"])
        && !reader.each("export").any(exports)
        && !reader.top_level().any(is_listed)
}

fn reach(definition: &DefinitionText) -> Visibility {
    match definition {
        DefinitionText { path, .. } if path.ends_with(".d.ts") => Visibility::Nowhere,
        DefinitionText { is_member: true, .. } => Visibility::File,
        _ if definition.line.starts_with("export") => Visibility::Under(String::new()),
        DefinitionText { is_import: true, .. } => Visibility::Nowhere,
        _ if stands_in_for_global(definition) => Visibility::Nowhere,
        _ if is_in_export_list(definition) => Visibility::Under(String::new()),
        _ => Visibility::File,
    }
}

/// `const DOMException = globalThis.DOMException ?? Error` goes once every platform has the name.
fn stands_in_for_global(definition: &DefinitionText) -> bool {
    let mut before = around_name(definition.line, definition.name).map(|(before, _)| before);
    before.any(|text| ["globalThis.", "global.", "window."].iter().any(|it| text.ends_with(it)))
}

/// Whether a name stands after the first list of exports, and is not merely used there, as `LIMIT` is
/// in `module.exports = { check(n) { return LIMIT.test(n) } }`.
fn is_in_export_list(definition: &DefinitionText) -> bool {
    let starts = ["export {", "export type {", "exports"].map(|it| definition.file.find(it));
    let rest = starts.into_iter().flatten().min().map_or("", |at| &definition.file[at..]);
    around_name(rest, definition.name).any(|(_, after)| !after.starts_with(['(', '.']))
}
