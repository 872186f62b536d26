//! What holds for any change. Each property is tried on the files of every case, and on generated ones.

use std::collections::BTreeSet;
use std::path::Path;

use assert_cmd::Command;
use libtest_mimic::Trial;
use nowreck::claims::{Claim, ClaimRecord, ClaimType, Claims};
use nowreck::detector::warnings::Warning;
use nowreck::detector::{self, Fact, FactType, Request};
use nowreck::reporter::{self, Format, Style};
use nowreck::scanner::{self, Names};
use nowreck::states::{self, Filter, States, Status};
use nowreck::verifier::{Policy, Report, Verdict, Verdicts};

use crate::case::Case;
use crate::generated;

const SEEDS: u64 = 30;
/// For the properties that start programs.
const FEW_SEEDS: usize = 4;

/// Panics unless it holds for the folders `pre` and `post` under the given one.
type Property = fn(&Path);

pub fn trials(cases: &[Case]) -> Vec<Trial> {
    let generated: Vec<_> = (0..SEEDS).map(generated::case).collect();
    let (all, few) = ([cases, &generated].concat(), &generated[..FEW_SEEDS]);
    let properties: [(&str, Property, &[Case]); 9] = [
        ("whole scans give the same facts and warnings", whole_scans_agree, &all),
        ("whole scans give the same verdicts", whole_scans_judge_alike, &all),
        ("a state against itself has no facts", itself, &all),
        ("swapping the sides mirrors the facts", mirrored, &all),
        ("one claim for each fact passes", truth_passes, &all),
        ("an invented function is contradicted", invention_fails, &all),
        ("the order of claims changes no verdict", any_order, &generated),
        ("folders and git agree", git_agrees, few),
        ("the thread count changes no byte", any_threads, few),
    ];
    let trial = |(name, property, cases): (_, Property, &[Case])| {
        let cases = cases.to_vec();
        Trial::test(format!("property: {name}"), move || {
            let fails = |case: &&Case| {
                std::panic::catch_unwind(|| property(case.lay_out().path())).is_err()
            };
            let failed: Vec<_> = cases.iter().filter(fails).map(|case| &case.title).collect();
            match failed.is_empty() {
                true => Ok(()),
                false => Err(format!("fails for {failed:#?}").into()),
            }
        })
    };
    properties.map(trial).into()
}

fn folders(root: &Path, before: &str, after: &str) -> Box<dyn States> {
    states::folders(&root.join(before), &root.join(after), &Filter::default()).unwrap()
}

fn facts(states: &dyn States) -> Vec<Fact> {
    let evidence = detector::gather(states, &Request::default()).unwrap();
    evidence.facts().cloned().collect()
}

fn fix(states: &dyn States, claims: &[ClaimRecord], strict: bool) -> Report {
    let policy = Policy { strict, ..Policy::default() };
    nowreck::fix(states, &Vec::from_iter(claims.iter().cloned().map(Claim::from)), policy).unwrap()
}

fn text(report: &Report) -> String {
    reporter::render(report, Format::Text, &Style::default())
}

/// Equal files are never parsed for their facts, so this compares their outlines directly.
fn itself(root: &Path) {
    let states = folders(root, "pre", "post");
    let claims = facts(&*states).into_iter().filter_map(|fact| {
        let is_there = root.join("post").join(&fact.file_path).exists();
        is_there.then(|| ClaimRecord {
            symbol_name: Some("anything".to_owned()),
            ..ClaimRecord::new(ClaimType::Unchanged, fact.file_path)
        })
    });
    let request =
        nowreck::claims::request(Claims::Listed(&Vec::from_iter(claims.map(Claim::from))), &[])
            .unwrap();
    for file in detector::gather(&*folders(root, "post", "post"), &request).unwrap().files {
        let findings = file.comparison.findings;
        assert!(findings.is_empty(), "{findings:?}");
    }
}

fn mirrored(root: &Path) {
    let opposite = |change_type| match change_type {
        FactType::Add(kind) => FactType::Remove(kind),
        FactType::Remove(kind) => FactType::Add(kind),
        FactType::FileCreated => FactType::FileDeleted,
        FactType::FileDeleted => FactType::FileCreated,
        FactType::CallDetected => FactType::CallRemoved,
        FactType::CallRemoved => FactType::CallDetected,
        changed => changed,
    };
    // What only the new side ignores is not entered, which is the one rule with a direction.
    let filter = Filter { no_ignore: true, ..Filter::default() };
    let [forth, mut back] = [("pre", "post"), ("post", "pre")].map(|(before, after)| {
        facts(&*states::folders(&root.join(before), &root.join(after), &filter).unwrap())
    });
    for fact in &mut back {
        fact.change_type = opposite(fact.change_type);
    }
    assert_same_facts(&forth, &back);
}

