use super::*;

/// Each case as `classname|name|outcome`.
fn cases(report: &Report) -> Vec<String> {
    let xml = shown(report, Format::Junit);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(suite.attribute("name"), Some("verification"));
    let cases = suite.children().filter(|node| node.has_tag_name("testcase"));
    let described = cases.map(|case| {
        let outcome = case.children().find(|node| node.has_attribute("message"));
        let outcome = outcome.map_or("passed", |node| {
            assert_eq!(node.text(), node.attribute("message"));
            node.tag_name().name()
        });
        let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap());
        format!("{class}|{name}|{outcome}")
    });
    described.collect()
}

#[test]
fn has_a_case_for_each_claim_and_unexplained_change() {
    let expected = [
        "app.py|ADD_FUNCTION greet|passed",
        "app.py|ADD_FUNCTION guess|failure",
        "app.py|ADD_FUNCTION wave|failure",
        "app.py|UNEXPLAINED ADD_CLASS Cart|failure",
    ];
    assert_eq!(cases(&mixed()), expected);
    assert_eq!(cases(&Report::default()), ["nowreck|no claims|passed"]);
}

#[test]
fn a_case_fails_exactly_when_the_run_does() {
    let mut unclaimed = Report::default();
    unclaimed.not_analysed.push(unread("logo.png"));
    unclaimed.not_analysed[0].needs_claim = true;
    for mut report in [mixed(), unclaimed, with_patch(None), with_patch(Some("empty"))] {
        for bits in 0..8 {
            report.policy.fail_on_contradicted = bits & 1 != 0;
            report.policy.fail_on_unverifiable = bits & 2 != 0;
            report.policy.fail_on_unexplained = bits & 4 != 0;
            let failed = cases(&report).iter().any(|case| case.ends_with("|failure"));
            assert_eq!(failed, !report.passed());
        }
    }
}

#[test]
fn names_are_unique() {
    let results = ["f", "f (2)", "f", "f"].map(|name| judged(Verdict::Confirmed, name, "a.py"));
    let report = Report { results: results.into(), ..Report::default() };
    let expected = ["f", "f (2)", "f (2) (2)", "f (3)"];
    assert_eq!(cases(&report), expected.map(|name| format!("a.py|ADD_FUNCTION {name}|passed")));
}

#[test]
fn hostile_text_adds_no_case() {
    for report in hostile() {
        assert_eq!(cases(&report).len(), 3);
    }
}
