//! Names that say that a file, or a key in one, holds a secret.

use crate::paths::file_name;
use crate::scanner::FileKind;
use crate::text::words_of;

const EXTENSIONS: &[&str] = &[
    "asc", "env", "gpg", "jks", "kdbx", "key", "keystore", "keytab", "ovpn", "p12", "p8", "pem",
    "pfx", "ppk", "tfstate", "tfvars",
];
/// They may follow one of the above.
const SECOND_EXTENSIONS: &[&str] = &["backup", "bak", "json", "local", "old", "orig", "txt"];
const BEGINNINGS: &[&str] = &[
    "env.dev",
    "env.local",
    "env.prod",
    "env.stag",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "kubeconfig",
];
const NAMES: &[&str] = &[
    "envrc",
    "htpasswd",
    "local_settings.py",
    "netrc",
    "npmrc",
    "pgpass",
    "pypirc",
    "wp-config.php",
];
const STEMS: &[&str] = &["credential", "credentials", "secret", "secrets"];
/// In the name of a data file, also in the plural. Code under such a name only handles secrets.
const TOPICS: &[&str] = &[
    "apikey",
    "cred",
    "credential",
    "password",
    "privatekey",
    "secret",
    "serviceaccount",
    "token",
];
const DATA_EXTENSIONS: &[&str] =
    &["cfg", "conf", "csv", "ini", "json", "properties", "toml", "txt", "xml", "yaml", "yml"];

const SECRET_WORDS: &[&str] = &[
    "apikey",
    "auth",
    "authorization",
    "bearer",
    "credential",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "pwd",
    "secret",
    "token",
];
const KINDS_OF_KEY: &[&str] =
    &["access", "account", "api", "app", "encryption", "license", "master", "private", "signing"];

pub fn is_secret_name(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let name = file_name(&path);
    let visible = name.strip_prefix(['.', '_']).unwrap_or(name);
    let parts = Vec::from_iter(name.split('.'));
    // Source code in such a folder is a package that handles secrets.
    let is_in_vault = path.split('/').any(|name| matches!(name, "secrets" | "credentials"));
    NAMES.contains(&visible)
        || path.split('/').any(|name| {
            BEGINNINGS.iter().any(|start| name.trim_start_matches(['.', '_']).starts_with(start))
        })
        || STEMS.contains(&parts[0])
        || is_in_vault && !FileKind::of(&path).is_in_package()
        || match &parts[..] {
            [_, .., last] if EXTENSIONS.contains(last) => true,
            [_, .., own, last] if EXTENSIONS.contains(own) => {
                SECOND_EXTENSIONS.contains(last) || is_about_secrets(name)
            }
            _ => is_about_secrets(name),
        }
}

/// `db_passwords.yaml`, `gcp-service-account.json`.
fn is_about_secrets(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let words = Vec::from_iter(stem.split(['_', '.', '-']));
    let is_topic = |word: &str| TOPICS.contains(&word.strip_suffix('s').unwrap_or(word));
    DATA_EXTENSIONS.contains(&extension)
        && (words.iter().any(|word| is_topic(word))
            || words.windows(2).any(|two| is_topic(&two.concat())))
}

/// Whether a name such as `DB_PASSWORD` or `apiKey` says that its value is a secret.
pub fn is_secret_key(name: &str) -> bool {
    let words = words_of(name);
    words.iter().any(|word| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        SECRET_WORDS.contains(&&**word)
            || SECRET_WORDS.contains(&singular)
            || word.ends_with("password")
            || word.ends_with("secret")
    }) || words
        .windows(2)
        .any(|pair| matches!(&*pair[1], "key" | "keys") && KINDS_OF_KEY.contains(&&*pair[0]))
}
