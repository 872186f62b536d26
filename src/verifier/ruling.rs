//! What a rule returns: a verdict, with the findings that it rests on.

use super::reason::{Cause, FactAt, Hint, Reason};
use super::report::{ClaimResult, Verdict};
use crate::claims::ClaimRecord;
use crate::detector::index::{ChangeIndex, FileId, FindingId};
use crate::detector::{FactType, Position};

#[derive(Clone)]
pub struct Ruling {
    pub verdict: Verdict,
    pub reason: Reason,
    pub position: Option<Position>,
    /// The finding to show.
    matched: Option<FindingId>,
    /// The findings that confirm the claim, or are its opposite, in the order of their lines.
    pub settles: Vec<FindingId>,
    /// The files that the claim names.
    pub files: Vec<FileId>,
}

/// The error is the ruling that ends a rule early, such as the doubt about an ambiguous path.
pub type OrRuling<T> = Result<T, Box<Ruling>>;

impl Ruling {
    pub fn new(verdict: Verdict, cause: Cause) -> Self {
        let (settles, files) = Default::default();
        Self { verdict, reason: cause.into(), position: None, matched: None, settles, files }
    }

    pub fn confirmed(cause: Cause) -> Self {
        Self::new(Verdict::Confirmed, cause)
    }

    pub fn contradicted(cause: Cause) -> Self {
        Self::new(Verdict::Contradicted, cause)
    }

    pub fn unverifiable(cause: Cause) -> Self {
        Self::new(Verdict::Unverifiable, cause)
    }

    /// Confirms a claim by the findings that state it, if there are any.
    pub fn stated_by(index: &ChangeIndex, findings: Vec<FindingId>) -> Option<Self> {
        Self::by_first(index, findings, |fact| Self::confirmed(Cause::Fact(fact)))
    }

    /// Settles the findings, if there are any, with the ruling that `rule` gives for the first.
    pub fn by_first(
        index: &ChangeIndex,
        findings: Vec<FindingId>,
        rule: impl FnOnce(FactAt) -> Self,
    ) -> Option<Self> {
        let first = findings.iter().map(|&id| index.finding(id)).min_by_key(|it| it.line)?;
        Some(rule(first.into()).settling(index, findings))
    }

    /// Contradicts a claim by what happened instead.
    pub fn instead(fact: impl Into<FactAt>) -> Self {
        let fact = fact.into();
        Self { position: Some(fact.position()), ..Self::contradicted(Cause::Instead(fact)) }
    }

    /// Points to a place, which the reason names too.
    pub fn at(mut self, position: Position) -> Self {
        self.reason.position = Some(position.clone());
        Self { position: Some(position), ..self }
    }

    pub fn hinting(mut self, hint: Option<Hint>) -> Self {
        self.reason.hint = hint;
        self
    }

    /// Takes findings off the list of unexplained changes, and shows the first.
    pub fn settling(mut self, index: &ChangeIndex, mut findings: Vec<FindingId>) -> Self {
        findings.sort_by_key(|&id| index.finding(id).line);
        let first = findings.first().copied();
        self.settles = findings;
        self.showing(index, first)
    }

    /// Shows a finding without taking it off the list.
    pub fn showing(mut self, index: &ChangeIndex, finding: Option<FindingId>) -> Self {
        self.matched = self.matched.or(finding);
        let shown = finding.map(|id| index.finding(id));
        self.position =
            self.position.or(shown.map(|it| Position::new(&it.fact.file_path, it.line)));
        self
    }

    /// The same finding as a doubt: the claim would hold if it were restated as `hint` says.
    pub fn doubted(&self, hint: Hint) -> Self {
        Self {
            reason: Reason { hint: Some(hint), ..self.reason.clone() },
            position: self.position.clone(),
            ..Self::unverifiable(Cause::Undecided)
        }
    }

    pub fn in_files(self, files: impl IntoIterator<Item = FileId>) -> Self {
        Self { files: files.into_iter().collect(), ..self }
    }

    pub fn result(&self, claim: ClaimRecord, index: &ChangeIndex) -> ClaimResult {
        let mut result = self.result_at_line(claim, index);
        result.reason.cell = cell_of(&result.reason, index);
        result
    }

    fn result_at_line(&self, claim: ClaimRecord, index: &ChangeIndex) -> ClaimResult {
        // Among overloads, the claim's line says which one to show.
        let line_of = |&id: &FindingId| Some(index.finding(id).line);
        if let Cause::Fact(_) = self.reason.cause
            && let Ok(at) = self.settles.binary_search_by_key(&claim.line_number, line_of)
        {
            let hinted = FactAt::from(index.finding(self.settles[at]));
            return ClaimResult {
                matched: Some(*hinted.fact.clone()),
                position: Some(hinted.position()),
                ..ClaimResult::new(claim, self.verdict, Cause::Fact(hinted))
            };
        }
        ClaimResult {
            matched: self.matched.map(|id| index.finding(id).fact.clone()),
            position: self.position.clone(),
            ..ClaimResult::new(claim, self.verdict, self.reason.clone())
        }
    }
}

/// The cell of a notebook that a reason points to. What went is numbered as the side before has it.
fn cell_of(reason: &Reason, index: &ChangeIndex) -> Option<usize> {
    let (position, is_gone) = match &reason.cause {
        Cause::Fact(it) | Cause::Instead(it) => {
            it.fact.symbol_name.as_ref().or(it.fact.caller_name.as_ref())?;
            (
                it.position(),
                matches!(it.fact.change_type, FactType::Remove(_) | FactType::CallRemoved),
            )
        }
        _ => (reason.position.clone()?, false),
    };
    let outlines =
        index.evidence.files[index.evidence.index_of(&position.path)?].outlines.as_ref()?;
    let cells = if is_gone { &outlines.before.cells } else { &outlines.after.cells };
    Some(cells.partition_point(|&start| start <= position.line)).filter(|&cell| cell > 0)
}
