//! What one simple command is for.

use super::runners::{RUNNERS, runner_of};
use super::shown::is_path;
use super::tasks::{Task, TaskName};
use super::wrappers::{is_python, is_shell, program_name};
use super::{CheckKind, Extent};
use crate::text::is_listed;

pub enum Purpose {
    Check(CheckCall),
    /// Prints text that exists already, which may be the log of an old run.
    Views,
    /// Changes these files. With none, it may change any.
    Writes(Vec<String>),
    /// Neither checks nor changes code.
    Idles,
    /// Nothing is known of it, so it may be a runner that is not in the table.
    Unknown,
}

/// A runner, or a task or script that may start some.
pub struct CheckCall {
    /// `None` where only the output can tell, as for `make ci` or a commit hook.
    pub kind: Option<CheckKind>,
    /// The index of its row, if it is started directly.
    pub runner: Option<usize>,
    pub extent: Extent,
    /// The name alone says what it checks, as in `npm test`, so a status of 0 is a pass. A script
    /// that is called `test_api.py` may only define tests.
    pub is_named_reliably: bool,
}

const VIEWERS: &str = "cat head tail grep egrep rg sed awk less more bat jq yq cut sort uniq nl \
    diff strings tac column gh glab curl wget";
const IDLERS: &str = "echo printf true false : cd pushd popd pwd ls tree find fd wc which type \
    command set export source . sleep wait exit test [ date stat file du df ps lsof kill mkdir \
    chmod tee tr basename dirname realpath mktemp open gofmt goimports prettier black isort rustfmt \
    pip pip3 uv nowreck";
const INTERPRETERS: &str = "node tsx ts-node ruby php perl pwsh";
/// Their other subcommands, such as `cargo llvm-cov`, may run any check.
const TOOLCHAINS: &str = "go cargo ruff biome golangci-lint dotnet swift";
const TOOLCHAIN_CHORES: &str = "fmt format mod get list env version doc add remove update tree \
    metadata clean cache install generate restore";
/// With one of these a runner checks nothing.
const DRY_OPTIONS: &str = "--version --help -h --collect-only --co --list --listTests -list \
    --fixtures --markers --clearCache --no-run --dry-run --watch --init --showConfig \
    --print-config --if-present --exit-zero -DskipTests -DskipTests=true -Dmaven.test.skip=true \
    --setup-plan --setup-only";
/// The same, where only these programs mean that by them: `pytest -n 4` runs its tests.
const OWN_DRY_OPTIONS: [(&str, &str); 11] = [
    ("bash sh zsh dash", "-n"),
    ("make gmake", "-n --just-print --recon -q --question -t --touch"),
    ("just", "-n -s --show --summary"),
    ("task", "-n --dry --summary"),
    ("rake", "-n -T --tasks"),
    ("go", "-n -c"),
    ("gradle gradlew", "-m"),
    ("ctest", "-N --show-only"),
    ("tox nox", "-l -a --listenvs --notest --install-only"),
    ("tsc", "--noCheck --listFilesOnly"),
    ("ruff", "--show-files --show-settings --fix-only"),
];
const SELECTING_OPTIONS: &str = "-k -m -t -g -p -e -R -run -skip --run --grep --filter --test \
    --tests --package --lib --doc --lf --last-failed --deselect --ignore --testNamePattern \
    --testPathPattern --testPathPatterns --test-name-pattern --project --changed -Dtest";

impl Purpose {
    pub fn of(words: &[String]) -> Self {
        let (program, arguments) = (program_name(&words[0]), &words[1..]);
        let has = |list| arguments.iter().any(|it| is_listed(list, it));
        if let Some(paths) = written_paths(program, arguments) {
            return Self::Writes(paths);
        }
        if is_listed(VIEWERS, program) || program == "git" && has("diff show log grep blame") {
            return Self::Views;
        }
        let is_idler = is_listed(IDLERS, program) && !(program == "uv" && has("run"));
        if is_idler || has(DRY_OPTIONS) || is_dry_run(program, arguments) {
            return Self::Idles;
        }
        // The status then says nothing.
        if is_listed("make gmake", program) && has("-i --ignore-errors") {
            return Self::Check(CheckCall::UNNAMED);
        }
        if let Some(call) = CheckCall::of_runner(words) {
            return Self::Check(call);
        }
        if let Some(task) = Task::of(program, arguments) {
            return Self::of_task(words, &task);
        }
        let is_interpreter =
            is_shell(program) || is_python(program) || is_listed(INTERPRETERS, program);
        let script = match arguments.iter().position(|it| !it.starts_with('-')) {
            // `python -c 'print("12 passed")'` runs no file.
            Some(at) if is_interpreter && !has("-c -e -p - --eval") => &arguments[at..],
            _ if words[0].contains('/') && !is_interpreter => words,
            _ if program == "git" && has("commit push") => return Self::Check(CheckCall::UNNAMED),
            _ if program == "git" => return Self::Idles,
            _ if is_listed(TOOLCHAINS, program) => {
                let is_chore = arguments.first().is_none_or(|it| is_listed(TOOLCHAIN_CHORES, it));
                return if is_chore { Self::Idles } else { Self::Check(CheckCall::UNNAMED) };
            }
            _ if program == "xcodebuild" && has("test test-without-building") => {
                let kind = Some(CheckKind::Tests);
                return Self::Check(CheckCall {
                    kind,
                    is_named_reliably: true,
                    ..CheckCall::UNNAMED
                });
            }
            _ if is_listed("docker podman", program) && has("run exec")
                || is_listed("pre-commit xcodebuild", program) =>
            {
                return Self::Check(CheckCall::UNNAMED);
            }
            // `xargs pytest`, and wrappers that we do not know.
            _ if (1..words.len()).any(|at| CheckCall::of_runner(&words[at..]).is_some()) => {
                return Self::Check(CheckCall::UNNAMED);
            }
            // `inv test`, and other task runners that we do not know.
            _ if !is_interpreter && has("test tests check run") && !has("log logs") => {
                return Self::Check(CheckCall::UNNAMED);
            }
            _ => return Self::Unknown,
        };
        Self::of_script(script)
    }

