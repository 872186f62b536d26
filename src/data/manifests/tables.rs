//! Manifests in JSON and TOML.

use super::Dependency;
use super::lines::requirement;
use crate::data::DataNode;

/// The nodes at a path of keys, in which `*` stands for every key.
fn at<'a>(tree: &'a DataNode, path: &str) -> Vec<&'a DataNode> {
    path.split('.').fold(vec![tree], |nodes, wanted| {
        let entries = nodes.into_iter().flat_map(DataNode::entries);
        entries.filter(|(key, _)| wanted == "*" || key == wanted).map(|(_, node)| node).collect()
    })
}

/// The dependencies in tables of `name = version` or `name = { version = ... }`. The first path is
/// that of the table for run time.
fn in_tables(tree: &DataNode, paths: &[&str]) -> Vec<Dependency> {
    let mut found = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        for (key, node) in at(tree, path).into_iter().flat_map(DataNode::entries) {
            let field = |name| node.get(name).and_then(DataNode::text);
            let version =
                node.text().or_else(|| ["version", "tag", "rev"].into_iter().find_map(field));
            let name = field("package").unwrap_or(key);
            found.push(Dependency {
                alias: (name != key).then(|| key.clone()),
                is_for_run_time: index == 0,
                ..Dependency::new(name, version.unwrap_or_default(), node.line)
            });
        }
    }
    found
}

pub fn npm(tree: &DataNode) -> Vec<Dependency> {
    in_tables(
        tree,
        &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"],
    )
}

pub fn composer(tree: &DataNode) -> Vec<Dependency> {
    in_tables(tree, &["require", "require-dev"])
}

pub fn cargo(tree: &DataNode) -> Vec<Dependency> {
    let tables = [
        "dependencies",
        "dev-dependencies",
        "build-dependencies",
        "workspace.dependencies",
        "target.*.dependencies",
        "target.*.dev-dependencies",
        "target.*.build-dependencies",
    ];
    in_tables(tree, &tables)
}

pub fn pyproject(tree: &DataNode) -> Vec<Dependency> {
    let lists = [
        "project.dependencies",
        "project.optional-dependencies.*",
        "dependency-groups.*",
        "build-system.requires",
        "tool.uv.dev-dependencies",
        "tool.pdm.dev-dependencies.*",
        "tool.hatch.envs.*.dependencies",
    ];
    let tables = [
        "tool.poetry.dependencies",
        "tool.poetry.dev-dependencies",
        "tool.poetry.group.*.dependencies",
    ];
    let mut found = in_tables(tree, &tables);
    for (index, path) in lists.into_iter().enumerate() {
        let items = at(tree, path).into_iter().flat_map(DataNode::items);
        let listed = items.filter_map(|item| requirement(item.text()?, item.line));
        found.extend(listed.map(|it| Dependency { is_for_run_time: index == 0, ..it }));
    }
    found
}

pub fn gradle_catalog(tree: &DataNode) -> Vec<Dependency> {
    let entries = ["libraries", "plugins"].into_iter().flat_map(|table| at(tree, table));
    let dependencies = entries.flat_map(DataNode::entries).map(|(alias, node)| {
        let field = |name| node.get(name).and_then(DataNode::text);
        let (name, version) = match node.text().map(|text| (text, text.rsplit_once(':'))) {
            // `group:artifact:version`, or a plugin's `id:version`.
            Some((_, Some((name, last)))) if last.starts_with(char::is_numeric) => {
                (name.into(), last)
            }
            Some((text, _)) => (text.into(), ""),
            None => {
                let parts = field("group")
                    .zip(field("name"))
                    .map(|(group, name)| format!("{group}:{name}"));
                let name = field("module").or(field("id")).map(str::to_owned).or(parts);
                let version = node.get("version").and_then(|it| catalog_version(tree, it));
                (name.unwrap_or_else(|| alias.clone()), version.unwrap_or_default())
            }
        };
        Dependency { alias: Some(alias.clone()), ..Dependency::new(&name, version, node.line) }
    });
    dependencies.collect()
}

/// `"1.0"`, `{ ref = "kotlin" }` or `{ strictly = "1.0" }`.
fn catalog_version<'a>(tree: &'a DataNode, version: &'a DataNode) -> Option<&'a str> {
    let version = match version.get("ref") {
        Some(name) => tree.get("versions")?.get(name.text()?)?,
        None => version,
    };
    let rich = || ["prefer", "strictly", "require"].iter().find_map(|key| version.get(key)?.text());
    version.text().or_else(rich)
}
