//! The GitHub Action and the pre-commit hook, run as their hosts run them.

use std::ffi::OsString;
use std::path::Path;

use assert_cmd::Command;

use crate::support::Project;

/// Ends a test on a machine that lacks a program, but fails it under `.ci/run`.
macro_rules! needs {
    ($program:literal) => {
        if which::which($program).is_err() {
            return crate::support::leave_out(concat!($program, " is not installed"));
        }
    };
}

mod action;
mod install;
mod pre_commit;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn path_with(folder: &Path) -> OsString {
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::iter::once(folder.to_owned()).chain(std::env::split_paths(&path));
    std::env::join_paths(folders).unwrap()
}

/// A program in the project's folder that finds the `nowreck` under test.
fn with_nowreck(project: &Project, program: &str) -> Command {
    let binary = Path::new(env!("CARGO_BIN_EXE_nowreck"));
    let mut command = project.command(program);
    command.env("PATH", path_with(binary.parent().unwrap()));
    command
}

/// Commits a file that defines one function.
fn add_function(project: &Project, name: &str, message: &str) -> String {
    project.write(format!("{name}.py"), format!("def {name}(): pass\n"));
    project.commit(message)
}
