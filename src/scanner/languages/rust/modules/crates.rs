//! The libraries of the project that a Rust file can use, from the manifests.

use crate::data::{DataFormat, DataNode};
use crate::paths::{ancestors, joined};
use crate::scanner::links::{LinkReader, ProjectFiles};

/// The folders whose files are each the root of a crate.
pub const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// The name and the root file of each. Other packages count only in a search for what went, so that
/// a new `use serde::Serialize` costs no parse of a manifest.
pub fn usable(reader: &LinkReader, project: &dyn ProjectFiles) -> Vec<(String, String)> {
    let is_target =
        reader.path.split('/').any(|it| TARGET_FOLDERS.contains(&it) || it == "main.rs");
    let text = |folder| Some((folder, project.text_of(&joined(folder, "Cargo.toml")?)?));
    let mut manifests =
        ancestors(reader.path).filter(|_| is_target || reader.seeks_any()).filter_map(text);
    let Some((folder, text)) = manifests.next() else {
        return Vec::new();
    };
    // A package's tests and binaries call its library by the package's name.
    let own = text.lines().find_map(|line| line.strip_prefix("name = ")).filter(|_| is_target);
    let own = own.map(|name| (name.trim().trim_matches('"').to_owned(), folder.to_owned()));
    let parse = |text: &str| DataFormat::Toml.read(text.as_bytes()).ok();
    let manifest =
        reader.seeks_any().then(|| parse(&text)).flatten().unwrap_or_else(DataNode::empty);
    let workspace = std::cell::LazyCell::new(|| {
        let mut all = std::iter::once((folder, text.clone())).chain(manifests);
        let (folder, text) = all.find(|(_, text)| text.contains("[workspace"))?;
        Some((folder, parse(&text)?))
    });
    let tables = DEPENDENCY_TABLES.iter().filter_map(|table| manifest.get(table));
    let others = tables.flat_map(DataNode::entries).filter_map(|(name, dependency)| {
        let (folder, dependency) = match dependency.get("workspace") {
            Some(_) => {
                let (root, manifest) = workspace.as_ref()?;
                (*root, manifest.get("workspace")?.get("dependencies")?.get(name)?)
            }
            None => (folder, dependency),
        };
        Some((name.clone(), joined(folder, dependency.get("path")?.text()?)?))
    });
    let library = |(name, folder): (String, String)| {
        Some((name.replace('-', "_"), joined(&folder, "src/lib.rs")?))
    };
    own.into_iter().chain(others).filter_map(library).collect()
}
