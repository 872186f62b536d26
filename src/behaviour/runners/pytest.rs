//! pytest, in the project's own Python environment.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{
    CheckType, FailureSigns, Invocation, Runner, RunnerJob, TestResult, TestResults, compile,
    without, words,
};

pub static PYTEST: Runner = Runner {
    check_type: CheckType::Pytest,
    extensions: &["py"],
    flags: &[
        "-v",
        "-vv",
        "--verbose",
        "-q",
        "-qq",
        "--quiet",
        "-x",
        "--exitfirst",
        "-s",
        "-l",
        "--showlocals",
        "--no-header",
        "--disable-warnings",
        "--strict-markers",
        "--runxfail",
        "--doctest-modules",
        "-ra",
        "-rA",
    ],
    options_with_value: &[
        "-k",
        "-m",
        "-W",
        "--tb",
        "--maxfail",
        "--capture",
        "--deselect",
        "--durations",
    ],
    variables: &["VIRTUAL_ENV", "PYTHONPATH", "PYENV_ROOT", "PYENV_VERSION"],
    timeout_seconds: 30,
    invocation,
    failure_code: 1,
    signs: FailureSigns {
        passed: r"^PASSED ",
        failed: r"^(FAILED|ERROR|SUBFAIL).*::",
        broken: r"^!+ Interrupted: \d+ errors? during collection|^ImportError while loading conftest|^ERROR: found no collectors",
        empty: r"^(=+ )?no tests ran in ",
        lacks_import: Some(r"^E +(ImportError|ModuleNotFoundError)\b"),
        lacks_name: Some(
            // The first choice has no group: `None` is a wrong value, and lacks no name.
            r"^E .*'NoneType' object.*|^E .*(?:has no attribute|not have the attribute|NameError: name|unexpected keyword argument) '(\w+)'",
        ),
    },
    results,
    failure,
};

fn results(output: &str) -> TestResults {
    let mut results = TestResults::default();
    let summary = output.rsplit("= short test summary info =").next().unwrap_or_default();
    let line = compile(r"^(PASSED|FAILED|ERROR|SUBFAIL).*?(\S+::[^\[\s]+(?:\[.*?\])?)(?: - |$)");
    for (_, [mark, name]) in line.captures_iter(summary).map(|found| found.extract()) {
        results.note(name, if mark == "PASSED" { TestResult::Passed } else { TestResult::Failed });
    }
    results
}

/// Of a traceback, keeps the error's `E` lines and the places. What a test printed is kept whole.
fn failure(output: &str) -> String {
    let title = compile(r"^([=_-])[=_-]* (.*) [=_-]+$");
    let error = compile(r"^E |^\S.*:\d+: |^Expected|^Got|^UNEXPECTED|^\[XPASS");
    let (mut section, mut is_printed, mut is_result) = ("", true, false);
    let mut kept = String::new();
    for line in output.split_inclusive('\n') {
        match title.captures(line).map(|found| found.extract().1) {
            Some(["=", name]) => {
                (section, is_printed) = (name, !["FAILURES", "ERRORS"].contains(&name))
            }
            Some([rule, _]) if ["FAILURES", "ERRORS"].contains(&section) => {
                is_printed = rule == "-"
            }
            _ if section == "PASSES" || section.starts_with("warnings") => {}
            _ if is_printed || error.is_match(line) || is_result => kept += line,
            _ => {}
        }
        // A doctest's result is indented below its `Got:`.
        is_result = line == "Got:\n" || is_result && line.starts_with(' ');
    }
    let header = r"^(?:platform|rootdir:|cachedir:|configfile:|plugins:|PASSED) .*";
    without(&format!(r"^(FAILED|ERROR) .*?(?: - |$)|{header}|\S+\.py::\S+|: in test\w*$"), &kept)
}

const PYTHON_IN_VENV: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

