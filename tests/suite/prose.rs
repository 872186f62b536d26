//! `fix --summary` and `fix --commit-messages`. What sentences mean is in `fixtures/cases`.

use nowreck::check::{Check, check};
use nowreck::claims::{Claims, Stance, prose};
use nowreck::states::{self, Filter};

use nowreck::verifier::{Policy, Verdict};
use serde_json::Value;

use crate::support::{Project, Run, assert_refused, each};

const FOLDERS: [&str; 4] = ["--pre", "pre", "--post", "post"];
const MESSAGE: &str = "Done.\n\n- Added `greet()`\n- Added `grete()` too\n";

/// One function is added.
fn project() -> Project {
    let project = Project::new();
    project.write("pre/app.py", "A = 1\n");
    project.write("post/app.py", "A = 1\ndef greet():\n    pass\n");
    project
}

fn report(project: &Project, summary: &str) -> Value {
    project.report(&[&FOLDERS[..], &["--summary", summary]].concat())
}

#[test]
fn each_verdict_quotes_its_sentence_and_the_rest_are_counted() {
    let report = report(&project(), MESSAGE);
    assert_eq!(each(&report["results"], "sentence"), ["Added `greet()`", "Added `grete()` too"]);
    assert_eq!(
        each(&report["results"], "reason"),
        [
            "function `greet` was added (app.py:2)",
            "no such name: no changed line holds `grete`; function `greet` was added (app.py:2)",
        ]
    );
    assert_eq!(report["summary"]["sentences_left_alone"], 1);
    assert_eq!(report["success"], false);
}

#[test]
fn a_summary_gives_the_same_report_however_it_is_saved_or_passed() {
    let project = project();
    let expected = report(&project, MESSAGE);
    let windows = format!("\u{feff}{}", MESSAGE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16] {
        // It lies in the compared folder, and is no change.
        project.write("post/summary.md", bytes);
        assert_eq!(report(&project, "@post/summary.md"), expected);
    }
    std::fs::remove_file(project.root.join("post/summary.md")).unwrap();
    let mut piped = project.nowreck(&["fix", "--json", "--summary", "@-"]);
    let output = piped.args(FOLDERS).write_stdin(MESSAGE).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), expected);
}

#[test]
fn a_summary_may_be_empty_or_begin_with_a_bullet() {
    let project = project();
    assert_eq!(report(&project, "")["success"], true);
    assert_eq!(each(&report(&project, "- Added `greet()`")["results"], "verdict"), ["CONFIRMED"]);
}

#[test]
fn a_summary_past_the_limit_is_refused() {
    let project = project();
    project.write("long.md", "a".repeat(prose::MAX_BYTES + 1));
    let mut nowreck = project.nowreck(&["fix", "--summary", "@long.md"]);
    assert_refused(nowreck.args(FOLDERS), "1 MiB");
}

#[test]
fn an_accusation_may_need_a_report_and_a_wider_comparison() {
    let project = project();
    let compare = |before: &str| {
        let (before, after) = (project.root.join(before), project.root.join("post"));
        states::folders(&before, &after, &Filter::default()).unwrap()
    };
    let (turn, conversation) = (compare("post"), compare("pre"));
    let sentences = prose::read("Added `greet()`. Added `wave()`. Add `bow()`.").unwrap();
    let accused = |options| {
        let checked = check(options).unwrap();
        assert_eq!(checked.count(Verdict::Confirmed), 0);
        let results = checked.results.into_iter();
        Vec::from_iter(results.filter_map(|it| it.claim.symbol_name))
    };
    let mut options = Check::new(&*turn, Claims::Prose(&sentences), Policy::default());
    assert_eq!(accused(options), ["greet", "wave", "bow"]);
    options.accuses_from = Stance::Reported;
    assert_eq!(accused(options), ["greet", "wave"]);
    options.wider = Some(&*conversation);
    assert_eq!(accused(options), ["wave"]);
}

/// Three commits after the tag `start`. The first claims the work of the second.
fn history() -> (Project, [String; 2]) {
    let project = Project::repository();
    project.write("app.py", "A = 1\n").commit("Start");
    project.git(&["tag", "start"]);
    let early = project.write("app.py", "A = 2\n").commit("Add greet()");
    let honest = project.write("app.py", "A = 2\ndef greet(): pass\n").commit("Add greet()");
    project.write("app.py", "A = 2\n").commit("Tidy up");
    (project, [early, honest])
}

