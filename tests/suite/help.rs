//! What the command says about itself.

use crate::support::Project;

fn output(args: &[&str]) -> String {
    let run = Project::new().nowreck(args).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn every_example_is_a_valid_command_line() {
    for command in ["--help", "check", "fix", "hook", "config", "verify"] {
        let help = output(&[command, "--help"]);
        let examples = help.split_once("Examples:").unwrap().1.replace("\\\n", "");
        let lines = examples.lines().filter_map(|line| line.trim().strip_prefix("nowreck "));
        let commands: Vec<_> = lines.map(|line| shlex::split(line).unwrap()).collect();
        assert!(commands.len() >= 3);
        for words in commands {
            // The words before `--help` are parsed, and nothing is run.
            let args: Vec<_> = words.iter().map(String::as_str).chain(["--help"]).collect();
            assert!(output(&args).contains("Usage:"), "{args:?}");
        }
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(output(&["completions", shell]).contains("fail-on"), "{shell}");
    }
}
