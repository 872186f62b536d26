//! Maven's and NuGet's manifests.

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::Dependency;
use crate::data::tree::LineBreaks;

/// How many properties may lead to one another.
const MAX_HOPS: usize = 8;

pub fn maven(text: &str) -> Option<Vec<Dependency>> {
    let (document, lines) = (Document::parse(text).ok()?, LineBreaks::of(text));
    let mut properties = properties(&document, "properties");
    properties.extend(child(document.root_element(), "version").map(|it| ("project.version", it)));
    // A `path` is an annotation processor's.
    let names = ["dependency", "plugin", "parent", "extension", "path", "annotationProcessorPath"];
    let found = elements(&document, &names).filter_map(|element| {
        let artifact = child(element, "artifactId")?;
        let group = child(element, "groupId").unwrap_or("org.apache.maven.plugins");
        let version = followed(child(element, "version").unwrap_or_default(), &properties);
        Some(Dependency::new(
            &format!("{group}:{artifact}"),
            version,
            lines.line_at(element.range().start),
        ))
    });
    Some(found.collect())
}

pub fn nuget(text: &str) -> Option<Vec<Dependency>> {
    let (document, lines) = (Document::parse(text).ok()?, LineBreaks::of(text));
    let properties = properties(&document, "PropertyGroup");
    let names = ["PackageReference", "PackageVersion", "GlobalPackageReference"];
    let found = elements(&document, &names).filter_map(|element| {
        // MSBuild takes any letter case, and a child element in place of an attribute.
        let field = |name: &str| {
            let attribute = element.attributes().find(|it| it.name().eq_ignore_ascii_case(name));
            attribute.map(|it| it.value()).or_else(|| child(element, name))
        };
        let version = field("VersionOverride").or(field("Version")).unwrap_or_default();
        let name = field("Include").or(field("Update"))?;
        Some(Dependency::new(
            name,
            followed(version, &properties),
            lines.line_at(element.range().start),
        ))
    });
    Some(found.collect())
}

fn elements<'a>(document: &'a Document<'a>, names: &[&str]) -> impl Iterator<Item = Node<'a, 'a>> {
    document.descendants().filter(|node| names.contains(&node.tag_name().name()))
}

fn child<'a>(element: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    Some(element.children().find(|child| child.tag_name().name() == name)?.text()?.trim())
}

fn properties<'a>(document: &'a Document<'a>, group: &str) -> FxHashMap<&'a str, &'a str> {
    let groups = [group];
    let all =
        elements(document, &groups).flat_map(|group| group.children().filter(Node::is_element));
    all.filter_map(|property| Some((property.tag_name().name(), property.text()?.trim()))).collect()
}

/// The value of `${name}` or `$(name)`. One that another file defines stays as it is written.
fn followed<'a>(version: &'a str, properties: &FxHashMap<&str, &'a str>) -> &'a str {
    let value = |version: &&'a str| {
        let name = version.strip_prefix('$')?.trim_matches(['{', '}', '(', ')']);
        properties.get(name).copied()
    };
    std::iter::successors(Some(version), value).take(MAX_HOPS).last().unwrap_or(version)
}
