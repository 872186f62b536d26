//! Which paths of the project the name of a module may stand for.

use crate::data::{DataFormat, DataNode};
use crate::paths::{ancestors, folder_of, joined};
use crate::scanner::links::ProjectFiles;

const SETTINGS_FILES: [&str; 3] = ["tsconfig.json", "jsconfig.json", "tsconfig.app.json"];
/// How many files a chain of `extends` is followed through.
const LONGEST_CHAIN: usize = 4;

/// Without their extensions. There are none for a package.
pub fn bases(importer: &str, module: &str, project: &dyn ProjectFiles) -> Vec<String> {
    let module = module.split('?').next().unwrap_or(module);
    let (first, rest) = module.split_once('/').unwrap_or((module, ""));
    if matches!(first, "." | "..") {
        let path = module.split('#').next().unwrap_or(module);
        return Vec::from_iter(joined(folder_of(importer), path));
    }
    // An alias has a slash or starts with a mark, which spares `react` a look at any settings.
    let may_be_alias = !rest.is_empty() || !first.starts_with(char::is_alphanumeric);
    let configured = may_be_alias.then(|| configured(importer, module, project)).flatten();
    configured.unwrap_or_else(|| {
        let customary = match first {
            "@" | "~" => vec![rest.to_owned(), format!("src/{rest}")],
            "$lib" => vec![format!("src/lib/{rest}")],
            _ => return Vec::new(),
        };
        let has_manifest =
            |it: &&str| joined(it, "package.json").is_some_and(|it| project.has(&it));
        let root = ancestors(importer).find(has_manifest).unwrap_or_default();
        customary.iter().filter_map(|path| joined(root, path)).collect()
    })
}

/// By the `paths` of the nearest settings.
fn configured(importer: &str, module: &str, project: &dyn ProjectFiles) -> Option<Vec<String>> {
    let nearest = ancestors(importer).find_map(|folder| {
        let files = SETTINGS_FILES.iter().filter_map(|name| joined(folder, name));
        Some(Vec::from_iter(files.filter(|it| project.has(it)))).filter(|it| !it.is_empty())
    })?;
    nearest.into_iter().find_map(|file| mapped(file, module, project))
}

fn mapped(file: String, module: &str, project: &dyn ProjectFiles) -> Option<Vec<String>> {
    let read = |path: String| {
        let text =
            project.text_of(&path).filter(|it| it.contains("paths") || it.contains("extends"))?;
        Some((path, DataFormat::Json.read(text.as_bytes()).ok()?))
    };
    let parent = |(path, settings): &(String, DataNode)| {
        let parent = settings.get("extends")?.text().filter(|it| it.starts_with('.'))?;
        read(joined(folder_of(path), &format!("{}.json", parent.trim_end_matches(".json")))?)
    };
    let chain = Vec::from_iter(std::iter::successors(read(file), parent).take(LONGEST_CHAIN));
    let option = |name: &str| {
        let mut files = chain.iter().map(|(path, it)| (folder_of(path), it.get("compilerOptions")));
        files.find_map(|(folder, options)| Some((folder, options?.get(name)?)))
    };
    let (folder, paths) = option("paths")?;
    let root = match option("baseUrl") {
        Some((folder, url)) => joined(folder, url.text()?)?,
        None => folder.to_owned(),
    };
    // The longest start wins. A lone `*` falls back to the packages, so it says nothing for sure.
    let fitting = paths.entries().iter().filter_map(|(pattern, targets)| {
        let part = match pattern.split_once('*') {
            Some(("", _)) => None,
            Some((start, end)) => module.strip_prefix(start)?.strip_suffix(end),
            None => (pattern == module).then_some(""),
        };
        Some((part?, targets))
    });
    let (part, targets) = fitting.min_by_key(|(part, _)| part.len())?;
    let targets = targets.items().iter().filter_map(DataNode::text);
    Some(targets.filter_map(|target| joined(&root, &target.replace('*', part))).collect())
}
