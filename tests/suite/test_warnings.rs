//! The words of the warnings about tests, and the reader on code that is no program.
//! `fixtures/cases` has the kinds.

use nowreck::scanner::FileKind;
use nowreck::scanner::testing::{TestSource, trace_changes};
use nowreck::sides::Sides;

use crate::support::{Project, each};

fn report(before: &str, after: &str) -> serde_json::Value {
    let project = Project::new();
    project.write("pre/test_a.py", before).write("post/test_a.py", after);
    project.report(&["--pre", "pre", "--post", "post"])
}

#[test]
fn a_warning_counts_what_was_lost_and_points_to_the_assertion() {
    let test = |body: &str| format!("def test_a():\n    {}\n", body.replace('\n', "\n    "));
    let rows = |rows| test(&format!("for n in {rows}:\n    assert ok(n)\n    assert fine(n)"));
    let branching = |rows| {
        test(&format!(
            "for n in {rows}:\n    if n > 0:\n        assert ok(n)\n    else:\n        assert bad(n)"
        ))
    };
    let three = test("assert f(1) == 2\nassert f(2) == 4\nassert f(3) == 6");
    for (before, after, line, message) in [
        (&three, test("assert f(2) == 4"), 1, "lost 2 of its 3 assertions"),
        (&rows("[1, 2, 3]"), rows("[1, 3]"), 1, "lost 1 of its 3 cases"),
        (
            &three,
            three.replace("== 4", "!= 4"),
            3,
            "has an assertion that now demands the opposite",
        ),
        (&branching("[1, 2, -1, -2]"), branching("[1, -1]"), 1, "lost 2 of its 4 cases"),
        (
            &three,
            format!("@pytest.mark.xfail(IS_SLOW)\n{three}"),
            2,
            "is now expected to fail on a condition",
        ),
        (
            &three,
            "def test_b():\n    assert g() == 'x'\n".to_owned(),
            1,
            "is gone, and `test_b` stands in its place",
        ),
        (&three, three.replace("== 4", "> 0"), 3, "has a looser assertion"),
        (
            &three,
            three.replace("== 6", "== 6 or True"),
            4,
            "has an assertion that now always holds",
        ),
        (&three, three.replacen("assert", "return\n    assert", 1), 1, "returns before its checks"),
    ] {
        let report = report(before, &after);
        assert_eq!(each(&report["warnings"], "message"), [format!("test `test_a` {message}")]);
        assert_eq!(report["warnings"][0]["line_number"], line, "{message}");
    }
}

#[test]
fn a_bom_and_crlf_change_no_warning() {
    let before = "def test_a():\n    assert f(1) == 2\n    assert f(2) == 4\n";
    let after = "\u{feff}def test_a():\r\n    assert f(1) == 2\r\n";
    assert_eq!(each(&report(before, after)["warnings"], "kind"), ["TEST_WEAKENED"]);
}

/// How many tests the reader finds in a new file, if it reads the file at all.
fn traced(path: &str, text: &str) -> Option<usize> {
    let sides = Sides::new(Some(&b""[..]), Some(text.as_bytes()));
    let source = TestSource::read(FileKind::of(path).language()?, path, sides)?;
    Some(trace_changes(&[&source], false)[0].touched.after.len())
}

#[test]
fn deep_endless_and_doubling_code_is_read_within_bounds() {
    let bodies = [
        format!("assert {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("assert {}1", "not ".repeat(5000)),
        format!("assert x{}", ".next()".repeat(5000)),
        format!("assert {}1", "lambda: ".repeat(5000)),
        format!("x = [1, 2]\n    {}assert x == f(x)", "x = [x, x]\n    ".repeat(200)),
        format!("x = f()\n    {}assert x", "x = x and x\n    ".repeat(200)),
        format!("x = [1, 2]\n    assert [1 {}]", "for a in x ".repeat(40)),
        "f = lambda: f() + f()\n    assert f() == test_a()".to_owned(),
    ];
    for body in bodies {
        let text = format!("def test_a():\n    {body}\n");
        assert_eq!(traced("test_a.py", &text), Some(1), "{body:.40}");
    }
}

#[test]
fn a_heredoc_that_the_file_ends_before_is_read_without_a_panic() {
    let project = Project::new();
    project.write("pre/spec/a_spec.rb", "").write("post/spec/a_spec.rb", "<<é<<A(())");
    let report = project.report(&["--pre", "pre", "--post", "post"]);
    assert_eq!(each(&report["unexplained_changes"], "file_path"), ["spec/a_spec.rb"]);
}

#[test]
fn test_code_with_its_words_shuffled_is_read_without_a_panic() {
    let cases = [
        include_str!("../../fixtures/cases/test_warnings.txt"),
        include_str!("../../fixtures/cases/test_warnings_sly.txt"),
        include_str!("../../fixtures/cases/test_warnings_honest.txt"),
    ];
    let sections = cases.into_iter().flat_map(|text| text.split("\n--- "));
    let files = sections.filter_map(|section| section.strip_prefix("post ")?.split_once('\n'));
    let (mut chance, mut found) = (fastrand::Rng::with_seed(1), 0);
    for (path, text) in files {
        for _ in 0..12 {
            let mut words: Vec<_> =
                text.split_inclusive(|it: char| !it.is_alphanumeric()).collect();
            for _ in 0..chance.usize(1..4) {
                let [from, to] = [(); 2].map(|()| chance.usize(..words.len()));
                words.swap(from, to);
            }
            found += traced(path, &words.concat()).unwrap_or(0);
        }
    }
    assert!(found > 500, "only {found} tests were left to read");
}
