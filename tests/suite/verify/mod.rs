//! `nowreck verify`. A test whose tool is missing says so and is left out, unless `.ci/run` has
//! installed them all.

mod credit;
mod fixed_since;
mod pytest;
mod requests;
mod runners;
#[cfg(target_os = "linux")]
mod sandbox;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Project, TOOLS, leave_out};

const PYTEST: &str = "pytest --version";
const GO: &str = "go version";
const NODE: &str = "node --test-reporter=tap --version";

/// Whether the test must be left out, as one of these commands does not succeed.
fn lacks(commands: &[&str]) -> bool {
    commands.iter().any(|command| {
        let words: Vec<_> = command.split(' ').collect();
        let output = Command::new(words[0]).args(&words[1..]).output();
        let fails = !output.is_ok_and(|output| output.status.success());
        if fails {
            leave_out(&format!("`{command}` fails"));
        }
        fails
    })
}

/// A folder of third-party packages.
fn packages(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(TOOLS).map(|tools| Path::new(&tools).join(name));
    if folder.is_none() {
        leave_out("it needs the packages of .ci/install");
    }
    folder
}

struct Verified {
    report: Value,
    status: i32,
}

impl Verified {
    /// Checks the verdict, its exit status, and a part of the reason.
    #[track_caller]
    fn is(&self, verdict: &str, reason: &str) -> &Value {
        let report = &self.report;
        assert_eq!(report["verdict"], verdict, "{report:#}");
        let verdicts = ["supported", "", "refuted", "inconclusive", "blocked"];
        assert_eq!(verdicts[self.status as usize], verdict);
        let given = report["findings"][0]["reason"].as_str().unwrap();
        assert!(given.contains(reason), "{report:#}");
        report
    }

    fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        Self {
            report: serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}")),
            status: output.status.code().unwrap(),
        }
    }
}

/// `nowreck verify ARGS`, where the toolchains still find their own folders.
fn command(project: &Project, args: &str) -> assert_cmd::Command {
    let mut command = project.nowreck(&["verify", "--format=json", "--claim=it fails"]);
    command.args(shlex::split(args).unwrap());
    for (variable, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        let default = std::env::home_dir().unwrap().join(folder);
        command.env(variable, std::env::var_os(variable).unwrap_or(default.into()));
    }
    command
        .env("GOCACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("go"))
        .env_remove("VIRTUAL_ENV")
        .env_remove("CARGO_TARGET_DIR");
    command
}

fn verify(project: &Project, args: &str) -> Verified {
    Verified::of(&mut command(project, args))
}

/// Runs the target on this machine.
fn run(project: &Project, target_and_args: &str) -> Verified {
    verify(project, &format!("--mode trusted_local --timeout 300 --target {target_and_args}"))
}

const BWRAP: &str = "bwrap --unshare-all --ro-bind / / true";

/// The modes that run a test here.
fn modes() -> Vec<&'static str> {
    let sandbox = (!lacks(&[BWRAP])).then_some("--mode sandbox --untrusted");
    ["--mode trusted_local"].into_iter().chain(sandbox).collect()
}

/// Copies the files directly in a folder.
fn copy_files(project: &Project, from: &Path, to: &str) {
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        project.write(Path::new(to).join(entry.file_name()), std::fs::read(entry.path()).unwrap());
    }
}
