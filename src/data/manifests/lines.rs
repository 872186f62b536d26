//! Manifests with one dependency on a line.

use super::Dependency;

pub fn requirements(text: &str) -> Vec<Dependency> {
    let lines = text.lines().zip(1..);
    lines.filter_map(|(line, number)| requirement(line.split(" #").next()?, number)).collect()
}

/// Python's `httpx[http2] >=0.27 ; python_version > "3.9"`. An option or a bare URL is none.
pub fn requirement(text: &str, line: u32) -> Option<Dependency> {
    let text = text.trim().split([';', '\\']).next()?.split(" --").next()?;
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    let version =
        rest.split_once(']').map_or(rest, |(_, version)| version).replace([' ', '(', ')'], "");
    let is_version = version.is_empty() || version.starts_with(['=', '<', '>', '~', '!', '@']);
    (name.starts_with(|c: char| c.is_ascii_alphanumeric()) && is_version)
        .then(|| Dependency::new(name, version.trim_start_matches("=="), line))
}

pub fn go_mod(text: &str) -> Vec<Dependency> {
    let (mut found, mut block) = (Vec::new(), "");
    for (line, number) in text.lines().zip(1..) {
        let words = Vec::from_iter(line.split("//").next().unwrap_or_default().split_whitespace());
        match (block, &words[..]) {
            (_, [directive, "("]) => block = directive,
            (_, [")"]) => block = "",
            ("", ["require", module, version]) | ("require", [module, version]) => {
                found.push(Dependency::new(module.trim_matches('"'), version, number));
            }
            _ => {}
        }
    }
    found
}

/// `gem "rails", "~> 7.1", ">= 7.1.3", require: false`.
pub fn gemfile(text: &str) -> Vec<Dependency> {
    let gems = text.lines().zip(1..).filter_map(|(line, number)| {
        let arguments = line.trim_start().strip_prefix("gem")?.strip_prefix([' ', '('])?;
        let mut strings = arguments.split(',').map_while(|argument| {
            argument.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()
        });
        let name = strings.next()?;
        Some(Dependency::new(name, &Vec::from_iter(strings).join(", "), number))
    });
    gems.collect()
}
