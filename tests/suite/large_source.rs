//! Source that is too long, too deep or too odd to write out as a case.

use serde_json::{Value, json};

use crate::support::{Project, each};

fn compare(path: &str, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Value {
    let project = Project::new();
    project.write(format!("pre/{path}"), before).write(format!("post/{path}"), after);
    project.report(&["--pre", "pre", "--post", "post"])
}

/// Compares `source` with `MARK` spelled as 1 and as 2.
fn edit(path: &str, source: &str) -> Value {
    compare(path, source.replace("MARK", "1"), source.replace("MARK", "2"))
}

fn facts(report: &Value) -> Vec<&str> {
    each(&report["unexplained_changes"], "change_type")
}

#[track_caller]
fn assert_one_function_changed(report: &Value) {
    assert_eq!(facts(report), ["CHANGED_FUNCTION"]);
    assert_eq!(report["not_analysed"], json!([]));
}

#[track_caller]
fn assert_refused(report: &Value, cause: &str) {
    assert_eq!(facts(report), ["CHANGED_MODULE"]);
    let reason = report["not_analysed"][0]["reason"].as_str().unwrap();
    assert!(reason.contains(cause), "{reason}");
}

/// A function of each language that returns `...`.
const FUNCTIONS: [(&str, &str); 14] = [
    ("a.py", "def f():\n    return ...\n"),
    ("a.js", "function f() { return ...; }"),
    ("a.ts", "function f() { return ...; }"),
    ("a.rs", "fn f() -> u8 { ... }"),
    ("a.go", "package a\nfunc f() int { return ... }"),
    ("A.java", "class A { int f() { return ...; } }"),
    ("a.kt", "fun f() = ..."),
    ("a.php", "<?php function f() { return ...; }"),
    ("a.cpp", "int f() { return ...; }"),
    ("a.c", "int f() { return ...; }"),
    ("A.cs", "class A { int F() { return ...; } }"),
    ("a.rb", "def f\n  ...\nend\n"),
    ("a.swift", "func f() -> Int { return ... }"),
    ("a.vue", "<script>function f() { return ...; }</script>"),
];

fn in_every_language(expression: &str) {
    for (path, function) in FUNCTIONS {
        assert_one_function_changed(&edit(path, &function.replace("...", expression)));
    }
}

#[test]
fn five_thousand_nested_brackets() {
    in_every_language(&format!("{}MARK{}", "(1 + ".repeat(5_000), ")".repeat(5_000)));
}

#[test]
fn twelve_hundred_joined_strings() {
    in_every_language(&format!("MARK{}", " + \"text\"".repeat(1_200)));
}

#[test]
fn a_chain_of_five_thousand_calls() {
    in_every_language(&format!("start(MARK){}", ".next()".repeat(5_000)));
}

#[test]
fn five_hundred_elifs() {
    let branches = "    elif x == 0:\n        return 0\n".repeat(500);
    let source =
        format!("def f(x):\n    if x:\n        pass\n{branches}    else:\n        return MARK\n");
    assert_one_function_changed(&edit("a.py", &source));
}

#[test]
fn two_thousand_overloads() {
    let overloads: String = (0..2_000).map(|n| format!("int f(T{n} x) {{ return 0; }} ")).collect();
    let source = format!("class A {{ {overloads} int f() {{ return MARK; }} }}");
    assert_one_function_changed(&edit("A.java", &source));
}

#[test]
fn brackets_past_the_limit_are_refused() {
    let source = format!("x = {}MARK{}", "[".repeat(10_001), "]".repeat(10_001));
    assert_refused(&edit("a.js", &source), "10,000");
}

#[test]
fn definitions_past_the_limit_are_refused() {
    let source = format!("{}MARK{}", "function f() {".repeat(257), "}".repeat(257));
    assert_refused(&edit("a.js", &source), "256");
}

#[test]
fn ten_megabytes_of_minified_code_are_refused() {
    assert_refused(&edit("a.min.js", &("function a(){b()};".repeat(600_000) + "x=MARK")), "8 MiB");
}

#[test]
fn a_binary_file_with_a_source_name_is_refused() {
    assert_refused(&edit("video.ts", "G@\0\u{10}\0MARK"), "binary");
}

#[test]
fn a_missing_last_line_end_and_old_mac_line_ends_are_formatting() {
    let report = compare("a.py", "def f():\n    return 1\n", "def f():\r    return 1");
    assert_eq!(report["success"], true);
}

/// The scanner of one Kotlin grammar never returns on this.
#[test]
fn a_kotlin_annotation_that_ends_the_file() {
    let report = edit("a.kt", "val x = MARK\n@Foo");
    assert_eq!(facts(&report), ["CHANGED_VARIABLE"]);
}

/// The Kotlin grammar's scanner aborts the process at 512.
#[test]
fn a_thousand_nested_kotlin_templates() {
    let (opening, closing) = ("\"a ${".repeat(1_000), "} b\"".repeat(1_000));
    assert_one_function_changed(&edit("a.kt", &format!("fun f() = {opening}MARK{closing}")));
}

#[test]
fn a_new_syntax_error_is_named_with_its_line() {
    let report = compare("a.py", "x = 1\n", "x = 1\n\ndef f(:\n    pass\n");
    assert_eq!(report["syntax_errors"], json!([{"file_path": "a.py", "line_number": 3}]));
}

#[test]
fn text_that_is_no_code_uses_up_the_budget_for_errors() {
    let random = &mut fastrand::Rng::with_seed(1);
    let words = ["if", "a", "=", "def", ".", "1", "class", ",", "+", "else", ":", "\n"];
    let text = Vec::from_iter((0..300_000).map(|_| words[random.usize(..words.len())])).join(" ");
    assert_refused(&edit("a.py", &format!("MARK {text} MARK")), "too many syntax errors");
}

#[test]
fn one_error_in_a_large_file_does_not() {
    let rest = "function g() { return h(1); } ".repeat(20_000);
    let report = edit("a.js", &format!("let = ; {rest} function f() {{ return MARK; }}"));
    assert_one_function_changed(&report);
}

#[test]
fn tokens_past_the_limit_are_refused() {
    assert_refused(&edit("a.js", &format!("x = [{}MARK]", "1,".repeat(1_750_000))), "tokens");
}

#[test]
fn definitions_past_their_number_are_refused() {
    assert_refused(
        &edit("a.go", &format!("package a\nvar {}z = MARK", "a, ".repeat(300_000))),
        "300,000",
    );
}

/// Quadratic, this would take minutes.
#[test]
fn a_hundred_thousand_comment_lines_in_a_row() {
    for (path, function, mark) in [
        ("a.py", "def f():\n    g(MARK)\n...    h()\n", "#"),
        ("a.js", "function f() {\n    g(MARK)\n...    h()\n}", "//"),
        ("a.php", "<?php function f() {\n    g(MARK);\n...    h();\n}", "//"),
    ] {
        let comments = format!("    {mark} a comment\n").repeat(100_000);
        assert_one_function_changed(&edit(path, &function.replace("...", &comments)));
    }
}

#[test]
fn a_notebook_may_hold_more_output_than_a_source_file_may_hold_code() {
    let outputs =
        json!([{"output_type": "display_data", "data": {"image/png": "iVBOR".repeat(2 << 20)}}]);
    let cell = json!({"cell_type": "code", "outputs": outputs, "source": ["def f():\n", "    return MARK"]});
    assert_one_function_changed(&edit("a.ipynb", &json!({"cells": [cell]}).to_string()));
}

#[test]
fn a_notebook_that_is_cut_short_is_named() {
    assert_refused(&edit("a.ipynb", r#"{"cells": [MARK"#), "it is not the JSON of a notebook");
}

#[test]
fn a_component_that_ends_anywhere_still_yields_a_fact() {
    let component =
        "<p :a='{b}' c={d} e=f/>{{ 'é' }}<!-- g --><style>a{}</style><script>h()</script>";
    let project = Project::new();
    let ends = (1..component.len()).flat_map(|end| ["vue", "svelte"].map(|kind| (end, kind)));
    for (end, kind) in ends.clone() {
        for (side, word) in [("pre", "old "), ("post", "new ")] {
            let text = [word.as_bytes(), &component.as_bytes()[..end]].concat();
            project.write(format!("{side}/{end}.{kind}"), text);
        }
    }
    let report = project.report(&["--pre", "pre", "--post", "post"]);
    assert_eq!(facts(&report), vec!["CHANGED_MODULE"; ends.count()]);
}
