//! What `--apply` never writes, however true the claims about it are.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use ignore::gitignore::GitignoreBuilder;

use super::Patch;
use crate::data::{DataError, DataFormat};
use crate::paths::folders_of;
use crate::states::{self, Filter, PathState, Skipped, Status};
use crate::text::decode;

/// Where agents and editors keep hooks, permissions and servers, which run with no one asked.
const AGENT_SETTINGS: &[&str] = &[
    ".aider.conf.yml",
    ".claude",
    ".claude.json",
    ".codex",
    ".continue",
    ".copilot",
    ".cursor",
    ".gemini",
    ".github/copilot",
    ".github/hooks",
    ".kiro",
    ".mcp.json",
    ".opencode",
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".vscode/tasks.json",
    ".windsurf",
    "opencode.json",
];

impl Patch {
    /// `seen_whole` has the files of which the model saw every line.
    pub fn ensure_harmless(&self, seen_whole: &BTreeSet<String>) -> Result<()> {
        let since_commit = states::compare(&self.root, "HEAD", &Filter::default()).ok();
        let prefix = states::path_from_top(&self.root);
        let in_git = |path: &str| -> Result<Option<PathState>> {
            since_commit.as_ref().map(|git| git.look_up(&format!("{prefix}{path}"))).transpose()
        };
        for (path, file) in &self.files {
            ensure!(!is_agent_setting(path), "{path} is among an agent's settings");
            if file.bytes.before.is_none() {
                let skipped = in_git(path)?.and_then(|state| state.skipped);
                ensure!(
                    skipped != Some(Skipped::Ignored) && !self.leaves_ignored(path),
                    "it creates {path}, which git ignores"
                );
            } else if file.is_given_up && !seen_whole.contains(path) {
                ensure!(
                    in_git(path)?.is_some_and(|state| state.status == Status::Same),
                    "it deletes, moves or replaces {path}, which the model has not seen whole \
                     and which is not committed"
                );
            }
            let read = |bytes: &Option<Vec<u8>>| Some(DataFormat::of(path)?.read(bytes.as_ref()?));
            if let Some(Err(DataError::Syntax { line })) = read(&file.bytes.after)
                && read(&file.bytes.before).is_none_or(|before| before.is_ok())
            {
                bail!("it leaves a new syntax error at {path}:{line}");
            }
        }
        Ok(())
    }

    /// Whether the project's `.gitignore` files, as the patch leaves them, hide a path.
    fn leaves_ignored(&self, path: &str) -> bool {
        let folders = Vec::from_iter([""].into_iter().chain(folders_of(path)));
        let deciding = folders.into_iter().rev().find_map(|folder| {
            let file = format!("{folder}/.gitignore").trim_start_matches('/').to_owned();
            let bytes = match self.files.get(&file) {
                Some(patched) => patched.bytes.after.clone()?,
                None => fs::read(self.root.join(file)).ok()?,
            };
            let mut rules = GitignoreBuilder::new(".");
            for line in decode(&bytes).lines() {
                // Git passes over a pattern that it cannot read, too.
                let _ = rules.add_line(None, line);
            }
            let rules = rules.build().ok()?;
            let inside = Path::new(path).strip_prefix(folder).ok()?;
            let rule = rules.matched_path_or_any_parents(inside, false);
            (!rule.is_none()).then(|| rule.is_ignore())
        });
        deciding == Some(true)
    }
}

fn is_agent_setting(path: &str) -> bool {
    let path = format!("/{}/", path.to_lowercase());
    AGENT_SETTINGS.iter().any(|setting| path.contains(&format!("/{setting}/")))
}