    fn of_task(words: &[String], task: &Task) -> Self {
        // `pnpm --filter web vitest run` starts a runner, and `bun scripts/check.ts` a script.
        let inner = &words[words.len() - task.arguments.len() - 1..];
        let mut purpose = match (CheckCall::of_runner(inner), TaskName::of(task.name)) {
            (Some(call), _) => Self::Check(call),
            _ if task.name.contains('.') => Self::of_script(inner),
            (_, TaskName::Chore) => Self::Idles,
            (_, TaskName::Check(..)) if task.is_excluded_by(words) => Self::Idles,
            (_, TaskName::Unknown) => Self::Check(CheckCall::UNNAMED),
            (_, TaskName::Check(kind, extent)) => Self::Check(CheckCall {
                kind: Some(kind),
                extent: if selects(task.arguments) { Extent::Part } else { extent },
                runner: None,
                is_named_reliably: true,
            }),
        };
        if let (Self::Check(call), true) = (&mut purpose, task.is_for_one_package) {
            call.extent = Extent::Part;
        }
        purpose
    }

    /// `./scripts/test.sh`, or `./manage.py test`.
    fn of_script(words: &[String]) -> Self {
        let name = program_name(&words[0]);
        let by_argument =
            words.get(1).filter(|it| *it == "test").map(|it| (TaskName::of(it), &words[2..]));
        let is_subcommand = by_argument.is_some();
        match by_argument.unwrap_or((TaskName::of(name), &words[1..])) {
            (TaskName::Check(kind, extent), arguments) => Self::Check(CheckCall {
                kind: Some(kind),
                extent: if selects(arguments) { Extent::Part } else { extent },
                runner: None,
                is_named_reliably: extent == Extent::Whole
                    && (is_subcommand || name.ends_with(".sh") || !name.contains('.')),
            }),
            _ => Self::Check(CheckCall::UNNAMED),
        }
    }
}

impl CheckCall {
    const UNNAMED: Self =
        Self { kind: None, runner: None, extent: Extent::Whole, is_named_reliably: false };

    fn of_runner(words: &[String]) -> Option<Self> {
        let (index, arguments) = runner_of(words)?;
        let row = &RUNNERS[index];
        // tox and Bazel have no summary in the table, and hand on that of the runner they start.
        let is_task = row.kind == CheckKind::Tests && row.failed.is_empty();
        Some(Self {
            kind: Some(row.kind),
            runner: (!is_task).then_some(index),
            extent: if selects(arguments) { Extent::Part } else { Extent::Whole },
            // `jest -v` prints its version.
            is_named_reliably: !matches!(words, [_, option] if option.eq_ignore_ascii_case("-v")),
        })
    }
}

fn is_dry_run(program: &str, arguments: &[String]) -> bool {
    // What follows a script or a recipe is for that one: `just test -n 4`.
    let hands_on = is_shell(program) || program == "just";
    let mut own =
        arguments.iter().take_while(|it| *it != "--" && (!hands_on || it.starts_with('-')));
    let row = OWN_DRY_OPTIONS.iter().find(|(programs, _)| is_listed(programs, program));
    row.is_some_and(|(_, options)| own.any(|it| is_listed(options, it)))
}

/// Whether arguments choose some files or tests. The `dot` of `--reporter dot` does not.
fn selects(arguments: &[String]) -> bool {
    let before = std::iter::once("").chain(arguments.iter().map(String::as_str));
    arguments.iter().zip(before).any(|(word, before)| {
        if word.starts_with('-') {
            return word != "--run"
                && is_listed(SELECTING_OPTIONS, word.split('=').next().unwrap_or_default());
        }
        let is_value = before.starts_with('-') && before != "--" && !before.contains('=');
        let is_everything = is_listed(
            ". ... test tests spec src",
            word.trim_start_matches("./").trim_end_matches('/'),
        );
        !is_everything && !word.contains('=') && (!is_value || is_path(word))
    })
}

/// The files that a command changes, if it is one that does.
fn written_paths(program: &str, arguments: &[String]) -> Option<Vec<String>> {
    let operands = || arguments.iter().filter(|it| !it.starts_with('-')).cloned();
    let is_in_place = || arguments.iter().any(|it| it.starts_with("-i") || it.starts_with("-pi"));
    match program {
        "rm" | "mv" => Some(operands().collect()),
        "cp" => Some(operands().next_back().into_iter().collect()),
        "sed" | "perl" if is_in_place() => {
            // The first is the script, and macOS takes an empty suffix before it.
            Some(operands().filter(|it| !it.is_empty()).skip(1).collect())
        }
        "patch" => Some(Vec::new()),
        "git" => {
            const MOVES: &str =
                "stash checkout switch restore reset apply merge rebase pull revert cherry-pick";
            let subcommand = operands().nth(usize::from(arguments.first()? == "-C"))?;
            let only_looks =
                arguments.iter().any(|it| is_listed("list show -b -c --staged --soft", it));
            (is_listed(MOVES, &subcommand) && !only_looks).then(Vec::new)
        }
        _ => None,
    }
}
