//! What a runner is asked to run, and how it finds its toolchain.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::behaviour::tree::Tree;
use crate::scanner::{self, Names, Outline};

/// The parts of an installation that are shown. The rest may be a home folder's own.
const INSTALLATION: [&str; 5] = ["bin", "lib", "lib64", "libexec", "pyvenv.cfg"];
const MAX_LINKS: usize = 8;

/// Paths are absolute, and name the working tree even where the test runs in a copy.
pub struct RunnerJob<'a> {
    pub tree: &'a Tree,
    pub repo: &'a Path,
    /// The target file or folder.
    pub path: PathBuf,
    pub test: Option<&'a str>,
    pub options: &'a [String],
    /// An empty folder for caches and builds.
    pub work: &'a Path,
    /// The root of the scratch copy as the test sees it, if there is one.
    pub copy: Option<&'a Path>,
    pub sandboxed: bool,
}

impl RunnerJob<'_> {
    /// The target from the repository. Its leading `./` keeps it from passing for an option.
    pub fn relative_path(&self) -> Result<OsString> {
        Ok(Path::new(".").join(self.path.strip_prefix(self.repo)?).into())
    }

    pub fn options(&self) -> impl Iterator<Item = OsString> {
        self.options.iter().map(OsString::from)
    }

    /// The target's definitions.
    pub fn outline(&self) -> Option<Outline> {
        let language = scanner::FileKind::of(self.path.to_str()?).language()?;
        scanner::scan(language, &fs::read(&self.path).ok()?, &Names::new()).ok()
    }

    /// A program on the PATH. For the sandbox, never one that the project supplies.
    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let mut found = which::which_all(name).into_iter().flatten();
        found
            .find(|program| !self.sandboxed || !self.is_in_tree(program))
            .with_context(|| format!("{name} is not on the PATH. Install it"))
    }

    /// Asks a program where its toolchain is, as the one on the PATH may be a version manager's
    /// stand-in. This runs outside the sandbox, so in a folder where the project has no say.
    pub fn ask(&self, program: &Path, args: &[&str]) -> Result<Vec<PathBuf>> {
        let failure = || format!("{} does not run", program.display());
        let answer =
            Command::new(program).args(args).current_dir("/").output().with_context(failure)?;
        let text = String::from_utf8_lossy(&answer.stdout);
        ensure!(answer.status.success() && !text.is_empty(), failure());
        Ok(text.lines().map(PathBuf::from).collect())
    }

    /// The folders that a program needs, wherever the links to it lead.
    pub fn installation(&self, program: &Path) -> Vec<PathBuf> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let hops = std::iter::successors(Some(program.to_owned()), follow).take(MAX_LINKS);
        hops.filter(|hop| !hop.iter().any(|part| part == ".."))
            .chain(dunce::canonicalize(program))
            .filter(|hop| hop.is_file() && !self.is_in_tree(hop))
            .flat_map(|hop| {
                let bin = hop.parent().filter(|folder| folder.ends_with("bin"));
                match bin.and_then(Path::parent) {
                    Some(prefix) => INSTALLATION.map(|part| prefix.join(part)).to_vec(),
                    None if hop == program => vec![hop],
                    None => Vec::new(),
                }
            })
            .collect()
    }

    /// Whether the way to a program leads through the project, which could then redirect it.
    fn is_in_tree(&self, program: &Path) -> bool {
        let mut folders = program.ancestors().skip(1).map(dunce::canonicalize);
        folders.any(|folder| folder.map_or(true, |folder| folder.starts_with(&self.tree.root)))
    }
}
