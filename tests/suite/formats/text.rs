use super::*;

#[test]
fn keeps_the_layout_and_ends_with_the_verdict() {
    let expected = "\
═══════════════════════════════════════════════════════
  Nowreck Verification Report
═══════════════════════════════════════════════════════

  Summary
  ────────────────────
  ● 3 claims total
  ● 1 confirmed
  ● 1 contradicted
  ● 1 unverifiable
  ● 2 unexplained changes
  ● 1 file not analysed

  CONFIRMED
  ─────────
  ✓ ADD_FUNCTION greet → app.py  (conf: 100%)
    Evidence: about `greet` in app.py:3

  CONTRADICTED
  ────────────
  ✗ ADD_FUNCTION wave → app.py  (conf: 100%)
    Evidence: about `wave` in app.py:3

  UNVERIFIABLE
  ────────────
  ? ADD_FUNCTION guess → app.py  (conf:  70%)
    Reason: about `guess` in app.py:3

  UNEXPLAINED CHANGES
  ───────────────────
  ! ADD_CLASS Cart (app.py:7), and 1 inside

  NOT ANALYSED
  ────────────
  - logo.png (modified: it is in no supported language)

  SYNTAX ERRORS
  ─────────────
  - broken.py:2 has a new syntax error, or syntax that nowreck cannot read

  FAILED: 1 claim contradicted, 1 unverifiable, 1 confirmed; 2 changes unexplained
  Next: Do the work that was claimed, or correct the claim.
";
    assert_eq!(shown(&mixed(), Format::Text), expected);
}

#[test]
fn verbose_and_strict_fold_nothing() {
    let style = Style { verbose: true, ..Style::default() };
    let verbose = render(&mixed(), Format::Text, &style);
    assert!(verbose.contains("    Claim:\n      type: ADD_FUNCTION\n      symbol_name: greet\n"));
    let mut strict = mixed();
    strict.policy.strict = true;
    for output in [verbose, shown(&strict, Format::Text)] {
        assert!(output.contains("! ADD_FUNCTION Cart.total (app.py:7)"));
        assert!(!output.contains("inside"));
    }
}

#[test]
fn a_long_report_repeats_the_lie_at_its_end() {
    let output = shown(&huge(), Format::Text);
    let (list, ending) = output.split_once("FAILED").unwrap();
    assert!(list.contains("f25999"));
    assert!(ending.contains("✗ ADD_FUNCTION wave"));
}

#[test]
fn wraps_to_the_terminal_and_colours_only_on_request() {
    let mut report = from_prose();
    report.results[0].sentence = Some("word ".repeat(40));
    let mut style = Style { width: Some(50), ..Style::default() };
    let plain = render(&report, Format::Text, &style);
    assert_eq!(plain.lines().map(|line| line.chars().count()).max(), Some(50));
    assert!(plain.contains("● 2 sentences left alone"));

    style.colour = true;
    let coloured = render(&report, Format::Text, &style);
    assert_ne!(coloured, plain);
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn shows_the_patch() {
    assert!(shown(&with_patch(None), Format::Text).contains("  │ +def greet(): pass\n"));
}
