use assert_cmd::assert::Assert;

use super::*;

const RELEASE: &str = concat!("team/nowreck/releases/download/v", env!("CARGO_PKG_VERSION"));
const ARCHIVE: &str = "nowreck-aarch64-unknown-linux-gnu.tar.gz";

/// A folder that stands for GitHub, with a release whose binary is this script.
fn server(binary: &str) -> Project {
    let server = Project::new();
    server.write_script("tools/cargo", r#"echo "cargo $*""#);
    server.write_script(format!("{RELEASE}/nowreck"), binary);
    let pack = format!(
        "cd {RELEASE} && tar -czf {ARCHIVE} nowreck &&
         {{ sha256sum {ARCHIVE} || shasum -a 256 {ARCHIVE}; }} >SHA256SUMS"
    );
    server.command("sh").args(["-c", &pack]).assert().success();
    server
}

fn install(server: &Project, repository: &str) -> Assert {
    server
        .command("bash")
        .arg(format!("{ROOT}/.github/action/install.sh"))
        .env("PATH", path_with(&server.root.join("tools")))
        .env("ACTION_REPOSITORY", repository)
        .env("GITHUB_ACTION_PATH", ROOT)
        .env("GITHUB_SERVER_URL", format!("file://{}", server.root.display()))
        .env("GITHUB_PATH", server.root.join("path"))
        .env("RUNNER_TEMP", &server.home)
        .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "ARM64")])
        .assert()
}

#[test]
fn puts_the_release_binary_on_the_path() {
    needs!("curl");
    let server = server("echo released");
    install(&server, "team/nowreck").success().stdout("released\n");
    assert!(Path::new(server.read("path").trim()).join("nowreck").is_file());
}

#[test]
fn never_runs_a_download_that_fails_its_checksum() {
    needs!("curl");
    let server = server("echo released");
    server.write(format!("{RELEASE}/SHA256SUMS"), format!("{}  {ARCHIVE}\n", "0".repeat(64)));
    let refusal = format!(
        "::error title=nowreck::{ARCHIVE} does not match its checksum, so it was not run. Run the job again.\n"
    );
    install(&server, "team/nowreck").code(2).stdout(refusal);
    assert!(!server.root.join("path").exists());
}

#[test]
fn builds_when_no_release_runs() {
    needs!("curl");
    let server = server("exit 126");
    for repository in ["team/nowreck", "fork/nowreck", ""] {
        let run = install(&server, repository).success();
        let output = String::from_utf8_lossy(&run.get_output().stdout);
        assert!(output.contains(&format!("cargo install --locked --force --path {ROOT}")));
    }
}
