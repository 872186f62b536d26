//! Lock files. They can be tens of megabytes, so they are searched and never parsed.

use memchr::memmem;

use super::manifests::Manifest;
use crate::paths::file_name;

/// Each lock file, in lower case, with the manifests that it follows.
const LOCKS: &[(&str, Manifest)] = &[
    ("bun.lock", Manifest::Npm),
    ("bun.lockb", Manifest::Npm),
    ("npm-shrinkwrap.json", Manifest::Npm),
    ("package-lock.json", Manifest::Npm),
    ("pnpm-lock.yaml", Manifest::Npm),
    ("yarn.lock", Manifest::Npm),
    ("cargo.lock", Manifest::Cargo),
    ("pdm.lock", Manifest::Pyproject),
    ("poetry.lock", Manifest::Pyproject),
    ("pylock.toml", Manifest::Pyproject),
    ("uv.lock", Manifest::Pyproject),
    ("go.sum", Manifest::GoMod),
    ("go.work.sum", Manifest::GoMod),
    ("composer.lock", Manifest::Composer),
    ("gemfile.lock", Manifest::Gemfile),
    ("packages.lock.json", Manifest::NuGet),
    ("gradle.lockfile", Manifest::GradleCatalog),
];
/// How many lines below its name an entry's version may stand.
const REACH: usize = 8;

fn manifest_of(path: &str) -> Option<Manifest> {
    let name = file_name(path);
    LOCKS.iter().find(|(lock, _)| lock.eq_ignore_ascii_case(name)).map(|(_, manifest)| *manifest)
}

pub fn is_lock_file(path: &str) -> bool {
    manifest_of(path).is_some()
}

/// A workspace has one lock file, above the manifests of its packages.
pub fn is_lock_of(lock: &str, manifest: &str) -> bool {
    let folder = &lock[..lock.len() - file_name(lock).len()];
    manifest_of(lock).is_some_and(|kind| Manifest::of(manifest) == Some(kind))
        && manifest.starts_with(folder)
}

/// The lines of a lock file that may give a package's version. Both texts are in lower case.
pub fn lock_entries<'a>(lock: &'a str, name: &str) -> Vec<&'a str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut entries, mut seen_to) = (Vec::new(), 0);
    for at in memmem::find_iter(lock.as_bytes(), name) {
        if at < seen_to
            || lock[..at].ends_with(is_in_name)
            || lock[at + name.len()..].starts_with(is_in_name)
        {
            continue;
        }
        let start = lock[..at].rfind('\n').map_or(0, |line_break| line_break + 1);
        let mut lines = lock[start..].lines();
        let line = lines.next().unwrap_or_default();
        seen_to = start + line.len();
        // The version stands beside `name = "zod"`, and below `"node_modules/zod": {`.
        let is_beside = line.trim_start().trim_start_matches('"').starts_with("name");
        let mut body =
            lines.take(REACH).take_while(|next| is_beside || indent(next) > indent(line));
        let version = body.find(|next| next.contains("version") || next.contains("\"resolved\""));
        let has_own = line[at - start + name.len()..].contains(|c: char| c.is_ascii_digit());
        entries.extend(has_own.then_some(line).into_iter().chain(version).map(str::trim));
    }
    entries.iter_mut().for_each(|entry| *entry = entry.trim_end_matches(','));
    entries.sort_unstable();
    entries.dedup();
    entries
}