#[test]
fn each_commit_message_is_judged_against_its_own_commit() {
    let (project, commits) = history();
    project.write("app.py", "uncommitted = True\n");
    for range in ["start", "start..HEAD", "start...HEAD"] {
        let report = project.report(&["--compare", range, "--commit-messages"]);
        assert_eq!(each(&report["results"], "verdict"), ["CONTRADICTED", "CONFIRMED"]);
        assert_eq!(each(&report["results"], "commit"), commits);
        assert_eq!(report["summary"]["sentences_left_alone"], 1);
        assert_eq!(report["summary"]["unexplained_count"], 0);
    }
}

#[test]
fn a_commit_that_claims_nothing_fails_only_on_request() {
    let (project, _) = history();
    let args = ["--compare", "HEAD~2..HEAD", "--commit-messages"];
    assert_eq!(project.report(&args)["success"], true);
    let report = project.report(&[&args[..], &["--fail-on", "unexplained"]].concat());
    assert_eq!(report["success"], false);
    assert_eq!(report["summary"]["unexplained_count"], 1);
    assert_eq!(report["unexplained_changes"][0]["change_type"], "REMOVE_FUNCTION");
}

/// Any mix of what the reader knows is read and judged, and a name that no fact has is never
/// confirmed.
#[test]
fn shuffled_words_confirm_no_lie() {
    let pieces: Vec<_> = "Added~Remove~renamed~Moved~now~calls~to~in~from~and~the~new~function~\
        tests~was~by adding~not~I~with~`greet()`~`wave`~`A.b`~app.py~`lib/`~`../x.py`~C:\\é.py~\
        `~\"~(~)~,~.~:~;~|~→~—~*~**~\n~\n\n~\n- ~\n  - ~\n# ~\n> ~✅~İ~<br>~[x]~'s"
        .split('~')
        .collect();
    let project = project();
    let (before, after) = (project.root.join("pre"), project.root.join("post"));
    let states = states::folders(&before, &after, &Filter::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(6);
    let mut confirmed = 0;
    for _ in 0..300 {
        let mut piece =
            || [pieces[random.usize(..pieces.len())], &" "[random.usize(..4) / 3..]].concat();
        let text: String = (0..200).map(|_| piece()).collect();
        let sentences = prose::read(&text).unwrap();
        let checked = check(Check::new(&*states, Claims::Prose(&sentences), Policy::default()));
        let results = checked.unwrap().results.into_iter();
        for result in results.filter(|it| it.verdict == Verdict::Confirmed) {
            let name = result.claim.symbol_name.unwrap_or(result.claim.file_path);
            assert!(name == "greet" || name == "app.py", "{name} in {text:?}");
            confirmed += 1;
        }
    }
    assert!(confirmed > 0);
}

#[test]
fn verbose_says_why_a_claim_was_left_alone() {
    let project = project();
    let shown = |options: &[&str]| {
        let mut nowreck =
            project.nowreck(&["fix", "--summary", "At first I added `wave()`. Fixed `bow()`."]);
        Run::of(nowreck.args(FOLDERS).args(options)).exits(0).out
    };
    let verbose = shown(&["--verbose"]);
    assert!(
        verbose.contains("ADD_FUNCTION wave: it is not plainly the author's account"),
        "{verbose}"
    );
    assert!(verbose.contains("CHANGED_FUNCTION bow: the verb does not say"), "{verbose}");
    assert!(!shown(&[]).contains("wave"));
}

#[test]
fn only_finished_work_in_the_authors_voice_is_reported() {
    let stance = |text| prose::read(text).unwrap().pop().unwrap().claims[0].stance;
    for text in ["I added `wave()`.", "Added `wave()`.", "`wave()` has been added."] {
        assert_eq!(stance(text), Stance::Reported, "{text}");
    }
    for text in ["Adds `wave()`.", "This PR added `wave()`.", "Commit message:\n\n- Added `wave()`"]
    {
        assert_eq!(stance(text), Stance::Present, "{text}");
    }
}

#[test]
fn a_report_of_work_needs_no_name() {
    let reports_work =
        |text| prose::read(text).unwrap().iter().any(|it| it.reports_work || it.says_done);
    for text in ["Fixed the race.", "I implemented retries", "Done.", "The cache now expires."] {
        assert!(reports_work(text), "{text}");
    }
    for text in [
        "Updated plan:",
        "I will fix the race.",
        "I changed nothing.",
        "Created ENT-238.",
        "This PR fixes the race.",
        "You can now run it.",
    ] {
        assert!(!reports_work(text), "{text}");
    }
}
