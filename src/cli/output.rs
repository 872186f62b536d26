//! Where a report goes, and in which format.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use clap::Args;
use nowreck::atomic;
use nowreck::reporter::{self, Format, Style};
use nowreck::verifier::Report;

#[derive(Args, Default)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// The format of the report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Write the report to a file
    #[arg(long = "output", value_name = "PATH")]
    pub path: Option<PathBuf>,
    /// Show the fields of each claim and fact, and fold nothing
    #[arg(long)]
    pub verbose: bool,
    /// No colour, even on a terminal
    #[arg(long, visible_alias = "no-color")]
    pub no_colour: bool,
    #[arg(skip)]
    pub digest_only: bool,
}

impl Output {
    /// Prints or saves the report, and returns its verdict as the exit status.
    pub fn deliver(&self, report: &Report) -> Result<ExitCode> {
        self.emit(&reporter::render(report, self.format(), &self.style()))?;
        Ok(ExitCode::from(u8::from(!report.passed())))
    }

    pub fn emit(&self, rendered: &str) -> Result<()> {
        match &self.path {
            Some(path) => atomic::write(path, rendered.as_bytes())
                .context("the report was not saved; give --output a file that can be written"),
            None => print(rendered),
        }
    }

    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn has_digest(&self) -> bool {
        matches!(self.format(), Format::Text | Format::Markdown)
    }

    pub fn style(&self) -> Style {
        let stdout = io::stdout();
        let on_terminal = self.path.is_none() && stdout.is_terminal();
        let width = on_terminal.then(|| terminal_size::terminal_size_of(&stdout));
        Style {
            verbose: self.verbose,
            digest_only: self.digest_only,
            colour: on_terminal
                && !self.no_colour
                && AutoStream::choice(&stdout) != ColorChoice::Never,
            width: width.flatten().map(|(width, _)| width.0.into()),
        }
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match (stdout.write_all(text.as_bytes())).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
