//! Paths within the compared root, with `/` between their components.

/// The last component of a path.
pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |slash| &path[slash + 1..])
}

fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// `a/b.test` and `js` for `a/b.test.js`. `.env` and `v1.2/Makefile` have no extension.
pub fn split_extension(path: &str) -> (&str, &str) {
    let parts = path
        .rsplit_once('.')
        .filter(|(stem, extension)| !file_name(stem).is_empty() && !extension.contains('/'));
    parts.unwrap_or((path, ""))
}

/// The folders that a path lies in, outermost first: `a` and `a/b` for `a/b/c`.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// The ends of a path, longest first: `a/b/c`, `b/c` and `c`.
pub fn ends_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let shorter = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    std::iter::once(path).chain(shorter)
}

/// Whether the components of `part` stand in a row in `path`.
pub fn has_components(path: &str, part: &str) -> bool {
    format!("/{path}/").contains(&format!("/{}/", part.trim_matches('/')))
}

/// Empty for a file at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

/// The folders that a path lies in, from the nearest to the top, which is empty.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |it| (!it.is_empty()).then(|| folder_of(it)))
}

/// Follows a relative path from a folder. `None` if it leaves the root.
pub fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// One `*` in the pattern stands for anything.
pub fn fits_pattern(pattern: &str, name: &str) -> bool {
    // Lists of patterns are long, and nearly all differ from a name in their first byte.
    let bytes = pattern.bytes().zip(name.bytes());
    let same = bytes.take_while(|&(own, other)| own == other && own != b'*').count();
    let (pattern, name) = (&pattern.as_bytes()[same..], &name.as_bytes()[same..]);
    match pattern {
        [b'*', end @ ..] => name.ends_with(end),
        _ => pattern.is_empty() && name.is_empty(),
    }
}
