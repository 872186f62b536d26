//! A verdict, with the findings that it rests on.

use super::matcher::{FileId, FoundId};
use super::wording::describe;
use super::{ClaimResult, Matcher, Position, Verdict};
use crate::claims::Claim;

#[derive(Clone)]
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub reason: String,
    pub position: Option<Position>,
    /// The finding to show.
    matched: Option<FoundId>,
    /// The findings that confirm the claim, or are its opposite, in the order of their lines.
    pub settles: Vec<FoundId>,
    /// The files that the claim names.
    pub files: Box<[FileId]>,
}

impl Ruling {
    pub fn new(verdict: Verdict, reason: String) -> Self {
        Self {
            verdict,
            reason,
            position: None,
            matched: None,
            settles: Vec::new(),
            files: Box::default(),
        }
    }

    pub fn confirmed(reason: String) -> Self {
        Self::new(Verdict::Confirmed, reason)
    }

    pub fn contradicted(reason: String) -> Self {
        Self::new(Verdict::Contradicted, reason)
    }

    pub fn unverifiable(reason: String) -> Self {
        Self::new(Verdict::Unverifiable, reason)
    }

    /// Confirms a claim by the findings that state it, if there are any.
    pub fn stated_by(matcher: &Matcher, findings: Vec<FoundId>) -> Option<Self> {
        let mut ruling = Self::confirmed(String::new()).settling(matcher, findings);
        ruling.reason = describe(matcher.finding(ruling.matched?));
        Some(ruling)
    }

    /// Points to a place, and names it at the end of the reason.
    pub fn at(mut self, position: Position) -> Self {
        self.reason = format!("{} ({position})", self.reason);
        self.position = Some(position);
        self
    }

    /// Takes findings off the list of unexplained changes, and shows the first.
    pub fn settling(mut self, matcher: &Matcher, mut findings: Vec<FoundId>) -> Self {
        findings.sort_by_key(|&id| matcher.finding(id).line);
        let first = findings.first().copied();
        self.settles = findings;
        self.showing(matcher, first)
    }

    /// Shows a finding without taking it off the list.
    pub fn showing(mut self, matcher: &Matcher, finding: Option<FoundId>) -> Self {
        self.matched = self.matched.or(finding);
        let position = finding.map(|id| matcher.finding(id).into());
        self.position = self.position.or(position);
        self
    }

    /// The same finding as a doubt: the claim would hold, but for what `restate` says.
    pub fn doubted(&self, restate: &str) -> Self {
        Self {
            position: self.position.clone(),
            ..Self::unverifiable(format!("{}; {restate}", self.reason))
        }
    }

    pub fn in_files(mut self, files: impl IntoIterator<Item = FileId>) -> Self {
        self.files = files.into_iter().collect();
        self
    }

    pub fn judgement(&self, claim: &Claim, matcher: &Matcher) -> ClaimResult {
        let mut judgement = ClaimResult {
            matched: self.matched.map(|id| matcher.finding(id).fact.clone()),
            position: self.position.clone(),
            ..ClaimResult::new(claim.clone(), self.verdict, &self.reason)
        };
        // Among overloads, the claim's line says which one to show.
        let line_of = |&id: &FoundId| Some(matcher.finding(id).line);
        if let Some(first) = self.matched.map(|id| matcher.finding(id))
            && let Ok(at) = self.settles.binary_search_by_key(&claim.line_number, line_of)
            && self.reason == describe(first)
        {
            let hinted = matcher.finding(self.settles[at]);
            judgement.matched = Some(hinted.fact.clone());
            judgement.reason = describe(hinted);
            judgement.position = Some(hinted.into());
        }
        judgement
    }
}