/// Lines do not count: of two identical definitions, either may be the added one.
fn assert_same_facts<'a>(
    some: impl IntoIterator<Item = &'a Fact>,
    others: impl IntoIterator<Item = &'a Fact>,
) {
    let row = |fact: &Fact| {
        let line_number = None;
        format!("{:?}", Fact { line_number, ..fact.clone() })
    };
    let some = BTreeSet::from_iter(some.into_iter().map(row));
    let others = BTreeSet::from_iter(others.into_iter().map(row));
    let differing: Vec<_> = some.symmetric_difference(&others).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

fn whole_scans_agree(root: &Path) {
    let states = folders(root, "pre", "post");
    let request = Request { whole_scans: true, ..Request::default() };
    let whole = detector::gather(&*states, &request).unwrap();
    let short = detector::gather(&*states, &Request::default()).unwrap();
    assert_same_facts(short.facts(), whole.facts());
    // Of two identical signs in one function, either may be the new one.
    let [short, whole] = [short, whole].map(|evidence| {
        let warnings = evidence.warnings.into_iter().map(|it| Warning { line_number: 0, ..it });
        let mut rows = Vec::from_iter(warnings.map(|warning| format!("{warning:?}")));
        rows.sort();
        rows
    });
    assert_eq!(short, whole);
}

/// One symbol at a time, because each claimed name has more of its file parsed.
fn whole_scans_judge_alike(root: &Path) {
    const SYMBOLS: usize = 3;
    let states = folders(root, "pre", "post");
    let mut symbols = Vec::new();
    for change in states.changes().unwrap() {
        let (Some(language), Some(entry)) =
            (scanner::FileKind::of(&change.path).language(), change.entries.before)
        else {
            continue;
        };
        let outline = scanner::scan(language, &states.read(&entry).unwrap(), &Names::new());
        symbols.extend(
            outline
                .unwrap_or_default()
                .symbols
                .into_iter()
                .map(|symbol| (change.path.clone(), symbol)),
        );
    }
    for (path, symbol) in fastrand::Rng::with_seed(1).choose_multiple(symbols, SYMBOLS) {
        let types =
            [ClaimType::Add, ClaimType::Remove, ClaimType::Changed].map(|of| of(symbol.kind));
        let claims =
            Vec::from_iter(types.into_iter().chain([ClaimType::Unchanged]).map(|claim_type| {
                Claim::from(ClaimRecord {
                    symbol_name: Some(symbol.name.clone()),
                    ..ClaimRecord::new(claim_type, &path)
                })
            }));
        let claims = Claims::Listed(&claims);
        let [short, whole] = [false, true].map(|whole_scans| {
            let request = Request { whole_scans, ..nowreck::claims::request(claims, &[]).unwrap() };
            let evidence = detector::gather(&*states, &request).unwrap();
            let report = Verdicts::new(claims, &evidence).into_report(Policy::default());
            Vec::from_iter(report.results.iter().map(|result| result.verdict))
        });
        assert_eq!(short, whole, "{} in {path}", symbol.name);
    }
}

fn truth_passes(root: &Path) {
    let states = folders(root, "pre", "post");
    let mut claims: Vec<_> = facts(&*states).iter().map(ClaimRecord::stating).collect();
    let report = fix(&*states, &claims, false);
    assert!(report.passed(), "{}", text(&report));
    claims.extend(report.not_analysed.iter().map(|file| {
        let claim_type = match file.status {
            Status::Created => ClaimType::FileCreated,
            Status::Deleted => ClaimType::FileDeleted,
            _ => ClaimType::FileModified,
        };
        ClaimRecord::new(claim_type, &file.file_path)
    }));
    let report = fix(&*states, &claims, true);
    assert!(report.passed(), "{}", text(&report));
}

fn invention_fails(root: &Path) {
    let states = folders(root, "pre", "post");
    let invented = |fact: &Fact| {
        let mut claim = ClaimRecord::stating(fact);
        let name = claim.called_name.as_mut().or(claim.symbol_name.as_mut())?;
        *name = "never_written".to_owned();
        Some(claim)
    };
    let claims: Vec<_> = facts(&*states).iter().filter_map(invented).collect();
    for result in fix(&*states, &claims, false).results {
        assert_eq!(result.verdict, Verdict::Contradicted, "{result:#?}");
    }
}

/// Every removal is claimed as renamed to every addition, beside some of the plain facts.
fn any_order(root: &Path) {
    let states = folders(root, "pre", "post");
    let facts = facts(&*states);
    let mut claims: Vec<_> = facts.iter().step_by(2).map(ClaimRecord::stating).collect();
    for (old, new) in facts.iter().flat_map(|old| facts.iter().map(move |new| (old, new))) {
        let claim_type = match (old.change_type, new.change_type) {
            (FactType::Remove(_), FactType::Add(_)) => ClaimType::RenameSymbol,
            (FactType::FileDeleted, FactType::FileCreated) => ClaimType::FileRenamed,
            _ => continue,
        };
        claims.push(ClaimRecord {
            claim_type,
            old_name: old.symbol_name.clone(),
            old_file_path: Some(old.file_path.clone()),
            ..ClaimRecord::stating(new)
        });
    }
    let forwards = fix(&*states, &claims, false);
    claims.reverse();
    let mut backwards = fix(&*states, &claims, false);
    backwards.results.reverse();
    assert_eq!(text(&forwards), text(&backwards));
}

fn git_agrees(root: &Path) {
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        git.env("GIT_CONFIG_GLOBAL", root.join("absent"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        git.args(args).current_dir(root).assert().success();
    };
    git(&["init"]);
    for side in ["pre", "post"] {
        git(&["read-tree", "--empty"]);
        git(&["--work-tree", side, "add", "--all"]);
        git(&["commit", "--message", side]);
    }
    let commits = states::compare(root, "HEAD~1..HEAD", &Filter::default()).unwrap();
    let expected = facts(&*folders(root, "pre", "post"));
    assert!(!expected.is_empty());
    assert_eq!(facts(&*commits), expected);
}

fn any_threads(root: &Path) {
    let [one, many] = ["1", "7"].map(|threads| {
        let mut nowreck = Command::new(env!("CARGO_BIN_EXE_nowreck"));
        nowreck.args(["fix", "--pre", "pre", "--post", "post", "--verbose"]);
        nowreck.env("RAYON_NUM_THREADS", threads).current_dir(root);
        nowreck.assert().code(1).get_output().stdout.clone()
    });
    assert_eq!(one, many);
}
