//! Bubblewrap: no network, and no file but the system's, the toolchain's and the scratch copy's.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::process;
use super::runners::RunnerJob;
use super::scratch::Scratch;

const ISOLATION: &str =
    "--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev";

/// Named one by one, as the rest of `/etc`, `/run` and `/var` hold keys and sockets.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/passwd",
    "/etc/group",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/ssl/certs",
];

const START_TIMEOUT: Duration = Duration::from_secs(30);

enum Mount {
    Empty,
    ReadOnly,
    Writable(PathBuf),
}

pub struct Sandbox {
    bwrap: PathBuf,
    options: Vec<OsString>,
}

impl Sandbox {
    pub fn new(job: &RunnerJob, scratch: &Scratch, toolchain: &[PathBuf]) -> Result<Self> {
        ensure!(
            cfg!(target_os = "linux"),
            "The sandbox needs bubblewrap, which runs only on Linux"
        );
        let bwrap = job.find("bwrap").ok().context(
            "The sandbox needs bubblewrap, and bwrap is not on the PATH. Install the package 'bubblewrap'",
        )?;
        let root = &job.tree.root;
        // A link in the tree is the project's own, and must not choose what the sandbox shows.
        let is_safe = |path: &&PathBuf| match path.strip_prefix(root) {
            Ok(inside) => job.tree.is_real_folder(inside),
            Err(_) => !SYSTEM.iter().any(|system| path.starts_with(system)),
        };
        let shown = (SYSTEM.iter().map(PathBuf::from))
            .chain(toolchain.iter().filter(is_safe).cloned())
            .chain(scratch.dependencies.iter().map(|folder| root.join(folder)));
        let home = std::env::home_dir().filter(|home| home.parent().is_some());

        // Sorted by path, so that a folder is mounted before those in it.
        let mut mounts = BTreeMap::from([("/tmp".into(), Mount::Empty)]);
        mounts.extend(shown.filter(|path| path.exists()).map(|path| (path, Mount::ReadOnly)));
        mounts.extend(home.map(|home| (home, Mount::Empty)));
        mounts.insert(root.clone(), Mount::Writable(scratch.root.clone()));
        mounts.insert(job.work.into(), Mount::Writable(job.work.into()));

        let mut options: Vec<_> = ISOLATION.split(' ').map(OsString::from).collect();
        for (path, mount) in mounts {
            match mount {
                Mount::Empty => options.push("--tmpfs".into()),
                Mount::Writable(source) => options.extend(["--bind".into(), source.into()]),
                Mount::ReadOnly => match path.read_link() {
                    // As `/bin` is on most systems. Programs find their libraries through it.
                    Ok(target) if path.parent() == Some(Path::new("/")) => {
                        options.extend(["--symlink".into(), target.into()]);
                    }
                    _ => options.extend(["--ro-bind".into(), path.clone().into()]),
                },
            }
            options.push(path.into());
        }
        Ok(Self { bwrap, options })
    }

    /// The same command, in the sandbox. Fails if bubblewrap cannot set that up.
    pub fn enclose(&self, command: &Command) -> Result<Command> {
        let trial = self.wrap(&Command::new("/usr/bin/env"));
        let trial = process::run(trial, START_TIMEOUT, &AtomicBool::new(false))
            .context("Bubblewrap cannot start")?;
        let cause = trial.last_words().unwrap_or("it gave no reason");
        ensure!(trial.exit_code == 0, "Bubblewrap cannot start: {cause}");
        Ok(self.wrap(command))
    }

    fn wrap(&self, inner: &Command) -> Command {
        let mut bwrap = Command::new(&self.bwrap);
        bwrap.env_clear().current_dir("/").args(&self.options);
        for (name, value) in inner.get_envs().filter(|(name, _)| *name != "TMPDIR") {
            bwrap.arg("--setenv").arg(name).arg(value.unwrap_or_default());
        }
        if let Some(folder) = inner.get_current_dir() {
            bwrap.arg("--chdir").arg(folder);
        }
        bwrap.arg("--").arg(inner.get_program()).args(inner.get_args());
        bwrap
    }
}
