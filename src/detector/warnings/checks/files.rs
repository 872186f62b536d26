//! Which files hold checks or their settings.

use std::sync::LazyLock;

use super::commands::may_newly_mask;
use super::syntaxes::Syntax::{self, *};
use crate::detector::overview::FilePurpose;
use crate::paths::{file_name, fits_pattern, folder_of};
use crate::sides::Sides;
use crate::text::is_listed;

#[derive(Clone, Copy)]
pub struct SettingsKind {
    pub syntax: Syntax,
    /// The tool that all of its keys belong to. Empty where the keys name theirs.
    pub tool: &'static str,
    pub scripts: ScriptPlace,
}

/// Where a file has its commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptPlace {
    None,
    /// Under keys such as `run`, in a file that a service or an agent runs by itself.
    Pipeline,
    /// Under names by which people run them. The file goes when its package does.
    Tasks,
    /// Anywhere, in a script that may do much else.
    Shell,
}

/// Besides those of continuous integration.
const HIDDEN_FOLDERS: &str = ".cargo .claude .codex .cursor .gemini .husky";
/// In these, a file without an extension is likely a script that runs checks.
const SCRIPT_FOLDERS: &str = ".ci .githooks bin ci script scripts";

/// Names of files, in which `*` stands for anything.
#[rustfmt::skip]
const BY_NAME: &[(&str, Syntax, &str, ScriptPlace)] = &[
    ("package.json composer.json", Json, "", ScriptPlace::Tasks),
    ("deno.json deno.jsonc", Json, "", ScriptPlace::Tasks),
    ("pyproject.toml", Toml, "", ScriptPlace::Tasks),
    ("tox.ini", Ini, "", ScriptPlace::Tasks),
    ("Makefile makefile GNUmakefile *.mk justfile Justfile", Recipes, "", ScriptPlace::Tasks),
    ("Taskfile.y*ml", Yaml, "", ScriptPlace::Tasks),
    ("lefthook.y*ml .lefthook.y*ml .pre-commit-config.yaml", Yaml, "", ScriptPlace::Pipeline),
    ("*.sh *.bash", Shell, "", ScriptPlace::Shell),
    ("tsconfig*.json jsconfig.json", Json, "typescript", ScriptPlace::None),
    (".eslintrc .eslintrc.json .oxlintrc.json", Json, "eslint", ScriptPlace::None),
    (".eslintrc.y*ml", Yaml, "eslint", ScriptPlace::None),
    (".eslintrc.*js eslint.config.*s", Code, "eslint", ScriptPlace::None),
    (".eslintignore", Lines, "eslint", ScriptPlace::None),
    ("biome.json biome.jsonc", Json, "biome", ScriptPlace::None),
    ("jest.config.json", Json, "jest", ScriptPlace::None),
    ("jest.config.*s", Code, "jest", ScriptPlace::None),
    ("vitest.config.*s vite.config.*s", Code, "vitest", ScriptPlace::None),
    ("playwright.config.*s", Code, "playwright", ScriptPlace::None),
    ("next.config.*s", Code, "next", ScriptPlace::None),
    (".nycrc .nycrc.json .c8rc .c8rc.json", Json, "nyc", ScriptPlace::None),
    (".mocharc.json", Json, "mocha", ScriptPlace::None),
    (".mocharc.y*ml", Yaml, "mocha", ScriptPlace::None),
    ("setup.cfg pytest.ini mypy.ini .mypy.ini .flake8", Ini, "", ScriptPlace::None),
    (".coveragerc", Ini, "coverage", ScriptPlace::None),
    (".pylintrc pylintrc", Ini, "pylint", ScriptPlace::None),
    ("ruff.toml .ruff.toml", Toml, "ruff", ScriptPlace::None),
    ("pyrightconfig.json", Json, "pyright", ScriptPlace::None),
    ("codecov.y*ml .codecov.y*ml", Yaml, "codecov", ScriptPlace::None),
    ("Cargo.toml", Toml, "cargo", ScriptPlace::None),
    (".golangci.y*ml", Yaml, "golangci", ScriptPlace::None),
    (".golangci.toml", Toml, "golangci", ScriptPlace::None),
    ("build.gradle build.gradle.kts", Code, "gradle", ScriptPlace::None),
    ("pom.xml", Xml, "maven", ScriptPlace::None),
    ("detekt.y*ml", Yaml, "detekt", ScriptPlace::None),
    ("phpstan.neon phpstan*.dist phpstan.dist.neon", Yaml, "phpstan", ScriptPlace::None),
    ("phpunit.xml phpunit.xml.dist phpunit.dist.xml", Xml, "phpunit", ScriptPlace::None),
    ("psalm.xml psalm.xml.dist", Xml, "psalm", ScriptPlace::None),
    (".rubocop.yml", Yaml, "rubocop", ScriptPlace::None),
    (".rspec", Options, "rspec", ScriptPlace::None),
    (".simplecov spec_helper.rb rails_helper.rb test_helper.rb", Code, "simplecov", ScriptPlace::None),
    (".stylelintrc .stylelintrc.json", Json, "stylelint", ScriptPlace::None),
    (".shellcheckrc", Ini, "shellcheck", ScriptPlace::None),
    (".editorconfig .globalconfig", Ini, "editorconfig", ScriptPlace::None),
    (".clang-tidy", Yaml, "tidy", ScriptPlace::None),
    ("CMakeLists.txt *.cmake", Switches, "cmake", ScriptPlace::None),
    (".swiftlint.yml", Yaml, "swiftlint", ScriptPlace::None),
    ("*.csproj Directory.Build.props", Xml, "msbuild", ScriptPlace::None),
];

