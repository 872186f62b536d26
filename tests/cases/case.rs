//! The format of a case, as `fixtures/cases/README.md` describes it.

use std::fs;

use tempfile::TempDir;

const FILES: [&str; 3] = ["pre", "post", "both"];
const CHECKS: [&str; 8] =
    ["facts", "calls", "claims", "verdicts", "exit", "reasons", "warnings", "sentences"];
const OTHERS: [&str; 3] = ["unexplained", "summary", "args"];

#[derive(Clone)]
pub struct Case {
    pub title: String,
    pub sections: Vec<Section>,
}

#[derive(Clone)]
pub struct Section {
    pub kind: String,
    pub args: Vec<String>,
    pub lines: Vec<String>,
}

pub fn parse(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in text.split_terminator('\n') {
        if let Some(title) = line.strip_prefix("=== ") {
            let (title, sections) = (title.to_owned(), Vec::new());
            cases.push(Case { title, sections });
        } else if let Some(case) = cases.last_mut() {
            if let Some(header) = line.strip_prefix("--- ") {
                case.sections.push(Section::new(header));
            } else if let Some(section) = case.sections.last_mut() {
                section.lines.push(line.to_owned());
            }
        }
    }
    for case in &cases {
        let checks_something = CHECKS.iter().any(|kind| case.get(kind).is_some());
        assert!(checks_something, "{:?} checks nothing", case.title);
        let has_run = case.get("claims").or(case.get("summary")).is_some();
        let expects_no_verdict =
            case.get("verdicts").is_some_and(|it| it.rows().all(|row| row.starts_with('?')));
        assert!(
            !expects_no_verdict || case.get("sentences").is_some(),
            "{:?} would pass if nothing were read; add a control under `sentences`",
            case.title
        );
        for kind in ["verdicts", "reasons", "unexplained"] {
            let has_run = has_run || kind == "unexplained" && case.get("exit").is_some();
            assert!(has_run || case.get(kind).is_none(), "{:?} has {kind} but no run", case.title);
        }
    }
    cases
}

impl Case {
    pub fn get(&self, kind: &str) -> Option<&Section> {
        self.sections.iter().find(|section| section.kind == kind)
    }

    /// A scratch folder with the case's files in `pre/` and `post/`.
    pub fn lay_out(&self) -> TempDir {
        let root = tempfile::tempdir().unwrap();
        for side in ["pre", "post"] {
            fs::create_dir(root.path().join(side)).unwrap();
            let is_here = |section: &&Section| section.kind == side || section.kind == "both";
            for file in self.sections.iter().filter(is_here) {
                let target = root.path().join(side).join(&file.args[0]);
                fs::create_dir_all(target.parent().unwrap()).unwrap();
                fs::write(target, file.bytes()).unwrap();
            }
        }
        root
    }
}

impl Section {
    fn new(header: &str) -> Self {
        let mut args = shlex::split(header).unwrap_or_else(|| panic!("bad quotes in {header:?}"));
        let kind = args.remove(0);
        let mut known = FILES.iter().chain(&CHECKS).chain(&OTHERS);
        assert!(known.any(|it| *it == kind), "unknown section {header:?}");
        let lines = Vec::new();
        Self { kind, args, lines }
    }

    /// The lines that are not blank.
    pub fn rows(&self) -> impl Iterator<Item = &str> {
        let trimmed = self.lines.iter().map(|line| line.trim());
        trimmed.filter(|line| !line.is_empty())
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    /// A file, saved as the options after its path say.
    fn bytes(&self) -> Vec<u8> {
        let (line_ends, encodings): (Vec<_>, Vec<_>) =
            self.args[1..].iter().partition(|option| *option == "crlf");
        let line_end = if line_ends.is_empty() { "\n" } else { "\r\n" };
        let text = self.text().replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        match encodings.first().map_or("utf-8", |name| name.as_str()) {
            "utf-8" => text.into_bytes(),
            "utf-8-sig" => marked.into_bytes(),
            "utf-16" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "latin-1" => text.chars().map(|c| c.try_into().unwrap()).collect(),
            other => panic!("unknown encoding {other:?}"),
        }
    }
}
