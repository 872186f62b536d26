//! What a file is for, as far as its path tells.

use crate::data::{DataChange, Manifest, is_lock_file};
use crate::paths::{file_name, fits_pattern, folders_of};
use crate::scanner::{FileKind, is_test_path};

const CI_FOLDERS: &[&str] = &[
    ".buildkite",
    ".ci",
    ".circleci",
    ".forgejo/workflows",
    ".gitea/workflows",
    ".github/actions",
    ".github/workflows",
    ".gitlab/ci",
    ".woodpecker",
];
/// In lower case. `*` stands for anything.
const CI_FILES: &str = "*.gitlab-ci.yml *appveyor.yml .cirrus.yml .drone.yml .travis.yml .woodpecker.y*ml \
    azure-pipelines*ml bitbucket-pipelines.yml jenkinsfile *.jenkinsfile";
const MIGRATION_FOLDERS: &[&str] = &["alembic", "migrate", "migration", "migrations"];
/// Data in these is content, and sets nothing.
const CONTENT_FOLDERS: &[&str] =
    &["assets", "data", "doc", "docs", "i18n", "locale", "locales", "public", "static"];
const SETTINGS_EXTENSIONS: &[&str] =
    &["cfg", "cmake", "conf", "env", "gradle", "ini", "mk", "properties", "props", "tf"];
const SETTINGS_FILES: &[&str] = &["cmakelists", "dockerfile", "justfile", "makefile"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Dependencies,
    Ci,
    Migration,
    Settings,
    Source,
    Test,
    Other,
}

impl FilePurpose {
    /// A manifest in which only a script changed is a setting.
    pub fn of(path: &str, data: Option<&DataChange>) -> Self {
        let lower = path.to_lowercase();
        let name = file_name(&lower);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_in = |names: &[&str]| folders_of(&lower).any(|it| names.contains(&file_name(it)));
        let kind = FileKind::of(path);
        let is_manifest = Manifest::of(path).is_some();
        let is_document = FileKind::is_document(path) || extension == "html";
        if Self::is_ci(path) {
            Self::Ci
        } else if is_document {
            Self::Other
        } else if is_test_path(path) {
            Self::Test
        } else if is_lock_file(path) || data.map_or(is_manifest, |it| !it.dependencies.is_empty()) {
            Self::Dependencies
        } else if is_in(MIGRATION_FOLDERS) && is_numbered(&lower) {
            Self::Migration
        } else if name.starts_with('.')
            // `vite.config.ts`, `build.gradle.kts`
            || stem.ends_with(".config")
            || stem.ends_with(".gradle")
            || is_manifest
            || SETTINGS_FILES.contains(&stem)
            || SETTINGS_EXTENSIONS.contains(&extension)
            || (matches!(kind, FileKind::Data) && !is_in(CONTENT_FOLDERS))
        {
            Self::Settings
        } else if kind.is_source() {
            Self::Source
        } else {
            Self::Other
        }
    }

    /// Whether a service for continuous integration reads the file.
    pub fn is_ci(path: &str) -> bool {
        let name = file_name(path).to_ascii_lowercase();
        folders_of(path).any(|folder| CI_FOLDERS.iter().any(|it| it.eq_ignore_ascii_case(folder)))
            || CI_FILES.split(' ').any(|pattern| fits_pattern(pattern, &name))
    }

    /// Whether such files lie under a folder at the top.
    pub fn holds_ci(top: &str) -> bool {
        CI_FOLDERS.iter().any(|folder| folder.split('/').next() == Some(top))
    }
}

/// `0042_email.py` and `20260101_init/up.sql` are migrations, but `migrate/runner.go` runs them.
fn is_numbered(path: &str) -> bool {
    path.rsplit('/').take(2).any(|name| name.contains(|c: char| c.is_ascii_digit()))
}