static PATTERNS: LazyLock<Vec<(&str, SettingsKind)>> = LazyLock::new(|| {
    let rows = BY_NAME.iter().flat_map(|&(names, syntax, tool, scripts)| {
        names.split_ascii_whitespace().map(move |it| (it, SettingsKind { syntax, tool, scripts }))
    });
    rows.collect()
});

/// The hidden folders that are read for warnings, also where a comparison skips them.
pub fn is_settings_folder(name: &str) -> bool {
    FilePurpose::holds_ci(name) || is_listed(HIDDEN_FOLDERS, name)
}

impl SettingsKind {
    pub fn of(path: &str) -> Option<Self> {
        let (name, folder) = (file_name(path), folder_of(path));
        let is_yaml = name.ends_with(".yml") || name.ends_with(".yaml");
        let pipeline = |syntax, tool| Some(Self { syntax, tool, scripts: ScriptPlace::Pipeline });
        match (folder.split('/').next().unwrap_or(folder), name) {
            (
                ".claude" | ".codex" | ".cursor" | ".gemini",
                "settings.json" | "settings.local.json" | "hooks.json",
            ) => {
                return pipeline(Json, "agent");
            }
            (".cargo", "config.toml") => {
                return Some(Self { syntax: Toml, tool: "", scripts: ScriptPlace::None });
            }
            (".codex", "config.toml") => return pipeline(Toml, "agent"),
            _ if folder == ".github/hooks" && name.ends_with(".json") => {
                return pipeline(Json, "agent");
            }
            _ if is_yaml && FilePurpose::is_ci(path) => return pipeline(Yaml, ""),
            _ if name.ends_with("enkinsfile") => return pipeline(Code, ""),
            _ if folder == ".husky" && !name.contains('.') => return pipeline(Shell, ""),
            _ if !name.contains(|c: char| c == '.' || c.is_uppercase())
                && is_listed(SCRIPT_FOLDERS, folder) =>
            {
                return Some(Self { syntax: Shell, tool: "", scripts: ScriptPlace::Shell });
            }
            _ => {}
        }
        PATTERNS.iter().find(|(pattern, _)| fits_pattern(pattern, name)).map(|&(_, kind)| kind)
    }

    /// Spares a parse of the many manifests and scripts that have nothing to loosen.
    pub fn may_hold_checks(&self, texts: Sides<&String>) -> bool {
        let holds = |word| texts.into_iter().any(|text| text.contains(word));
        match (self.tool, self.scripts) {
            ("cargo", _) => holds("lints"),
            ("cmake", _) => holds("ERROR"),
            ("simplecov", _) => holds("minimum_coverage"),
            (_, ScriptPlace::Shell) => may_newly_mask(texts.map(String::as_str)),
            (_, ScriptPlace::Pipeline) => {
                let lines = texts.map(|text| text.lines().map(without_action_version));
                !lines.before.eq(lines.after)
            }
            _ => true,
        }
    }
}

/// Most edits of a workflow only follow the releases of its actions: `uses: actions/checkout@v5`.
fn without_action_version(line: &str) -> &str {
    let is_action = line.trim_start_matches([' ', '-']).starts_with("uses:");
    line.split_once('@').filter(|_| is_action).map_or(line, |(action, _)| action)
}
