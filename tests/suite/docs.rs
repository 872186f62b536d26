//! The commands that the README and `docs/` show.

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// One `nowreck` command of a page.
struct Example {
    args: Vec<String>,
    /// The `text` block that follows it, which is its output or a part of that.
    shown: Option<String>,
}

fn examples() -> Vec<Example> {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut examples = Vec::new();
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let blocks = code_blocks(&fs::read_to_string(page).unwrap());
        for (at, (_, script)) in blocks.iter().enumerate().filter(|(_, (kind, _))| kind == "sh") {
            let shown = blocks.get(at + 1).filter(|(kind, _)| kind == "text").map(|(_, text)| text);
            for line in
                script.replace("\\\n", " ").lines().filter_map(|it| it.strip_prefix("nowreck "))
            {
                let words = shlex::split(line).unwrap().into_iter();
                let args = words.take_while(|word| !["|", ">", "&&"].contains(&&**word)).collect();
                examples.push(Example { args, shown: shown.cloned() });
            }
        }
    }
    examples
}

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

/// Some would call a model or run tests. `--help` at the end stops them once they are parsed.
#[test]
fn every_command_in_the_docs_has_options_that_exist() {
    let (project, examples) = (Project::new(), examples());
    assert!(examples.len() > 10);
    for Example { args, .. } in examples {
        let run = Run::of(project.nowreck(&[]).args(&args).arg("--help"));
        assert_eq!(run.status, 0, "{args:?}: {}", run.err);
    }
}

#[test]
fn the_commands_on_the_example_print_what_the_docs_show() {
    let project = Project::new();
    let mut compared = 0;
    for Example { args, shown } in examples() {
        if args.iter().any(|arg| arg == "fixtures/example/before") {
            let run = Run::of(project.nowreck(&[]).args(&args).current_dir(ROOT));
            assert_ne!(run.status, 2, "{args:?}: {}", run.err);
            for line in shown.iter().flat_map(|text| text.lines()) {
                assert!(run.out.contains(line.trim()), "{args:?} prints no {line:?}:\n{}", run.out);
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}

#[test]
fn the_comparisons_in_the_docs_run_in_a_repository() {
    let project = Project::repository();
    for step in 0..4 {
        project.write("app.py", format!("STEP = {step}\n")).commit("Step on");
    }
    let is_local = |it: &Example| {
        let compares_head = it.args.get(2).is_some_and(|revision| revision.starts_with("HEAD"));
        compares_head
            && it.args[1] == "--compare"
            && !it.args.iter().any(|arg| arg.starts_with('@'))
    };
    let local = Vec::from_iter(examples().into_iter().filter(is_local));
    assert!(!local.is_empty());
    for Example { args, .. } in local {
        let run = Run::of(project.nowreck(&[]).args(&args));
        assert_ne!(run.status, 2, "{args:?}: {}", run.err);
    }
}
