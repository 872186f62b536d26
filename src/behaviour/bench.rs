//! Where a test runs: in the working tree, in a scratch copy, or in a scratch copy in the sandbox.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::input::{Input, Mode, Policy};
use super::judge::Run;
use super::old_code::OldCode;
use super::process;
use super::runners::{Invocation, Runner, RunnerJob};
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use super::target::Target;
use super::tree::Tree;

/// With a runner's own, the only variables that reach a test.
const VARIABLES: &[&str] = &[
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "LD_LIBRARY_PATH",
    "SystemRoot",
    "SystemDrive",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
];

/// A test that is ready to run, as often as needed.
pub struct TestRun<'a> {
    runner: &'static Runner,
    target: &'a Target,
    policy: &'a Policy,
    invocation: Invocation,
    /// The tree's root, as the test sees it.
    root: PathBuf,
    scratch: Option<Scratch<'a>>,
    sandbox: Option<Sandbox>,
    _temporary: TempDir,
}

impl<'a> TestRun<'a> {
    pub fn new(
        runner: &'static Runner,
        tree: &'a Tree,
        repo: &Path,
        target: &'a Target,
        input: &Input,
        policy: &'a Policy,
    ) -> Result<Self> {
        let sandboxed = policy.mode == Mode::Sandbox;
        let temporary = private_folder().context("No scratch folder can be made")?;
        let base = dunce::canonicalize(temporary.path())?;
        let work = base.join("work");
        fs::create_dir(&work)?;
        let scratch = (sandboxed || input.fixed_since.is_some())
            .then(|| Scratch::new(tree, &base, sandboxed))
            .transpose()
            .context("No scratch copy can be made")?;
        // The sandbox shows the copy in the tree's own place.
        let root = scratch.as_ref().filter(|_| !sandboxed).map_or(&tree.root, |copy| &copy.root);

        let job = RunnerJob {
            tree,
            repo,
            path: dunce::canonicalize(repo.join(&target.path))?,
            test: target.test.as_deref(),
            options: &input.check_spec.args,
            work: &work,
            copy: scratch.is_some().then_some(root),
            sandboxed,
        };
        let mut invocation = (runner.invocation)(&job)?;
        invocation.folder = invocation.folder.strip_prefix(&tree.root)?.into();
        let sandbox = match &scratch {
            Some(scratch) if sandboxed => Some(Sandbox::new(&job, scratch, &invocation.toolchain)?),
            _ => None,
        };
        Ok(Self {
            runner,
            target,
            policy,
            invocation,
            root: root.clone(),
            scratch,
            sandbox,
            _temporary: temporary,
        })
    }

    /// Runs the test on today's code, or on the old.
    pub fn run(&self, old_code: Option<&OldCode>) -> Result<Run> {
        if let Some(scratch) = &self.scratch {
            scratch.fill(old_code).context("No scratch copy can be made")?;
        }
        let Invocation { program, args, folder, variables, .. } = &self.invocation;
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.root.join(folder))
            .env_clear()
            .envs(allowed_variables(self.runner.variables))
            .envs(variables.clone());
        if let Some(sandbox) = &self.sandbox {
            command = sandbox.enclose(&command)?;
        }
        let timeout =
            self.policy.timeout.unwrap_or(Duration::from_secs(self.runner.timeout_seconds));
        let output = process::run(command, timeout, &self.policy.cancel)
            .with_context(|| format!("{} cannot be started", program.display()))?;
        Ok(self.runner.read(output, self.target))
    }
}

/// The copy may hold an ignored `.env`, and the temporary folder is every user's.
fn private_folder() -> std::io::Result<TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix("nowreck-").tempdir()
}

fn allowed_variables(more: &[&'static str]) -> impl Iterator<Item = (&'static str, OsString)> {
    let names = VARIABLES.iter().chain(more);
    names.filter_map(|&name| Some((name, env::var_os(name)?)))
}
