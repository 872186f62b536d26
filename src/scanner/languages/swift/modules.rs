//! Which modules a Swift file sees. A module is a folder.

use crate::paths::folder_of;
use crate::scanner::conventions::lists;
use crate::scanner::links::{
    DefinitionText, LinkReader, Modules, ProjectFiles, Reference, Visibility,
};

pub static MODULES: Modules = Modules {
    imports_whole: true,
    references,
    package: |reader| Some(module_of(reader.path).to_owned()),
    is_open: may_declare,
    offers_only_definitions: true,
    // `references` picks the uses.
    sees: |_, _| false,
    reach,
    built_in: "Array Binding Box Bundle Button Cancellable Category Character Clock Color Data Date Decoder \
        Duration Encoder Environment Error Font Form Group Identifiable Image Label Link List Locale \
        Logger Measurement Menu Method Model Mutex Never Notification Observable Operation Optional Path \
        Picker Predicate Process Progress Publisher Query Range Regex Result Scanner Scene Section Sendable \
        Set Settings Shape State Stream Subject Subscriber Subscription Suite Tab Table Tag Task Test Text \
        Thread Timer Transaction Unit View Window abs assert debugPrint deinit dump exit fatalError init \
        log max min precondition print round sleep stride subscript swap zip",
    own_instance: "self Self",
    has_implicit_instance: true,
    project_file: "Package.swift",
    local_dependency: "path:",
    manifests: "Package.swift Package.resolved Podfile Cartfile project.yml *.proto *.graphql",
    ..Modules::DEFAULTS
};

const APPLES_PREFIXES: &str = "AV CA CF CG CL HTTPCookie HTTPURL JSON MK NS SK UI URL WK XC";

/// The folder below `Sources` or `Tests`, as the package manager has it, or else the top folder.
fn module_of(path: &str) -> &str {
    let folders = || folder_of(path).split('/');
    let mut from_root = folders().skip_while(|name| !matches!(*name, "Sources" | "Tests"));
    from_root.nth(1).or_else(|| folders().next()).unwrap_or_default()
}

fn references(reader: &LinkReader, _: &dyn ProjectFiles) -> Vec<Reference> {
    let imported = reader.each("import").map(|keyword| reader.text(keyword + 1));
    // Sources that lie right in such a folder are a module whose name only Xcode knows.
    let tested = ["Source", "Sources"].into_iter().filter(|_| reader.path.starts_with("Tests/"));
    let modules = imported.chain(tested).chain([module_of(reader.path)]);
    let modules = Vec::from_iter(modules.map(str::to_owned));
    // Within a type that has a base, a bare call may be to a method of that.
    let has_base = reader.each("extension").next().is_some()
        || ["class", "struct", "actor", "enum"]
            .iter()
            .flat_map(|keyword| reader.each(keyword))
            .any(|keyword| matches!(reader.text(keyword + 2), ":" | "<"));
    let is_use = |index: usize| match reader.text(index).starts_with(char::is_uppercase) {
        true => reader.before(index) != "import" && reader.before(index) != "@",
        false => reader.text(index + 1) == "(" && !(has_base && is_in_type(reader, index)),
    };
    let uses = reader.each_sought().filter_map(|index| match reader.owner_before(index) {
        Some(owner) => Some(reader.use_from(&modules, Some(owner), index)),
        None => (!reader.is_qualified(index) && is_use(index))
            .then(|| reader.use_from(&modules, None, index)),
    });
    uses.collect()
}

/// Whether the last keyword at the top level before a token starts a type or an extension.
fn is_in_type(reader: &LinkReader, index: usize) -> bool {
    let earlier = reader.top_level().take_while(|&it| it < index).map(|it| reader.text(it));
    let keywords =
        earlier.filter(|it| lists("actor class enum extension func struct", it.as_bytes()));
    keywords.last().is_some_and(|keyword| keyword != "func")
}

/// After a keyword, or as a parameter, a generic parameter or a case in a list.
fn may_declare(reader: &LinkReader, name: &str) -> bool {
    const DECLARING: &str =
        "actor associatedtype case class enum func import let macro protocol struct typealias var";
    let is_generic = |index: usize| {
        let list = (index.saturating_sub(16)..index).rfind(|&it| reader.text(it) == "<");
        let is_declared = |open: usize| {
            lists(DECLARING, reader.source.token(open.wrapping_sub(2)))
                && reader.source.closing_angle(open).is_some_and(|close| index < close)
        };
        matches!(reader.before(index), "<" | ",") && list.is_some_and(is_declared)
    };
    let is_variable = |index: usize| {
        name.starts_with(char::is_lowercase)
            && !reader.is_qualified(index)
            && matches!(reader.text(index + 1), ":" | "," | "in")
    };
    reader.each(name).any(|index| {
        lists(DECLARING, reader.source.token_before(index))
            || is_generic(index)
            || is_variable(index)
    })
}

fn reach(definition: &DefinitionText) -> Visibility {
    let DefinitionText { name, line, .. } = *definition;
    // A backport goes once the system has the name, and an alias such as
    // `typealias Row = Charts.Row` leaves what it names.
    let is_apples = APPLES_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix));
    let may_remain = is_apples
        || definition.open_conditions() > 0
        || definition.has("override")
        || line.contains(&format!(".{name}"));
    let is_private = definition.has("private") || definition.has("fileprivate");
    match definition.is_member {
        _ if definition.is_import || definition.is_nested || may_remain => Visibility::Nowhere,
        _ if is_private => Visibility::File,
        // An extension in any file may have another method of this name.
        true if !definition.has("static") => Visibility::Nowhere,
        _ => Visibility::Under(String::new()),
    }
}
