//! For a repository and some of its comparisons, prints the time of a JSON report without warnings,
//! the time with them, and their ratio. Each run is a process of its own, as a user's run is.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use nowreck::claims::Claims;
use nowreck::detector::{self, Extent, Request};
use nowreck::reporter::{self, Format, Style};
use nowreck::states::{self, Filter};
use nowreck::verifier::{Policy, Report, Verdicts};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 7;
const FACTS: &str = "--facts";
const WARNINGS: &str = "--warnings";

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [FACTS, repository, comparison] => report(Extent::Facts, repository, comparison),
        [WARNINGS, repository, comparison] => {
            report(Extent::FactsAndWarnings, repository, comparison)
        }
        [repository, comparisons @ ..] if !comparisons.is_empty() => race(repository, comparisons),
        _ => bail!("name a repository and some comparisons, such as HEAD~1..HEAD"),
    }
}

/// As `nowreck fix --compare COMPARISON --json` does it.
fn report(extent: Extent, repository: &str, comparison: &str) -> Result<()> {
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    let states = states::compare(Path::new(repository), comparison, &Filter::default())?;
    let evidence = detector::gather(&*states, &Request { extent, ..Request::default() })?;
    let report = Verdicts::new(Claims::Listed(&[]), &evidence).into_report(Policy::default());
    let report = Report { evidence, ..report };
    print!("{}", reporter::render(&report, Format::Json, &Style::default()));
    // The binary does not free its report either.
    std::process::exit(0)
}

fn race(repository: &str, comparisons: &[&str]) -> Result<()> {
    let mut totals = [Duration::ZERO; 2];
    for comparison in comparisons {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (mode, times) in [FACTS, WARNINGS].into_iter().zip(&mut times) {
                let mut run = Command::new(std::env::current_exe()?);
                let start = Instant::now();
                ensure!(
                    run.args([mode, repository, comparison]).output()?.status.success(),
                    "{mode} failed"
                );
                times.push(start.elapsed());
            }
        }
        for (total, mut times) in totals.iter_mut().zip(times) {
            times.sort_unstable();
            *total += times[ROUNDS / 2];
        }
    }
    let [facts, all] = totals.map(|it| it.as_secs_f64() * 1e3);
    println!("{facts:.1} ms without warnings, {all:.1} ms with them: {:.3}x", all / facts);
    Ok(())
}