fn invocation(job: &RunnerJob) -> Result<Invocation> {
    let mut target = job.relative_path()?;
    if let Some(test) = job.test {
        target.push(format!("::{test}"));
    }
    let mut args = words("-m pytest -p nowreck_plugin");
    args.extend(job.options());
    // `-r` lists each result, however quiet the project's settings are.
    args.extend(words("-rpfE --color=no -o"));
    args.extend([format!("cache_dir={}", job.work.join("cache").display()).into(), target]);

    let mut run = Invocation {
        args,
        folder: job.repo.into(),
        variables: vec![("PYTHONDONTWRITEBYTECODE", "1".into())],
        program: match virtual_environment(job) {
            Some(venv) => venv.join(PYTHON_IN_VENV),
            None => python_on_path(job)?,
        },
        toolchain: Vec::new(),
    };
    if job.sandboxed {
        run.toolchain = toolchain(job, &run.program);
    }
    add_modules(job, &mut run)?;
    Ok(run)
}

fn virtual_environment(job: &RunnerJob) -> Option<PathBuf> {
    let active = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let around = job.path.ancestors().take_while(|folder| folder.starts_with(&job.tree.root));
    let own = around.flat_map(|folder| [".venv", "venv"].map(|name| folder.join(name)));
    let venv = active.into_iter().chain(own).find(|venv| venv.join(PYTHON_IN_VENV).is_file());
    dunce::canonicalize(venv?).ok()
}

/// The Python that the `pytest` command belongs to, or else the first.
fn python_on_path(job: &RunnerJob) -> Result<PathBuf> {
    let pytest = job.find("pytest").ok().and_then(|pytest| dunce::canonicalize(pytest).ok());
    let python = match pytest.map(|pytest| pytest.with_file_name("python3")) {
        Some(python) if python.is_file() => python,
        _ => job.find(if cfg!(windows) { "python" } else { "python3" })?,
    };
    if !job.sandboxed || python.starts_with(&job.tree.root) {
        return Ok(python);
    }
    // With `-S`, nothing that was installed runs.
    let question = ["-I", "-S", "-c", "import sys; print(sys.executable)"];
    Ok(job.ask(&python, &question)?.remove(0))
}

fn toolchain(job: &RunnerJob, python: &Path) -> Vec<PathBuf> {
    let mut shown = job.installation(python);
    if let Some(venv) = python.ancestors().nth(2)
        && let Some(file) = Some(venv.join("pyvenv.cfg")).filter(|file| file.is_file())
        && let Ok(settings) = fs::read_to_string(file)
    {
        // The environment's `python` may be a copy, which finds its library through `home`.
        let homes = settings.lines().filter_map(|line| line.strip_prefix("home = "));
        let bases = homes.map(Path::new).filter(|home| home.ends_with("bin"));
        shown.extend(bases.flat_map(|home| job.installation(&home.join("python3"))));
        shown.extend(venv.starts_with(&job.tree.root).then(|| venv.to_owned()));
    }
    // What `pip install --user` installed.
    let user_library = env::home_dir().and_then(|home| fs::read_dir(home.join(".local/lib")).ok());
    let versions = user_library.into_iter().flatten().flatten();
    shown.extend(versions.map(|version| version.path().join("site-packages")));
    shown
}

/// Puts the plugin on Python's path, and for a copy the module that redirects imports: an
/// installed project is imported from the working tree, wherever Python starts.
fn add_modules(job: &RunnerJob, run: &mut Invocation) -> Result<()> {
    let folder = job.work.join("python");
    fs::create_dir(&folder)?;
    fs::write(folder.join("nowreck_plugin.py"), include_str!("nowreck_plugin.py"))?;
    if let Some(copy) = job.copy {
        fs::write(folder.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
        run.variables.extend([
            ("NOWRECK_TREE", job.tree.root.clone().into()),
            ("NOWRECK_COPY", copy.into()),
        ]);
    }
    let inherited = env::var_os("PYTHONPATH");
    let search_path = [folder].into_iter().chain(inherited.iter().flat_map(env::split_paths));
    run.variables.push(("PYTHONPATH", env::join_paths(search_path)?));
    Ok(())
}
