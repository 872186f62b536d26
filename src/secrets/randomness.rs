//! Tells a generated value from a name, by how its neighbouring characters go together.

/// For each letter, those that commonly follow it in the words of source code.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklorstu",
    "adeilorsu",
    "abcdefgilmnpqrstvwxy",
    "aefilorstu",
    "aehilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adefilopstuy",
    "abeilmopsu",
    "acdefgiklnopstuvy",
    "abcdfgijklmnoprstuvwx",
    "aehiloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "acehiklmopqstuy",
    "acehilmoprstuwy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "ceipt",
    "elmnpst",
    "aeio",
];

/// With fewer pairs to judge by, as in a number or a date, nothing is random.
const FEWEST_PAIRS: usize = 8;

/// The share of a value's pairs of letters and digits that no word has. It is about 0.2 for
/// `readUtf8FromStream`, and 0.75 for twenty characters from a password generator.
pub fn randomness(value: &str) -> f32 {
    let pairs = value.as_bytes().windows(2).map(|pair| (pair[0], pair[1]));
    let judged = pairs.filter(|(one, next)| {
        one.is_ascii_alphanumeric()
            && next.is_ascii_alphanumeric()
            && !(one.is_ascii_digit() && next.is_ascii_digit())
    });
    let (all, odd) = judged.fold((0, 0), |(all, odd), (one, next)| {
        (all + 1, odd + usize::from(!is_in_words(one, next)))
    });
    if all < FEWEST_PAIRS { 0.0 } else { odd as f32 / all as f32 }
}

fn is_in_words(one: u8, next: u8) -> bool {
    let starts_word = one.is_ascii_lowercase() && next.is_ascii_uppercase();
    one.is_ascii_alphabetic()
        && !starts_word
        && FOLLOWERS[usize::from(one.to_ascii_lowercase() - b'a')]
            .contains(char::from(next.to_ascii_lowercase()))
}
