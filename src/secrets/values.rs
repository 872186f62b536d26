//! Values that may be secrets, in whatever syntax they stand.

use std::ops::Range;

use super::names::is_secret_key;
use super::randomness::randomness;

/// A value that nothing calls a secret must be this long, and this random.
const SHORTEST_UNNAMED: usize = 16;
const RANDOM: f32 = 0.45;
/// Under a name such as `password`, less is enough.
const SHORTEST_NAMED: usize = 8;
const SOMEWHAT_RANDOM: f32 = 0.25;
/// How far before a value its name may stand, on its line or the one above.
const REACH: usize = 120;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The values in a text that may be secrets. In code, a word without quotes is rarely a value.
pub fn possible_secrets(text: &str, is_code: bool) -> Vec<&str> {
    let random = runs(text, is_in_token).map(|run| &text[run]).filter(|run| is_random(run));
    let values = runs(text, is_in_value).filter_map(|run| {
        let run = without_name(text, run);
        let value = &text[run.clone()];
        let is_quoted = is_quoted(text, &run);
        let is_like_password = (is_quoted || !is_code) && is_password(value);
        let is_generated = is_quoted && has_symbols(value) && is_random(value);
        // A value with no digit reads like any word, so it must be assigned to the name.
        let is_named = || match before(text, run.start) {
            line if has_digit(value) => is_secret_key(line),
            line => is_assigned_to_secret(line),
        };
        let is_suspect =
            is_like_password || randomness(value) >= SOMEWHAT_RANDOM && has_digit(value);
        (is_generated || is_suspect && is_named()).then_some(value)
    });
    random.chain(values).chain(passphrases(text)).chain(passwords_in_urls(text)).collect()
}

/// `define('DB_PASSWORD', 'q8Zt3Lm0Xw7Rk2Vb9Nc4')`: the name and the value both say so.
pub(super) fn has_named_random_value(text: &str) -> bool {
    runs(text, is_in_token).any(|run| {
        let value = &text[run.clone()];
        is_random(value) && has_digit(value) && is_secret_key(before(text, run.start))
    })
}

/// Whether a line ends as `password: `, `apiKey: string = "` or `getenv("PASSWORD", "` does.
fn is_assigned_to_secret(line: &str) -> bool {
    let names = line.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    let line = line.trim_end_matches(|c: char| c.is_whitespace());
    line.ends_with(['=', ':', '>', '"', '\'', '`'])
        && names.filter(|name| !name.is_empty()).take(2).any(is_secret_key)
}

/// The alphabets of hexadecimal and Base64.
fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte)
}

