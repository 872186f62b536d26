//! Each runner proves a fix in a project with a third-party dependency, on the host and in the
//! sandbox, and tells a failure from code that does not load.

use super::*;

/// Commits the project with `bug` in `file`, mends it, and checks the proof in each mode.
fn proves_fix(project: &Project, file: &str, [bug, fix]: [&str; 2], target: &str) {
    project.commit("With the bug");
    project.write(file, project.read(file).replace(bug, fix));
    let status = ["status", "--porcelain", "--ignored"];
    let before = project.git(&status);
    for mode in modes() {
        let args = format!("{mode} --timeout 300 --fixed-since HEAD --target {target}");
        verify(project, &args).is("supported", "passes now");
    }
    assert_eq!(project.git(&status), before);
}

/// Checks the verdicts for a file with the tests `passes` and `fails`, and for one that is broken.
fn tells_outcomes(project: &Project, [passes, fails, missing, broken]: [&str; 4]) {
    for (target, verdict, reason) in [
        (passes, "refuted", "passed"),
        (fails, "supported", "failed"),
        (missing, "inconclusive", "not found"),
        (broken, "inconclusive", "did not compile or import"),
    ] {
        run(project, &format!("{target} --match-pattern boom")).is(verdict, reason);
    }
}

#[cfg(unix)]
#[test]
fn pytest_runs_the_old_code_however_it_is_installed() {
    let Some(wheels) = packages("wheels") else {
        return;
    };
    // These give a path file, an import hook, a farm of links and a snapshot.
    for (folder, install) in [
        ("src/calc", "-e ."),
        ("lib", "-e ."),
        ("src/calc", "-e . --config-settings editable_mode=strict"),
        ("src/calc", "."),
    ] {
        let project = Project::repository();
        let mapping = if folder == "lib" { "calc = 'lib'" } else { "'' = 'src'" };
        let source = format!("{folder}/maths.py");
        project
            .write(".gitignore", ".venv/\n*.egg-info/\nbuild/\n")
            .write("pyproject.toml", format!("[project]\nname = 'calc'\nversion = '1'\n[tool.setuptools]\npackages = ['calc']\npackage-dir = {{{mapping}}}\n"))
            .write(format!("{folder}/__init__.py"), "")
            .write(&source, "import six\ndef add(a, b): return six.next(iter([a - b]))\n")
            .write("tests/test_add.py", "from calc.maths import add\ndef test_add(): assert add(1, 2) == 3\n");
        let python = |args: &str| {
            let mut python = project.command("python3");
            python.args(args.split(' ')).env("PIP_FIND_LINKS", &wheels).assert().success();
        };
        python("-m venv --without-pip .venv");
        python(&format!(
            "-m pip --python .venv/bin/python install --no-index --no-compile pytest six {install}"
        ));
        proves_fix(&project, &source, ["a - b", "a + b"], "tests/test_add.py");
    }
}

fn crate_with(dependencies: &str) -> Project {
    let project = Project::repository();
    let manifest =
        format!("[package]\nname = 'calc'\nedition = '2021'\n[dependencies]\n{dependencies}");
    project
        .write("Cargo.toml", manifest)
        .write(".cargo/config.toml", "net.offline = true\n")
        .write(".gitignore", "target/\n");
    project
}

#[test]
fn cargo_proves_a_fix() {
    // Building nowreck has downloaded this crate.
    let project = crate_with("itoa = '1'");
    project
        .write(
            "src/lib.rs",
            "pub fn add(a: i32, b: i32) -> String { itoa::Buffer::new().format(a - b).into() }",
        )
        .write("tests/add.rs", "#[test] fn adds() { assert_eq!(calc::add(1, 2), \"3\") }");
    proves_fix(&project, "src/lib.rs", ["a - b", "a + b"], "tests/add.rs");
}

#[test]
fn cargo_tells_outcomes() {
    let project = crate_with("");
    let fails = "#[test] fn sum_fails() { panic!(\"boom\") }";
    project
        .write("src/lib.rs", "mod a; mod data;")
        .write("src/a.rs", "#[cfg(test)] mod checks { #[test] fn sum() {} }")
        .write("src/data.rs", format!("#[cfg(test)] mod tests {{ #[test] fn sum() {{}} {fails} }}"))
        .write("tests/broken.rs", "#[test] fn a() { boom() }");
    tells_outcomes(
        &project,
        ["src/data.rs::sum", "src/data.rs", "src/a.rs::nope", "tests/broken.rs"],
    );
    run(&project, "src/a.rs").is("refuted", "passed");
}

