//! For each source file named, prints how many symbols it has, how many of them the grammar's
//! errors touch, and the line of each error.

use anyhow::{Context, Result};
use nowreck::scanner::{FileKind, Names, Symbol, scan};

fn main() -> Result<()> {
    for path in std::env::args().skip(1) {
        let language =
            FileKind::of(&path).language().with_context(|| format!("{path} is no source file"))?;
        let outline = scan(language, &std::fs::read(&path)?, &Names::new()).unwrap_or_default();
        let lines: Vec<_> = outline.damage.iter().map(|damage| damage.line).collect();
        let is_touched = |symbol: &&Symbol| lines.iter().any(|line| symbol.lines.contains(line));
        let touched = outline.symbols.iter().filter(is_touched).count();
        let lines: Vec<_> = lines.iter().map(u32::to_string).collect();
        println!("{} {touched} {}", outline.symbols.len(), lines.join(" "));
    }
    Ok(())
}
