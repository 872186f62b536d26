//! What a name's spelling says of it. Macros are not expanded, so convention is all there is.

/// Parts of the names of macros that stand by themselves, as `LIB_BEGIN_NAMESPACE` does.
const STATEMENT_PARTS: &str = "BEGIN END START PUSH POP NAMESPACE PRAGMA Pragma pragma \
    WARNING WARNINGS DIAGNOSTIC OBJECT GADGET DECLARE DEFINE";

/// Parts of the names of macros that qualify a declaration, as `GUARDED_BY(lock)` does.
const ATTRIBUTE_PARTS: &str = "ALIGN ALIGNAS ALIGNED API ATTR ATTRIBUTE DEPRECATED EXPORT \
    FINAL GUARDED NODISCARD NONNULL PACKED UNUSED VISIBILITY";

/// `NAME`, `Py_DEPRECATED`, `wxBEGIN_TABLE`, or a name reserved for the compiler.
pub fn is_macro(name: &[u8]) -> bool {
    let tail = || name.splitn(2, |&byte| byte == b'_').last().unwrap_or(name);
    match name {
        [] | [_] => false,
        [b'_', b'_' | b'A'..=b'Z', ..] => true,
        [.., b'a'..=b'z'] => false,
        _ => is_capitals(name) || (tail().len() > 3 && is_capitals(tail())),
    }
}

/// `LIB_LOCK`, which is less likely a type or a function than `DWORD` is.
pub fn is_compound_macro(name: &[u8]) -> bool {
    is_capitals(name) && name.contains(&b'_')
}

fn is_capitals(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_uppercase)
}

pub fn is_statement_macro(name: &[u8]) -> bool {
    has_part(name, STATEMENT_PARTS)
}

pub fn is_attribute_macro(name: &[u8]) -> bool {
    has_part(name, ATTRIBUTE_PARTS)
}

pub fn is_test_macro(name: &[u8]) -> bool {
    is_macro(name) && has_part(name, "TEST SCENARIO")
}

fn has_part(name: &[u8], parts: &str) -> bool {
    name.split(|&byte| byte == b'_').any(|own| parts.split(' ').any(|part| part.as_bytes() == own))
}
