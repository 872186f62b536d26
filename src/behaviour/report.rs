//! What was seen and what follows from it. Serialises to VerifyCraft's JSON, and displays as text.

use std::fmt;
use std::time::Duration;

use chrono::{SecondsFormat, Utc};
use serde::Serialize;

use super::judge::{Judgement, Run};
use crate::text::printable;

/// How many of a stream's last lines the text report shows.
const SAMPLE_LINES: usize = 20;
/// How much of a stream's start, and of its end, is evidence. With the mark between, under 64 KiB.
const EVIDENCE_BYTES: usize = 32_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Supported,
    Refuted,
    /// The test ran, and decides nothing.
    Inconclusive,
    /// The test was not allowed to run, or could not be started.
    Blocked,
}

impl Verdict {
    /// The command's exit status. An error is 1.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Supported => 0,
            Self::Refuted => 2,
            Self::Inconclusive => 3,
            Self::Blocked => 4,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub schema_version: &'static str,
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    /// The run on today's code, then on the old, then the repeats if one of them disagreed.
    pub evidence: Vec<Evidence>,
    pub resource_usage: ResourceUsage,
    pub blocked_reason: Option<String>,
    pub inconclusive_reason: Option<String>,
    /// A hash of the files that git does not ignore. Empty if they or the target cannot be read.
    pub fingerprint: String,
    pub created_at: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub hypothesis_id: String,
    pub verdict: Verdict,
    pub reason: String,
    pub evidence_ids: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    pub evidence_id: String,
    pub check_id: String,
    pub evidence_type: String,
    /// 124 after a time-out, and -1 after a signal.
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
    pub output_truncated: bool,
    /// The code that ran: the report's fingerprint, or `git:` and the old commit's id.
    pub fingerprint: String,
    pub collected_at: String,
    pub resource_usage: ResourceUsage,
}

#[derive(Clone, Debug, Serialize)]
pub struct ResourceUsage {
    pub wall_time_seconds: f64,
    /// Part of the schema, and never measured.
    pub memory_bytes: Option<u64>,
    pub attempts: usize,
    pub output_bytes: usize,
}

impl Report {
    pub(super) fn new(
        hypothesis_id: &str,
        Judgement { verdict, reason }: Judgement,
        evidence: Vec<Evidence>,
        fingerprint: String,
        elapsed: Duration,
    ) -> Self {
        let reason_if = |wanted| (verdict == wanted).then(|| reason.clone());
        let output_bytes = evidence.iter().map(|run| run.resource_usage.output_bytes);
        Self {
            schema_version: "verifycraft.v0",
            verdict,
            blocked_reason: reason_if(Verdict::Blocked),
            inconclusive_reason: reason_if(Verdict::Inconclusive),
            resource_usage: ResourceUsage::new(elapsed, output_bytes.sum()),
            findings: vec![Finding {
                hypothesis_id: hypothesis_id.into(),
                verdict,
                reason,
                evidence_ids: evidence.iter().map(|run| run.evidence_id.clone()).collect(),
            }],
            evidence,
            fingerprint,
            created_at: timestamp(),
        }
    }
}

impl Evidence {
    pub(super) fn new(run: &Run, number: usize, check_id: &str, fingerprint: &str) -> Self {
        let output = &run.output;
        let (stdout, stderr) = (ends_of_stream(&output.stdout), ends_of_stream(&output.stderr));
        let output_bytes = stdout.len() + stderr.len();
        Self {
            evidence_id: format!("evi-{number}"),
            check_id: check_id.into(),
            evidence_type: format!("{}_execution", run.runner.check_type),
            exit_code: output.exit_code,
            output_truncated: stdout != output.stdout || stderr != output.stderr,
            stdout,
            stderr,
            fingerprint: fingerprint.into(),
            collected_at: timestamp(),
            resource_usage: ResourceUsage::new(output.elapsed, output_bytes),
        }
    }
}

fn ends_of_stream(text: &str) -> String {
    if text.len() <= 2 * EVIDENCE_BYTES {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(EVIDENCE_BYTES)];
    let tail = &text[text.ceil_char_boundary(text.len() - EVIDENCE_BYTES)..];
    format!("{head}\n[the middle is left out]\n{tail}")
}

impl ResourceUsage {
    fn new(elapsed: Duration, output_bytes: usize) -> Self {
        Self {
            wall_time_seconds: (elapsed.as_secs_f64() * 1e4).round() / 1e4,
            memory_bytes: None,
            attempts: 1,
            output_bytes,
        }
    }
}

fn timestamp() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Micros, true)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = self.verdict.to_string().to_uppercase();
        writeln!(f, "Verdict:       {verdict}")?;
        for finding in &self.findings {
            writeln!(f, "Reason:        {}", printable(&finding.reason))?;
        }
        if !self.fingerprint.is_empty() {
            writeln!(f, "Fingerprint:   {}", self.fingerprint)?;
        }
        let seconds = self.resource_usage.wall_time_seconds;
        writeln!(f, "Wall Time:     {seconds}s")?;
        for run in &self.evidence {
            let code =
                if run.fingerprint == self.fingerprint { "today's code" } else { &run.fingerprint };
            writeln!(f, "\nRun on {code} (exit code {}):", run.exit_code)?;
            write_last_lines(f, &run.stdout)?;
            write_last_lines(f, &run.stderr)?;
        }
        Ok(())
    }
}

/// Runners end with their failures and a summary.
fn write_last_lines(f: &mut fmt::Formatter, stream: &str) -> fmt::Result {
    let lines: Vec<_> = stream.lines().filter(|line| !line.is_empty()).collect();
    let left_out = lines.len().saturating_sub(SAMPLE_LINES);
    if left_out > 0 {
        writeln!(f, "  | ({left_out} more lines in --format json)")?;
    }
    lines[left_out..]
        .iter()
        .try_for_each(|line| writeln!(f, "  | {}", printable(&line.replace('\t', "    "))))
}