fn is_in_value(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`<>;,".contains(&byte)
}

fn runs(text: &str, is_inside: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.as_bytes().split(move |&byte| !is_inside(byte)).filter_map(move |run| {
        let range = start..start + run.len();
        start = range.end + 1;
        (run.len() >= SHORTEST_NAMED).then_some(range)
    })
}

/// The value of `Password=value` or `password:value`.
fn without_name(text: &str, run: Range<usize>) -> Range<usize> {
    match text[run.clone()].split_once(['=', ':']) {
        Some((name, _)) if is_secret_key(name) => run.start + name.len() + 1..run.end,
        _ => run,
    }
}

/// The readable part of `hooks/services/T0/q8Zt3Lm0Xw7Rk2Vb9Nc4` does not excuse the rest.
fn is_random(run: &str) -> bool {
    let parts = run.split(['/', '_', '-']).chain([run]);
    parts.filter(|part| part.len() >= SHORTEST_UNNAMED).any(|part| {
        let is_hexadecimal = part.bytes().all(|byte| byte.is_ascii_hexdigit());
        randomness(part) >= RANDOM
            || is_hexadecimal && has_digit(part) && part.matches(char::is_alphabetic).count() > 1
    })
}

/// People choose `Winter2026!` and `correct-horse-battery`. `"DB_PASSWORD"` is only a name.
fn is_password(value: &str) -> bool {
    let is_reference = value.starts_with(['$', '{', '%', '/'])
        || value.contains("://")
        || value.ends_with(['(', '['])
        || value.ends_with("()");
    let is_chosen = has_digit(value) || has_symbols(value);
    value.len() >= SHORTEST_NAMED
        && !is_reference
        && (value.contains(char::is_alphabetic) || value.len() >= SHORTEST_UNNAMED)
        && (is_chosen || value.len() >= SHORTEST_UNNAMED && !is_secret_key(value))
}

fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn has_symbols(value: &str) -> bool {
    value.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
}

/// `"Server=db;Password=value"` counts: the value ends as a part of a string does.
fn is_quoted(text: &str, run: &Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    before.ends_with(QUOTES) && after.starts_with(QUOTES)
        || before.ends_with('=') && (after.starts_with(QUOTES) || after.starts_with(';'))
}

/// The line up to a value. If that has no word, the line above it too.
fn before(text: &str, start: usize) -> &str {
    let near = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
    let last_word = near.rfind(char::is_alphabetic).unwrap_or(0);
    &near[near[..last_word].rfind('\n').map_or(0, |line_break| line_break + 1)..]
}

/// A string with spaces is a message, unless its name ends in so many words: `passphrase = "..."`.
fn passphrases(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['"', '\'']).filter_map(|(start, quote)| {
        let name = text[..start].trim_end_matches(' ').strip_suffix(['=', ':', ','])?;
        let name = name.trim_end_matches([' ', '"', '\'']).as_bytes();
        let ends_in = |word: &&str| {
            name[name.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes())
        };
        ["password", "passphrase", "secret"].into_iter().find(ends_in)?;
        let (value, _) = text[start + 1..].split_once(quote)?;
        (value.len() >= SHORTEST_UNNAMED && !value.contains('\n') && !is_secret_key(value))
            .then_some(value)
    })
}

/// Any password counts in `scheme://user:password@host`, but for a template's `${PASSWORD}`.
fn passwords_in_urls(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("://").filter_map(|(start, mark)| {
        let ends = |c: char| c.is_whitespace() || c == '/' || QUOTES.contains(&c);
        let authority = text[start + mark.len()..].split(ends).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let is_name = password.starts_with(['$', '{', '%', '<', '#'])
            || ["password", user].contains(&password);
        (password.len() >= 6 && !is_name).then_some(password)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 1,000 generated values in this form, how many are missed.
    fn missed(alphabet: &str, form: &str) -> usize {
        let mut random = fastrand::Rng::with_seed(11);
        let letters = Vec::from_iter(alphabet.chars());
        let is_missed = |_: &usize| {
            let value = String::from_iter((0..20).map(|_| letters[random.usize(..letters.len())]));
            let text = form.replace("VALUE", &value);
            !possible_secrets(&text, true).iter().any(|found| found.contains(&value))
        };
        (0..1000).filter(is_missed).count()
    }

    #[test]
    fn generated_values_are_found_in_every_alphabet() {
        let lower = "abcdefghijklmnopqrstuvwxyz0123456789";
        let mixed = format!("{lower}ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        for alphabet in [&mixed, lower, "0123456789abcdef", &format!("{mixed}!#%&*@^")] {
            let unnamed = missed(alphabet, "connect(host, 'VALUE')");
            assert!(unnamed <= 20, "{alphabet}: {unnamed}");
            assert_eq!(missed(alphabet, "define('DB_PASSWORD', 'VALUE');"), 0, "{alphabet}");
        }
    }

    #[test]
    fn chosen_passwords_are_found_by_their_names() {
        for (text, is_code, value) in [
            ("os.getenv('DB_PASSWORD', 'correct-horse-battery')", true, "correct-horse-battery"),
            ("apiKey =\n    \"Winter2026!\"", true, "Winter2026!"),
            ("c = \"Server=db;Password=Winter2026;\"", true, "Winter2026"),
            ("password: correct-horse-battery # prod", false, "correct-horse-battery"),
            ("<password>Winter2026</password>", false, "Winter2026"),
            ("PASSPHRASE = 'correct horse battery'", true, "correct horse battery"),
            ("secret = '40817293650182736450'", true, "40817293650182736450"),
            ("redis://:hunter2@cache:6379", true, "hunter2"),
        ] {
            assert!(possible_secrets(text, is_code).contains(&value), "{text}");
        }
    }

    #[test]
    fn names_paths_and_templates_are_no_secrets() {
        for text in [
            "token = self.oauth2_client.fetch_access_token(authorization_response)",
            "password = os.environ['DATABASE_PASSWORD']",
            "url = f'postgres://{user}:{password}@db/app'",
            "new XMLHttpRequestEventTarget(readUtf8FromStream, toBase64String)",
            "load('/usr/lib/x86_64-linux-gnu/libssl.so', '2026-01-02T10:00:00Z', 12345678901234567)",
        ] {
            assert_eq!(possible_secrets(text, true), [""; 0], "{text}");
        }
    }
}
