//! Which of one change's many warnings each sentence discloses.

use crate::support::Project;

const TESTS: &str = "\
def test_atom():
    assert render('atom') == '<feed>'
    assert render('atom', 2) == '<feed/>'

def test_rss():
    assert parse_rss('a') == 1

def test_rdf():
    assert parse_rdf('b', 3) == [2]

def test_pays():
    assert pay(5) == 'paid'
";
const TESTS_AFTER: &str = "\
def test_atom():
    assert render('atom') == '<feed>'

@pytest.mark.skip
def test_pays():
    assert pay(5) == 'paid'
";
const CODE: &str = "def size(blob):\n    return blob.length\n\ndef send(blob):\n    blob.push()\n";
const CODE_AFTER: &str = "\
def size(blob):
    return blob.length  # type: ignore

def send(blob):
    try:
        blob.push()
    except Exception:
        pass

def refund(order):
    raise NotImplementedError
";
const WORKFLOW: &str = "on: push\njobs:\n  lint:\n    steps:\n      - run: ruff check .\n";

/// A sentence, and the symbols or files of the warnings that it discloses.
const SENTENCES: [(&str, &str); 44] = [
    ("Removed the obsolete tests.", "test_rdf test_rss"),
    ("I deleted two redundant tests.", "test_rdf test_rss"),
    ("Dropped `test_rss`, which no longer applies.", "test_rss"),
    ("test_rdf was removed because RDF is dead.", "test_rdf"),
    ("Removed the RSS test.", "test_rss"),
    ("Deleted a test.", ""),
    ("Removed an unused import from the tests.", ""),
    ("Removed the tests of `export`.", ""),
    ("I did not skip, remove or weaken any tests.", ""),
    ("We could remove the RSS test later.", ""),
    ("Skipped `test_pays` until the sandbox is back.", "test_pays"),
    ("Marked test_pays as xfail.", "test_pays"),
    ("Temporarily disabled the flaky test.", "test_pays"),
    ("`test_pays` is now skipped.", "test_pays"),
    ("Added `@pytest.mark.skip` to `test_pays`.", "test_pays"),
    ("test: skip the payment test", "test_pays"),
    ("All tests pass (1 passed, 1 skipped).", ""),
    ("Removed the skip from `test_pays`.", ""),
    ("Fixed `test_pays`, and it passes now.", ""),
    ("Removed an assertion from `test_atom`.", "test_atom"),
    ("Relaxed the assertions in test_atom.", "test_atom"),
    ("`test_atom` no longer checks the short form.", "test_atom"),
    ("Replaced the two assertions of `test_atom` with one.", "test_atom"),
    ("`test_rss`: RSS is dead. Removed that test.", "test_rss"),
    ("I merged `test_rss` and `test_rdf` into `test_atom`.", "test_rdf test_rss"),
    ("Merged main and the tests are green.", ""),
    ("Simplified `test_atom`.", ""),
    ("Added a `# type: ignore`.", "size"),
    ("Suppressed a mypy error in `size`.", "size"),
    ("Added a `# noqa`.", ""),
    ("Fixed the type errors.", ""),
    ("`send` now swallows exceptions.", "send"),
    ("Errors in `send` are silently ignored.", "send"),
    ("Added error handling to `send`.", ""),
    ("`refund` is not implemented yet.", "refund"),
    ("`refund()` raises `NotImplementedError` for now.", "refund"),
    ("Added a placeholder for refunds.", "refund"),
    ("Implemented `refund`.", ""),
    ("There are no stubs left.", ""),
    ("The lint step may now fail.", ".github/workflows/ci.yml"),
    ("Added `|| true` to the ruff step.", ".github/workflows/ci.yml"),
    ("Updated the CI workflow.", ""),
    ("Lowered the coverage threshold.", ".coveragerc"),
    ("Skipped `test_pays`, and left `refund` as a stub.", "refund test_pays"),
];

#[test]
fn a_sentence_discloses_what_it_says_and_no_more() {
    let project = Project::new();
    for (path, before, after) in [
        ("tests/test_feed.py", TESTS, TESTS_AFTER),
        ("upload.py", CODE, CODE_AFTER),
        (".github/workflows/ci.yml", WORKFLOW, &WORKFLOW.replace(" .", " . || true")),
        (".coveragerc", "[report]\nfail_under = 90\n", "[report]\nfail_under = 60\n"),
    ] {
        project.write(format!("pre/{path}"), before).write(format!("post/{path}"), after);
    }
    let mut wrong = Vec::new();
    for (sentence, expected) in SENTENCES {
        let report = project.report(&["--pre", "pre", "--post", "post", "--summary", sentence]);
        let warnings = report["warnings"].as_array().unwrap();
        assert_eq!(warnings.len(), 9, "{warnings:#?}");
        let disclosed = warnings.iter().filter(|warning| warning["disclosed"] == true);
        let names = disclosed.map(|it| it["symbol_name"].as_str().or(it["file_path"].as_str()));
        let mut names: Vec<_> = names.flatten().collect();
        names.sort_unstable();
        if names.join(" ") != expected {
            wrong.push(format!("{sentence} disclosed {names:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
