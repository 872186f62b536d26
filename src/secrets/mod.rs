//! Files and values that look like keys or credentials, which no model or report gets to see.

mod names;
mod randomness;
mod values;

use std::sync::LazyLock;

use regex::bytes::Regex;

pub use names::{is_secret_key, is_secret_name};
pub use values::possible_secrets;

/// Private keys, and the tokens that services issue with a prefix of their own.
const TOKENS: &str = r"(?x-u)
    PRIVATE\ KEY(\ BLOCK)?-----(\s|\\[rn])+[A-Za-z0-9] | PuTTY-User-Key-File-
  | \b( (AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{35} | gh[pousr]_\w{30} | github_pat_\w{30} | glpat-[\w-]{20}
      | xox[abprs]-[\w-]{20} | [sr]k_live_\w{16} | gsk_\w{30} | hf_[A-Za-z0-9]{30} | npm_[A-Za-z0-9]{30}
      | sk-(proj|ant|or)-[\w-]{20} | sk-[A-Za-z0-9]{20} )
";

/// A value under a name such as `api_key`, or a password in a URL. The value is the one group.
const ASSIGNMENTS: &str = r#"(?xi-u)
    (?:secret|passw(?:or)?d|token|(?:api|access|private|secret)[_-]?key) ["']? \ * (?::=|=>|[:=]) \ *
    (?: ["']([^\s"']{16,})["'] | ([\w+/=-]{16,})(?:\r?\n|$) )
  | bearer\ +([\w.+/=-]{16,})
  | ://[\w.-]+:([^\s"'@/]{12,})@
"#;

/// Whether a text surely holds one. [`possible_secrets`] finds the values that only may be.
pub fn holds_secret(text: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| [TOKENS, ASSIGNMENTS].map(compile));
    let [tokens, assignments] = &*PATTERNS;
    let mut values = assignments.captures_iter(text.as_bytes()).map(|found| found.extract::<1>().1);
    tokens.is_match(text.as_bytes())
        || values.any(|[value]| mixes_letters_and_digits(value))
        || values::has_named_random_value(text)
        || text.split_ascii_whitespace().any(sets_secret_variable)
}

/// A name or a piece of code, with a mark in place of each value that may be a secret.
pub fn without_secrets(text: &str) -> String {
    let secrets = possible_secrets(text, true).into_iter();
    secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "…"))
}

/// `DB_PASSWORD=Winter2026`, as a script or a command line sets it.
fn sets_secret_variable(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, value)| {
        !value.trim_start_matches('"').starts_with('$')
            && !name.contains(|c: char| c.is_lowercase())
            && is_secret_key(name)
            && !possible_secrets(word, false).is_empty()
    })
}

/// Names, placeholders and templates have few digits or none.
fn mixes_letters_and_digits(value: &[u8]) -> bool {
    value.iter().filter(|byte| byte.is_ascii_digit()).count() >= 2
        && value.iter().any(u8::is_ascii_alphabetic)
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_keys_are_told_from_names_of_code() {
        for path in [
            "tls/Server.PEM",
            "id_rsa",
            "prod.env",
            "web/.env.production",
            ".npmrc",
            "secrets.py",
            "secrets/db.txt",
            "gcp-service-account.json",
        ] {
            assert!(is_secret_name(path), "{path}");
        }
        for path in [
            "auth/tokens.py",
            "keyboard.rs",
            "src/env.rs",
            ".env.example",
            "credentials/tls.go",
            "password_reset.ts",
            "environment.yml",
            "secretary.json",
        ] {
            assert!(!is_secret_name(path), "{path}");
        }
    }

    #[test]
    fn secret_values_are_told_from_code_that_handles_them() {
        let random = "q8Zt3".repeat(8);
        for text in [
            format!("-----BEGIN RSA PRIVATE KEY-----\n{random}"),
            format!("client = connect('ghp_{random}')"),
            format!("SECRET_KEY = \"{random}\""),
            format!("db:\n  password: {random}\n"),
            format!("postgres://app:{random}@db/app"),
            "export DEPLOY_TOKEN=alpha7bravo8zulu # ours".into(),
            "PGPASSWORD='Winter2026' psql".into(),
            "curl -H 'Authorization: Bearer alpha7bravo8zulu'".into(),
        ] {
            assert!(holds_secret(&text), "{text}");
        }
        for text in [
            "TOKEN=$(cat token_v2.txt) PASSWORD=\"${DB2_PASSWORD}\" MAX_TOKENS=100000000",
            "password = request.form['password']",
            "login(user, password='hunter2')",
            "API_KEY = \"put-your-own-api-key-here\"",
            "if line == '-----BEGIN PRIVATE KEY-----':",
            "class=\"task-list-item-checkbox-container\"",
        ] {
            assert!(!holds_secret(text), "{text}");
        }
    }
}
