//! A patch's real effect, written out as git would write it.

use std::borrow::Cow;

use diffy::{Hunk, Line};

use super::{Patch, PatchedFile};
use crate::prompt::file_text::FileText;
use crate::states;

impl Patch {
    /// For people to read.
    pub fn to_text(&self) -> String {
        let as_text: fn(&[u8]) -> Cow<[u8]> = |bytes| {
            let text = FileText::decode(bytes).map_or("(binary)\n".to_owned(), |file| file.text);
            Cow::Owned(text.into_bytes())
        };
        String::from_utf8_lossy(&self.unified("", as_text)).into_owned()
    }

    /// For `git apply`, which wants the bytes as they are and paths from the top of the repository.
    pub fn for_git(&self) -> Vec<u8> {
        self.unified(&states::path_from_top(&self.root), |bytes| Cow::Borrowed(bytes))
    }

    fn unified(&self, prefix: &str, content: fn(&[u8]) -> Cow<[u8]>) -> Vec<u8> {
        let mut patch = Vec::new();
        for (path, file) in &self.files {
            let sides =
                file.bytes.as_ref().map(|side| content(side.as_deref().unwrap_or_default()));
            let diff = diffy::create_patch_bytes(&sides.before, &sides.after);
            patch
                .extend(header(&format!("{prefix}{path}"), file, !diff.hunks().is_empty()).bytes());
            diff.hunks().iter().for_each(|hunk| write_hunk(&mut patch, hunk));
        }
        patch
    }
}

fn write_hunk(patch: &mut Vec<u8>, hunk: &Hunk<[u8]>) {
    patch.extend(format!("@@ -{} +{} @@\n", hunk.old_range(), hunk.new_range()).bytes());
    for line in hunk.lines() {
        let (mark, text) = match *line {
            Line::Context(text) => (b' ', text),
            Line::Delete(text) => (b'-', text),
            Line::Insert(text) => (b'+', text),
        };
        patch.push(mark);
        patch.extend(text);
        if !text.ends_with(b"\n") {
            patch.extend(b"\n\\ No newline at end of file\n");
        }
    }
}

fn header(path: &str, file: &PatchedFile, has_hunks: bool) -> String {
    let [a, b] = ["a", "b"].map(|side| {
        gix::quote::ansi_c::quote(format!("{side}/{path}").as_str().into()).to_string()
    });
    let is_executable =
        (file.permissions.as_ref()).map_or(file.is_executable, states::is_executable);
    let mode = if is_executable { "100755" } else { "100644" };
    let (mode_line, old, new) = match (&file.bytes.before, &file.bytes.after) {
        (None, _) => (format!("new file mode {mode}\n"), "/dev/null", b.as_str()),
        (_, None) => (format!("deleted file mode {mode}\n"), a.as_str(), "/dev/null"),
        _ => (String::new(), a.as_str(), b.as_str()),
    };
    let path_lines = if has_hunks { format!("--- {old}\n+++ {new}\n") } else { String::new() };
    format!("diff --git {a} {b}\n{mode_line}{path_lines}")
}
