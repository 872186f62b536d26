//! A scratch project, and the real binary run in it.

use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

/// A folder to work in, with a home folder of its own so that no user setting leaks in.
pub struct Project {
    _scratch: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Project {
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let [root, home] = ["project", "home"].map(|name| scratch.path().join(name));
        std::fs::create_dir(&root).unwrap();
        std::fs::create_dir(&home).unwrap();
        Self { _scratch: scratch, root, home }
    }

    /// A repository on the branch `main`, with no commit yet.
    pub fn repository() -> Self {
        let project = Self::new();
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    /// `None`, with a notice, if git is older than 2.45 and cannot make one.
    pub fn reftable_repository() -> Option<Self> {
        let project = Self::new();
        let init = ["init", "--quiet", "--initial-branch=main", "--ref-format=reftable"];
        if project.command("git").args(init).ok().is_err() {
            // Unlike `eprintln!`, this is not captured.
            let notice = b"left out a test: this git has no reftable\n";
            std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
            return None;
        }
        Some(project)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let target = self.root.join(path);
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::write(target, content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn make_executable(&self, path: impl AsRef<Path>) -> &Self {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(self.root.join(path), mode).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: impl AsRef<Path>, body: &str) -> &Self {
        self.write(&path, format!("#!/bin/sh\n{body}\n")).make_executable(path)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.command("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let run = git.args(args).assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).trim().to_owned()
    }

    /// Commits everything, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn nowreck(&self, args: &[&str]) -> Command {
        let mut nowreck = self.command(env!("CARGO_BIN_EXE_nowreck"));
        nowreck.args(args);
        nowreck
    }

    /// The JSON report of `nowreck fix ARGS`.
    pub fn report(&self, args: &[&str]) -> serde_json::Value {
        let output = self.nowreck(&["fix", "--json"]).args(args).output().unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)))
    }

    pub fn command(&self, program: &str) -> Command {
        self.process(program).into()
    }

    /// For a test that talks to the program while it runs.
    pub fn process(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(&self.root).env("GIT_CONFIG_NOSYSTEM", "1");
        for variable in ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"] {
            command.env(variable, &self.home);
        }
        for variable in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "NOWRECK_API_KEY"] {
            command.env_remove(variable);
        }
        command
    }
}

/// The folder that `.ci/install` filled.
pub const TOOLS: &str = "NOWRECK_TEST_TOOLS";

/// Says that a test is left out for want of a tool. Under `.ci/run`, that fails it.
pub fn leave_out(reason: &str) {
    assert!(std::env::var_os(TOOLS).is_none(), "{reason}");
    let test = std::thread::current();
    let notice = format!("left out {}: {reason}\n", test.name().unwrap());
    // Unlike `eprintln!`, this is not captured.
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

/// Expects exit 2, no report, and one line that holds `cause`.
#[track_caller]
pub fn assert_refused(command: &mut Command, cause: &str) {
    let run = command.assert().code(2).stdout("");
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(message.contains(cause), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// Exit status 2 with no report, and a last line that holds each of `words`.
    #[track_caller]
    pub fn stops_with(self, words: &[&str]) -> Self {
        let run = self.exits(2);
        assert_eq!(run.out, "");
        let line = run.err.lines().last().unwrap();
        assert!(words.iter().all(|word| line.contains(word)), "{line}");
        run
    }
}

pub fn run(project: &Project, args: &[&str]) -> Run {
    Run::of(&mut project.nowreck(args))
}

/// One field of each item in a list of a JSON report.
pub fn each<'a>(list: &'a serde_json::Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}
