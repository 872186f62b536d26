//! The sandbox keeps a test from a file and a loopback port that are set up here.

use std::net::TcpListener;
use std::os::unix::fs::symlink;

use super::*;

const SANDBOX: &str = "--mode sandbox --untrusted --timeout 300 --target";

#[test]
fn a_test_reaches_no_port_home_file_or_working_tree() {
    if lacks(&[PYTEST, BWRAP]) {
        return;
    }
    let project = Project::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let private = project.home.join("private");
    std::fs::write(&private, "").unwrap();
    symlink(&project.home, project.root.join("node_modules")).unwrap();
    let tests = format!(
        "import socket\n\
         def test_port(): socket.create_connection(('127.0.0.1', {port}))\n\
         def test_home(): open({private:?})\n\
         def test_link(): open('node_modules/private')\n\
         def test_ignored(): open('.env')\n\
         def test_dependency(): open('vendor/package', 'w')\n\
         def test_tree(): open('written', 'w')\n"
    );
    project
        .write("test_a.py", tests)
        .write(".gitignore", ".env\nvendor\nnode_modules\n")
        .write(".env", "")
        .write("vendor/package", "");

    verify(&project, &format!("{SANDBOX} test_a.py::test_tree")).is("refuted", "passed");
    assert!(!project.root.join("written").exists());
    for (test, error) in [
        ("port", "ConnectionRefusedError"),
        ("home", "FileNotFoundError"),
        ("link", "FileNotFoundError"),
        ("ignored", "FileNotFoundError"),
        ("dependency", "Read-only"),
    ] {
        let args = format!("test_a.py::test_{test} --match-pattern {error}");
        verify(&project, &format!("{SANDBOX} {args}")).is("supported", "failed");
    }
    run(&project, "test_a.py").is("refuted", "passed");
}

#[test]
fn without_a_working_bubblewrap_nothing_runs() {
    let project = Project::new();
    project.write("test_a.py", "");
    let marker = project.home.join("ran");
    project.write_script(project.root.join(".venv/bin/python"), &format!(": > {marker:?}"));
    project.write_script(project.root.join("bwrap"), &format!(": > {marker:?}"));
    let path = std::env::join_paths([&project.root, &project.home]).unwrap();
    let attempt =
        || Verified::of(command(&project, &format!("{SANDBOX} test_a.py")).env("PATH", &path));

    attempt().is("blocked", "Install the package");
    project.write_script(project.home.join("bwrap"), "echo no user namespaces >&2; exit 1");
    attempt().is("blocked", "cannot start: no user namespaces");
    assert!(!marker.exists());
}