#[test]
fn cargo_takes_an_inline_test_back_only_if_nothing_else_changed_beside_it() {
    let project = crate_with("");
    let lib = "mod a; pub fn add(x: i32) -> i32 { x + a::ONE }\n";
    let test =
        "#[cfg(test)] mod tests { use super::*; #[test] fn adds() { assert_eq!(add(1), 2) } }";
    project.write("src/lib.rs", lib).write("src/a.rs", "pub const ONE: i32 = 0;");
    project.commit("With the bug");
    project
        .write("src/lib.rs", format!("{lib}{test}"))
        .write("src/a.rs", "pub const ONE: i32 = 1;");
    run(&project, "src/lib.rs::adds --fixed-since HEAD").is("supported", "passes now");
    project.write("src/lib.rs", project.read("src/lib.rs").replace("x + a::ONE", "a::ONE + x"));
    run(&project, "src/lib.rs::adds --fixed-since HEAD").is("inconclusive", "shares src/lib.rs");
}

#[test]
fn go_proves_a_fix() {
    let Some(sources) = packages("go") else {
        return;
    };
    let project = Project::repository();
    let errors = "github.com/pkg/errors";
    copy_files(&project, &sources.join(errors), &format!("vendor/{errors}"));
    project
        .write(".gitignore", "vendor/\n")
        .write("go.mod", format!("module calc\ngo 1.18\nrequire {errors} v0.9.1\n"))
        .write("vendor/modules.txt", format!("# {errors} v0.9.1\n## explicit\n{errors}\n"))
        .write("a/a.go", format!("package a\nimport \"{errors}\"\nvar Err = errors.New(\"old\")\n"))
        .write("a/a_test.go", "package a\nimport \"testing\"\nfunc TestErr(t *testing.T) { if Err.Error() != \"new\" { t.Fail() } }\n");
    proves_fix(&project, "a/a.go", ["old", "new"], "a/a_test.go");
}

#[test]
fn go_tells_outcomes() {
    if lacks(&[GO]) {
        return;
    }
    let project = Project::new();
    let test = |body| format!("package a\nimport \"testing\"\nfunc Test{body}\n");
    project
        .write("go.mod", "module calc\ngo 1.18\n")
        .write("a_test.go", test("Sum(t *testing.T) {}"))
        .write("b_test.go", test("SumFails(t *testing.T) { t.Fatal(\"boom\") }"))
        .write("c/c_test.go", test("C(t *testing.T) { boom() }"));
    tells_outcomes(
        &project,
        ["a_test.go", "b_test.go::TestSumFails", "a_test.go::TestSum/nope", "c/c_test.go"],
    );
    run(&project, ". --runner go --match-pattern boom").is("supported", "failed");
}

#[cfg(unix)]
#[test]
fn node_runs_the_old_code_of_a_workspace_package() {
    let Some(modules) = packages("node_modules") else {
        return;
    };
    let project = Project::repository();
    copy_files(&project, &modules.join("ms"), "node_modules/ms");
    project
        .write(".gitignore", "node_modules/\n")
        .write("node_modules/@app/.keep", "")
        .write("packages/time/index.js", "exports.minute = require('ms')('1h')\n")
        .write("time.test.js", "require('node:test')('minute', () => require('assert').equal(require('@app/time').minute, 60000))\n");
    std::os::unix::fs::symlink("../../packages/time", project.root.join("node_modules/@app/time"))
        .unwrap();
    proves_fix(&project, "packages/time/index.js", ["1h", "1m"], "time.test.js");
}

#[test]
fn node_tells_outcomes() {
    if lacks(&[NODE]) {
        return;
    }
    let project = Project::new();
    project
        .write("a.test.mjs", "import test from 'node:test'\ntest('sum (1)', () => {})\ntest('sum (1) fails', () => { throw Error('boom') })\n")
        .write("empty.test.js", "")
        .write("broken.test.js", "require('boom')");
    tells_outcomes(
        &project,
        ["'a.test.mjs::sum (1)'", "a.test.mjs", "a.test.mjs::nope", "broken.test.js"],
    );
    run(&project, "empty.test.js").is("inconclusive", "not found");
}
