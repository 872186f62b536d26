//! The files that list a project's dependencies.

mod lines;
mod tables;
mod xml;

pub(super) use self::lines::requirement;
use super::tree::{DataFormat, DataNode, MAX_DATA_BYTES};
use crate::paths::{ends_of, file_name};
use crate::text::decode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manifest {
    Npm,
    Cargo,
    Pyproject,
    Requirements,
    GoMod,
    Composer,
    Gemfile,
    Maven,
    NuGet,
    GradleCatalog,
}

#[derive(Clone, Debug, Default)]
pub struct Dependency {
    pub name: String,
    /// Its key, where that is not its name: in Gradle's catalogue, or for a renamed crate.
    pub alias: Option<String>,
    /// As it is written, with properties followed. Empty if the manifest leaves it open.
    pub version: String,
    pub line: u32,
    /// It stands where the manifest lists what the program needs to run.
    pub is_for_run_time: bool,
}

impl Manifest {
    /// By the file's name, in any letter case.
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_in_requirements = || path.rsplit('/').nth(1) == Some("requirements");
        Some(match (stem, extension) {
            ("package", "json") => Self::Npm,
            ("cargo", "toml") => Self::Cargo,
            ("pyproject", "toml") => Self::Pyproject,
            (_, "txt" | "in") if stem.contains("requirements") || is_in_requirements() => {
                Self::Requirements
            }
            ("go", "mod") => Self::GoMod,
            ("composer", "json") => Self::Composer,
            ("gemfile", "") => Self::Gemfile,
            ("pom", "xml") => Self::Maven,
            (_, "csproj" | "fsproj" | "vbproj") => Self::NuGet,
            ("directory.packages" | "directory.build", "props") => Self::NuGet,
            (_, "toml") if stem.ends_with(".versions") => Self::GradleCatalog,
            _ => return None,
        })
    }

    /// `None` if the file at `path` is no manifest, or does not parse.
    pub fn read(path: &str, bytes: &[u8]) -> Option<Vec<Dependency>> {
        let tree = DataFormat::of(path).map_or(Ok(DataNode::empty()), |format| format.read(bytes));
        Self::of(path)?.dependencies_in(bytes, &tree.ok()?)
    }

    /// `tree` is what the bytes hold, if the manifest is JSON or TOML.
    pub(super) fn dependencies_in(self, bytes: &[u8], tree: &DataNode) -> Option<Vec<Dependency>> {
        let text = || (bytes.len() as u64 <= MAX_DATA_BYTES).then(|| decode(bytes));
        Some(match self {
            Self::Npm => tables::npm(tree),
            Self::Composer => tables::composer(tree),
            Self::Cargo => tables::cargo(tree),
            Self::Pyproject => tables::pyproject(tree),
            Self::GradleCatalog => tables::gradle_catalog(tree),
            Self::Requirements => lines::requirements(&text()?),
            Self::GoMod => lines::go_mod(&text()?),
            Self::Gemfile => lines::gemfile(&text()?),
            Self::Maven => xml::maven(&text()?)?,
            Self::NuGet => xml::nuget(&text()?)?,
        })
    }

    pub(super) fn is_table_of_dependencies(key: &str) -> bool {
        key.to_ascii_lowercase().contains("dependenc")
            || matches!(key, "require" | "require-dev" | "requires" | "libraries" | "plugins")
    }
}

impl Dependency {
    fn new(name: &str, version: &str, line: u32) -> Self {
        Self { name: name.into(), version: version.trim().into(), line, ..Self::default() }
    }

    pub(super) fn plain_name(&self) -> String {
        plain(&self.name)
    }

    /// People leave out a Go module's host and a Maven artifact's group. `@types/node` is not `node`.
    pub fn is_called(&self, name: &str) -> bool {
        let (own, name) = (self.plain_name(), plain(name));
        let is_major =
            |last: &str| last.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
        let unversioned = own.rsplit_once('/').filter(|(_, last)| is_major(last)).map(|it| it.0);
        let is_end = |own: &str| ends_of(own).any(|end| end == name);
        own == name
            || self.alias.as_deref().is_some_and(|alias| plain(alias) == name)
            || !own.starts_with('@') && (is_end(&own) || unversioned.is_some_and(is_end))
    }
}

/// Registries take `Foo_Bar`, `foo.bar` and `foo-bar` for one name.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-").replace(':', "/")
}
