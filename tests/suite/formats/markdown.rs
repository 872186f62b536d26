use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;

/// The elements that a reader sees, and the text outside code.
fn read(report: &Report) -> (Vec<String>, String) {
    let markdown = shown(report, Format::Markdown);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let (mut elements, mut prose, mut in_block) = (Vec::new(), String::new(), false);
    for event in Parser::new_ext(&markdown, options) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(text) if !in_block => prose.push_str(&text),
            Event::Text(_) | Event::Code(_) => prose.push(' '),
            element => elements.push(format!("{element:?}")),
        }
    }
    (elements, prose)
}

#[test]
fn starts_with_the_verdict_then_the_open_claims_and_folds_the_rest() {
    let markdown = shown(&mixed(), Format::Markdown);
    let (open, folded) = markdown.split_once("<details>").unwrap();
    assert!(open.starts_with("## ❌ nowreck failed: 1 claim contradicted"));
    assert!(open.contains("- ❌ `ADD_FUNCTION wave`: about `wave` in `app.py:3`\n"));
    assert!(open.contains("- ❔ `ADD_FUNCTION guess`"));
    for name in ["greet", "Cart", "logo.png"] {
        assert!(folded.contains(name) && !open.contains(name), "{name}");
    }
}

#[test]
fn hostile_text_makes_no_markup_mention_or_link() {
    let mut reports = hostile();
    let (shape, _) = read(&reports.next().unwrap());
    for report in reports {
        let (elements, prose) = read(&report);
        let markdown = shown(&report, Format::Markdown);
        assert_eq!(elements, shape, "{markdown}");
        for active in ["@", "#", "www.", "://", ":smile:", "<"] {
            assert!(!prose.contains(active), "{active} in {markdown}");
        }
    }
}

#[test]
fn a_huge_change_fits_in_a_comment_and_says_what_is_missing() {
    let mut report = huge();
    let lies = (0..2000).map(|_| judged(Verdict::Contradicted, &"é".repeat(900), "a.py"));
    report.results.extend(lies);
    report.patch = with_patch(None).patch;
    report.patch.as_mut().unwrap().text = "+line\n".repeat(50_000);
    let markdown = shown(&report, Format::Markdown);
    assert!(markdown.len() < 65_536, "{}", markdown.len());
    assert!(markdown.contains("`ADD_FUNCTION wave`") && markdown.contains("`ADD_FUNCTION greet`"));
    assert_eq!(markdown.matches("more left out").count(), 4);
    let listed = markdown.matches("src/generated.py").count();
    assert!(markdown.contains(&format!("\n{} more left out", 26_000 - listed)));
}
