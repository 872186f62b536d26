//! Task runners and scripts, whose names tell what they check.

use super::{CheckKind, Extent};
use crate::text::{is_listed, words_of};

const TASK_RUNNERS: &str = "npm pnpm yarn bun deno turbo nx lerna make gmake just task mise rake \
    composer poe hatch pixi nox invoke mvn mvnw gradle gradlew sbt";
/// Words between a task runner and the task.
const RUN_WORDS: &str = "run run-script run-many affected r task exec workspaces foreach clean";
const OPTIONS_WITH_VALUE: &str = "-C -f -w -F -pl -p -x --filter --workspace --prefix --cwd --dir \
    --directory --file --scope workspace";
/// Options that choose some of a project's packages.
const PACKAGE_OPTIONS: &str =
    "-C -w -F -pl -p --filter --workspace --prefix --cwd --dir --scope workspace";

const KINDS: [(CheckKind, &str); 4] = [
    (CheckKind::Types, "typecheck types type typing tsc mypy pyright"),
    (CheckKind::Lint, "lint linter vet clippy eslint ruff biome"),
    (CheckKind::Build, "build compile assemble"),
    (CheckKind::Tests, "test tests spec specs e2e unit integration pytest jest vitest coverage"),
];
/// Words that leave a task as wide as it was: `test:ci`, `run-all-tests.sh`.
const NEUTRAL_WORDS: &str =
    "run check all ci full fix cov coverage race verbose quiet once sh bash py js mjs cjs ts rb";
/// Words of tasks that check nothing.
const CHORES: &str = "fmt format install i add remove update setup seed clean generate gen codegen \
    dev start serve server watch up down stop list ls view info version why outdated audit publish \
    deploy migrate trust tasks help";

pub struct Task<'a> {
    pub name: &'a str,
    /// What follows the name.
    pub arguments: &'a [String],
    pub is_for_one_package: bool,
}

/// What the name of a task or script says.
pub enum TaskName {
    Check(CheckKind, Extent),
    Chore,
    /// Such as `ci` or `verify`, which may run any check.
    Unknown,
}

impl<'a> Task<'a> {
    /// The task of a task runner's command. Its name is empty for a bare `make`.
    pub fn of(program: &str, arguments: &'a [String]) -> Option<Self> {
        is_listed(TASK_RUNNERS, program).then_some(())?;
        let mut task = Self { name: "", arguments, is_for_one_package: false };
        while let Some((word, rest)) = task.arguments.split_first() {
            task.arguments = rest;
            let option = word.split('=').next().unwrap_or_default();
            // pnpm's `-w` is the root of the workspace, and npm's one of its packages.
            let is_flag = program == "pnpm" && word == "-w";
            task.is_for_one_package |= !is_flag && is_listed(PACKAGE_OPTIONS, option);
            if is_listed(OPTIONS_WITH_VALUE, word) && !is_flag {
                task.arguments = rest.get(1..).unwrap_or_default();
            } else if !word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                && !word.contains('=')
                && (!is_listed(RUN_WORDS, word) || rest.is_empty())
            {
                task.name = word;
                break;
            }
        }
        // These are the package managers' own commands, and no tasks.
        if program == "npm" && arguments.first().is_some_and(|it| it == "ci") {
            task.name = "install";
        } else if program == "npm" && task.name == "t" {
            task.name = "test";
        } else if program.starts_with("mvn") && matches!(task.name, "install" | "deploy") {
            // These goals run the tests first.
            task.name = "verify";
        }
        Some(task)
    }

    /// `gradlew test -x test` succeeds without a test.
    pub fn is_excluded_by(&self, words: &[String]) -> bool {
        let own_name = |task: &str| task.rsplit(':').next() == self.name.rsplit(':').next();
        let excludes = |pair: &[String]| {
            is_listed("-x --exclude-task", &pair[0])
                && (pair[1] == self.name || !pair[1].contains(':') && own_name(&pair[1]))
        };
        words[0].contains("gradle") && words.windows(2).any(excludes)
    }
}

/// Whether a word is made of those that name tasks, as `e2e` and `test:ci` are.
pub fn is_task_word(word: &str) -> bool {
    let lists = || KINDS.iter().map(|it| it.1).chain([NEUTRAL_WORDS, RUN_WORDS]);
    word.split([':', '-', '_']).all(|word| lists().any(|list| is_listed(list, word)))
}

impl TaskName {
    pub fn of(name: &str) -> Self {
        let mut words = words_of(name);
        let is_chore = words.iter().any(|word| is_listed(CHORES, word));
        // `test:types` checks types, and `build:tests` builds.
        let named = |(kind, names): &(CheckKind, &'static str)| {
            let at = words.iter().position(|word| is_listed(names, word))?;
            Some(((*kind != CheckKind::Types, at), *kind, *names))
        };
        let Some(((_, at), kind, _)) = KINDS.iter().filter_map(named).min() else {
            return if is_chore { Self::Chore } else { Self::Unknown };
        };
        // `setup-test-db.sh` runs no test, and `test:server` does.
        if is_chore {
            return Self::Unknown;
        }
        let word = words.remove(at);
        let is_whole = words.iter().all(|word| is_listed(NEUTRAL_WORDS, word))
            && !matches!(word.as_str(), "e2e" | "unit" | "integration");
        Self::Check(kind, if is_whole { Extent::Whole } else { Extent::Suite })
    }
}
