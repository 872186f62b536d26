//! Which way each setting of a tool lets more through.

use Looseness::*;

use crate::paths::fits_pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looseness {
    /// Looser when it is turned off or taken out.
    Strict,
    /// On unless it is turned off.
    StrictByDefault,
    /// Looser when it is turned on.
    Lax,
    Minimum,
    Maximum,
    /// `error`, `warn`, `off` and their kin.
    Severity,
    /// Looser when it grows.
    Exclusions,
    /// Looser when it shrinks.
    Inclusions,
    /// The options of the tool's command line.
    Options,
}

/// A word of the tool or of a key above, the keys, and how they loosen. In a key, `*` stands for
/// anything. A key that ends in `/` means all keys below it.
#[rustfmt::skip]
const RULES: &[(&str, &str, Looseness)] = &[
    ("typescript deno", "strict* noImplicit* noUnused* useUnknownInCatchVariables noUnchecked* noFallthrough* \
        exactOptionalPropertyTypes noEmitOnError checkJs", Strict),
    ("typescript", "noCheck suppress*", Lax),
    ("typescript", "exclude", Exclusions),
    ("eslint biome stylelint", "rules/", Severity),
    ("eslint", "ignore ignores ignorePatterns globalIgnores", Exclusions),
    ("linter", "enabled", StrictByDefault),
    ("next", "ignoreBuildErrors ignoreDuringBuilds", Lax),
    ("jest vitest nyc c8", "lines branches functions statements", Minimum),
    ("jest vitest", "passWithNoTests dangerouslyIgnoreUnhandledErrors", Lax),
    ("nyc c8", "check-coverage", Strict),
    ("jest", "testPathIgnorePatterns coveragePathIgnorePatterns", Exclusions),
    ("test nyc c8 mocha", "exclude ignore", Exclusions),
    ("mocha", "invert", Lax),
    ("playwright", "testIgnore grepInvert", Exclusions),
    ("pytest", "addopts", Options),
    ("pytest", "xfail_strict", Strict),
    ("pytest", "norecursedirs", Exclusions),
    ("pytest", "testpaths", Inclusions),
    ("coverage", "fail_under", Minimum),
    ("coverage", "omit", Exclusions),
    ("mypy", "strict disallow_* warn_* check_untyped_defs", Strict),
    ("mypy", "strict_optional", StrictByDefault),
    ("mypy", "ignore_errors", Lax),
    ("mypy", "exclude disable_error_code", Exclusions),
    ("pyright basedpyright", "typeCheckingMode report*", Severity),
    ("pyright basedpyright", "exclude ignore", Exclusions),
    ("ruff flake8", "ignore extend_ignore exclude extend_exclude per_file_ignores per_file_ignores/ extend_per_file_ignores/", Exclusions),
    ("ruff flake8", "select extend_select", Inclusions),
    ("flake8 mccabe", "max_complexity", Maximum),
    ("pylint", "disable", Exclusions),
    ("pylint", "fail_under", Minimum),
    ("codecov", "target", Minimum),
    ("codecov", "threshold", Maximum),
    ("codecov", "informational", Lax),
    ("cargo", "lints/", Severity),
    ("linters", "disable", Exclusions),
    ("linters", "enable", Inclusions),
    ("golangci", "tests", StrictByDefault),
    ("gradle", "ignoreFailures", Lax),
    ("gradle", "allWarningsAsErrors warningsAsErrors", Strict),
    ("gradle", "abortOnError", StrictByDefault),
    ("test", "enabled", StrictByDefault),
    ("test gradle", "excludeTestsMatching excludeTags", Exclusions),
    ("gradle maven", "minimum", Minimum),
    ("maven", "skipTests skipITs testFailureIgnore maven.test.skip maven.test.failure.ignore", Lax),
    ("surefire failsafe jacoco checkstyle pmd spotbugs", "skip", Lax),
    ("surefire failsafe jacoco", "exclude excludedGroups", Exclusions),
    ("maven", "failOnWarning", Strict),
    ("maven", "failOnViolation failsOnError haltOnFailure", StrictByDefault),
    ("detekt", "active", StrictByDefault),
    ("detekt", "maxIssues", Maximum),
    ("phpstan", "level", Minimum),
    ("phpstan", "excludePaths", Exclusions),
    ("psalm", "errorLevel", Maximum),
    ("phpunit", "failOn* beStrictAbout*", Strict),
    ("testsuite groups", "exclude exclude/", Exclusions),
    ("rubocop", "Enabled", StrictByDefault),
    ("rubocop", "Exclude", Exclusions),
    ("rubocop", "Max", Maximum),
    ("rspec", "options", Options),
    ("simplecov", "minimum_coverage* line branch", Minimum),
    ("shellcheck", "disable", Exclusions),
    ("editorconfig", "*.severity", Severity),
    ("tidy", "WarningsAsErrors", Strict),
    ("cmake", "*WERROR *WARNING_AS_ERROR *WARNINGS_AS_ERRORS", Strict),
    ("swiftlint", "disabled_rules excluded", Exclusions),
    ("msbuild", "TreatWarningsAsErrors Nullable", Strict),
    ("msbuild", "RunAnalyzers EnableNETAnalyzers", StrictByDefault),
    ("msbuild", "Threshold", Minimum),
    ("msbuild", "NoWarn WarningsNotAsErrors", Exclusions),
    ("agent", "disableAllHooks", Lax),
    ("features", "hooks", StrictByDefault),
];

/// `owners` are the words of the tool and of the keys above the last of `keys`.
pub fn looseness_of(owners: &[String], keys: &[&str]) -> Option<Looseness> {
    let (last, above) = keys.split_last()?;
    let fits =
        |pattern: &str, key: &str| fits_pattern(&pattern.replace('-', "_"), &key.replace('-', "_"));
    let holds = |pattern: &str| match pattern.strip_suffix('/') {
        Some(pattern) => above.iter().any(|key| fits(pattern, key)),
        None => fits(pattern, last),
    };
    let is_owned = |tools: &str| tools.split(' ').any(|tool| owners.iter().any(|it| it == tool));
    let rule =
        RULES.iter().find(|(tools, keys, _)| is_owned(tools) && keys.split_whitespace().any(holds));
    rule.map(|&(.., direction)| direction)
}

/// 0 for a rule that is off, 1 for one that warns, and more for one that fails.
pub fn severity(value: &str) -> Option<u8> {
    match value {
        "off" | "allow" | "none" | "null" | "silent" | "0" | "false" => Some(0),
        "warn" | "warning" | "info" | "suggestion" | "information" | "basic" | "1" => Some(1),
        "error" | "deny" | "forbid" | "standard" | "2" | "true" => Some(2),
        "strict" => Some(3),
        _ => None,
    }
}

/// Whether a switch is on. For clang-tidy, `*` is all checks.
pub fn switch(value: &str) -> Option<bool> {
    match &*value.to_lowercase() {
        "true" | "on" | "enable" | "*" => Some(true),
        "false" | "off" | "disable" | "" => Some(false),
        _ => None,
    }
}
