//! How people write its names.

use crate::scanner::NameForms;

pub const FORMS: NameForms = NameForms {
    empty_qualifiers: "this super",
    keywords: "export async function class interface enum type const static",
    prefixes: "#",
    plain_path: without_keywords,
    ..NameForms::NONE
};

/// `new Cart()` and `Cart.prototype.total`.
fn without_keywords(path: &str) -> Option<String> {
    Some(path.strip_prefix("new ").unwrap_or(path).replace(".prototype.", "."))
}
