//! Which files are compared.

mod folders;
mod history;
mod reftable;
mod working_tree;

use nowreck::states::{EntryKind, Filter, Skipped, States, Status};

use crate::support::Project;

/// A line for each change: its status, its path, and its kind unless it is a file.
fn changes(states: &dyn States) -> Vec<String> {
    let describe = |change: nowreck::states::PathState| {
        let alone = states.look_up(&change.path).unwrap();
        assert_eq!((alone.status, alone.skipped), (change.status, None));
        let entry = change.entries.after.or(change.entries.before).unwrap();
        match entry.kind {
            EntryKind::File => format!("{:?} {}", change.status, change.path),
            kind => format!("{:?} {} ({kind:?})", change.status, change.path),
        }
    };
    let changes = states.changes().unwrap();
    changes.into_iter().map(describe).collect()
}

fn look_up(states: &dyn States, path: &str) -> (Status, Option<Skipped>) {
    let found = states.look_up(path).unwrap();
    (found.status, found.skipped)
}

fn text_after(states: &dyn States, path: &str) -> String {
    let entry = states.look_up(path).unwrap().entries.after.unwrap();
    let bytes = states.read(&entry).unwrap();
    assert_eq!(entry.size, bytes.len() as u64);
    String::from_utf8(bytes).unwrap()
}

fn compare(project: &Project, spec: &str) -> Box<dyn States> {
    nowreck::states::compare(&project.root, spec, &Filter::default()).unwrap()
}

fn refusal(project: &Project, spec: &str) -> String {
    let states = nowreck::states::compare(&project.root, spec, &Filter::default());
    format!("{:#}", states.err().unwrap())
}

fn clone_of(origin: &Project, options: &[&str]) -> Project {
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = Project::new();
    let ends = [origin.root.to_str().unwrap(), "."];
    clone.git(&[&["clone", "--quiet", "--no-local"], options, &ends].concat());
    clone
}

const NONE: [&str; 0] = [];
