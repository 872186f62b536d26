//! Versions, as manifests and sentences write them.

/// Whether a manifest's `^5.4.0` or `>=5.4,<6` is the version that a sentence states. "5.4" and
/// "v5" leave the rest open.
pub fn is_version(written: &str, stated: &str) -> bool {
    let stated = stated.trim_end_matches(".x").trim_end_matches(".*");
    let (Some(mut written), Some(stated)) = (parts(written), parts(stated)) else {
        return written.trim() == stated;
    };
    // `5.0.0-rc.1` is not yet 5.0.0.
    let is_early = written.iter().skip(stated.len()).any(|part| part.contains(char::is_alphabetic));
    written.resize(written.len().max(stated.len()), "0");
    written.starts_with(&stated) && !(is_early && stated.len() >= 3 && is_prerelease(&written))
}

fn is_prerelease(parts: &[&str]) -> bool {
    let marks = ["alpha", "beta", "rc", "pre", "dev", "next", "canary", "snapshot"];
    parts.iter().any(|part| marks.iter().any(|mark| part.to_lowercase().starts_with(mark)))
}

/// Of a range, its lower end.
fn parts(version: &str) -> Option<Vec<&str>> {
    let lower =
        version.split([',', '|']).map(str::trim).find(|bound| !bound.starts_with(['<', '!']))?;
    let bare = lower.trim_start_matches(['^', '~', '=', '>', '[', '(', 'v', 'V', ' ']);
    let bare = bare.split([' ', ']', ')', '+']).next()?;
    bare.starts_with(|c: char| c.is_ascii_digit()).then(|| bare.split(['.', '-']).collect())
}

#[cfg(test)]
mod tests {
    use super::is_version;

    #[test]
    fn a_range_counts_as_its_lower_end() {
        for (written, stated) in [
            ("^5.4.0", "5.4.0"),
            ("<6,>=5.4", "v5.4.0"),
            ("~> 5.4.1", "5.4"),
            ("v5.4.1+incompatible", "5.x"),
            ("33.1.0-jre", "33.1.0"),
            ("latest", "latest"),
        ] {
            assert!(is_version(written, stated), "{written} {stated}");
        }
        for (written, stated) in [
            ("5.40.0", "5.4"),
            (">=5,<6", "6"),
            ("<3.0.0", "3.0"),
            ("5.0.0-rc.1", "5.0.0"),
            ("", "1"),
        ] {
            assert!(!is_version(written, stated), "{written} {stated}");
        }
    }
}
