//! How people write its names.

use crate::scanner::NameForms;

pub const FORMS: NameForms = NameForms {
    empty_qualifiers: "self Self crate super",
    keywords: "pub async fn struct enum trait type const static",
    prefixes: "r#",
    plain_path: without_trait,
    ..NameForms::NONE
};

/// The type alone of `<Cart as Display>::fmt` and `impl Display for Cart`.
fn without_trait(path: &str) -> Option<String> {
    let qualified = path.strip_prefix('<').and_then(|it| it.split_once(" as "));
    if let Some((owner, rest)) = qualified
        && let Some((_, name)) = rest.rsplit_once(">::")
    {
        return Some(format!("{owner}::{name}"));
    }
    // The name of a test may be a sentence.
    let is_trait = |head: &str| {
        head.starts_with("impl") || head.starts_with(char::is_uppercase) && !head.contains(' ')
    };
    let header =
        path.split_once(" for ").filter(|(head, owner)| is_trait(head) && !owner.contains(' '));
    header.map(|(_, owner)| owner.to_owned())
}
