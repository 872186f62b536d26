//! Reports quote a sentence, and the sentence may quote a command line.

/// The text with `KEY=…` for each variable.
pub fn without_values(text: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('=') {
        shown.extend([before, "="]);
        rest = after;
        if before[before.trim_end_matches(is_in_name).len()..].contains(char::is_uppercase) {
            let quote = after.chars().next().filter(|c| matches!(c, '"' | '\''));
            let end = match quote {
                Some(quote) => after[1..].find(quote).map(|end| end + 2),
                None => after.find(|c: char| c == '`' || c.is_whitespace()),
            };
            shown.push('…');
            rest = &after[end.unwrap_or(after.len())..];
        }
    }
    shown + rest
}
