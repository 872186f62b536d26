//! The commands that the README and `docs/` show.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// `.ci/run` runs the tests and installs a wheel. Here they would call themselves or take minutes.
const RUN_BY_CI: [&str; 3] = ["cargo test", "cargo install", "pipx install"];
/// In an output, stands for any text.
const CUT: char = '…';

/// The language and the text of each fenced block.
fn code_blocks(markdown: &str) -> Vec<(String, String)> {
    let events = Vec::from_iter(pulldown_cmark::TextMergeStream::new(Parser::new(markdown)));
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))), Event::Text(text)] => {
            Some((kind.to_string(), text.to_string()))
        }
        _ => None,
    });
    blocks.collect()
}

/// The commands of `sh` blocks, and those of `console` blocks with their output.
fn commands(page: &Path) -> Vec<(String, Option<String>)> {
    let mut commands = Vec::new();
    for (kind, text) in code_blocks(&fs::read_to_string(Path::new(ROOT).join(page)).unwrap()) {
        let text = text.replace("\\\n", " ");
        if kind == "sh" {
            commands.extend(text.lines().map(|line| (line.to_owned(), None)));
        } else if kind == "console" {
            for run in format!("\n{text}").split("\n$ ").skip(1) {
                let (command, output) = run.split_once('\n').unwrap_or((run, ""));
                commands.push((command.to_owned(), Some(output.to_owned())));
            }
        }
    }
    commands.retain(|(command, _)| !RUN_BY_CI.iter().any(|it| command.starts_with(it)));
    commands
}

fn is_shown_as(output: &str, shown: &str) -> bool {
    let parts = Vec::from_iter(shown.trim_end().split(CUT).map(regex::escape));
    let pattern = parts.join("(?s:.*)");
    regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(output.trim_end())
}

/// Runs a page's commands in one shell, in a folder that stands for a clone of this repository.
fn follow(page: &str) {
    const END: &str = "--- status ";
    let commands = commands(Path::new(page));
    assert!(commands.len() > 3, "{commands:?}");
    let project = Project::repository();
    std::os::unix::fs::symlink(Path::new(ROOT).join("fixtures"), project.root.join("fixtures"))
        .unwrap();
    project.commit("Start");
    let mut script = r#"cargo() { shift 3; nowreck "$@"; }; exec 2>&1"#.to_owned();
    commands.iter().for_each(|(it, _)| script += &format!("\n{it}\necho {END}$?"));
    let built = Path::new(env!("CARGO_BIN_EXE_nowreck")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let all = Run::of(project.command("bash").env("PATH", path).args(["-c", &script])).out;
    let mut rest = all.as_str();
    for (command, shown) in &commands {
        let (output, after) = rest.split_once(END).unwrap();
        let status;
        (status, rest) = after.split_once('\n').unwrap();
        match shown {
            Some(shown) => assert!(is_shown_as(output, shown), "$ {command}\n{output}"),
            None => assert_eq!(status, "0", "$ {command}\n{output}"),
        }
    }
}

#[test]
fn the_readme_holds() {
    follow("README.md");
}

#[test]
fn the_guide_holds() {
    follow("docs/guide.md");
}

/// Some would call a model or run tests. `--help` at the end stops them once they are parsed.
#[test]
fn every_command_in_the_reference_has_options_that_exist() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let shown = Vec::from_iter(pages.flat_map(|page| commands(&page)));
    let lines = Vec::from_iter(shown.iter().filter_map(|(it, _)| it.strip_prefix("nowreck ")));
    assert!(lines.len() > 10);
    let project = Project::new();
    for line in lines {
        let words = shlex::split(line).unwrap().into_iter();
        let args = words.take_while(|word| !word.starts_with(['|', '>', '&']));
        let run = Run::of(project.nowreck(&[]).args(args).arg("--help"));
        assert_eq!(run.status, 0, "{line}: {}", run.err);
    }
}
