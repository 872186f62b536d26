//! Which facts the claims account for, and which are left.

use rustc_hash::FxHashMap;

use super::report::{NotAnalysed, Policy, Report, Unexplained, Verdict};
use super::ruling::Ruling;
use crate::claims::{Action, Says};
use crate::detector::index::{ChangeIndex, FindingId, InRename, IndexedFinding};
use crate::detector::{FactType, FileEvidence, Position};
use crate::scanner::SymbolKind::{Function, Interface, Variable};

/// A report that lacks only its verdicts and its evidence.
pub fn report<'a>(
    index: &ChangeIndex,
    rulings: impl Iterator<Item = (&'a Says, &'a Ruling)>,
    policy: Policy,
) -> Report {
    let mut explained = Explained {
        index,
        strict: policy.strict,
        findings: vec![Coverage::Not; index.findings.len()],
        files: vec![Said::Unclaimed; index.files.len()],
    };
    rulings.for_each(|(says, ruling)| explained.note(says, ruling));
    if !policy.strict {
        explained.note_used_variables();
    }
    Report { policy, ..explained.into_report() }
}

struct Explained<'i, 'e> {
    index: &'i ChangeIndex<'e>,
    strict: bool,
    findings: Vec<Coverage>,
    files: Vec<Said>,
}

/// How far a finding is explained.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    Not,
    Itself,
    AndInside,
}

/// The most that a confirmed claim says of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Said {
    Unclaimed,
    Claimed,
    Modified,
}

impl Explained<'_, '_> {
    fn note(&mut self, says: &Says, ruling: &Ruling) {
        let is_confirmed = ruling.verdict == Verdict::Confirmed;
        let reach = match (says.action(), says.symbol().and_then(|it| it.kind)) {
            _ if self.strict || !is_confirmed => Coverage::Itself,
            (Some(Action::Add | Action::Remove), _) => Coverage::AndInside,
            (Some(Action::Change), Some(Function | Interface | Variable)) => Coverage::AndInside,
            _ => Coverage::Itself,
        };
        for &found in &ruling.settles {
            self.findings[found] = self.findings[found].max(reach);
        }
        let said = match says {
            _ if !is_confirmed || says.action() == Some(&Action::Keep) => return,
            Says::File(_, Action::Change) => Said::Modified,
            _ => Said::Claimed,
        };
        for &file in &ruling.files {
            for file in [file, self.index.home(file)] {
                self.files[file] = self.files[file].max(said);
            }
        }
    }

    /// Claimed code explains the new variables that it uses, and those that they use in turn. One
    /// that nothing uses may act by its name alone, as `pytestmark = pytest.mark.skip` does.
    fn note_used_variables(&mut self) {
        let index = self.index;
        let mut new_variables = FxHashMap::<_, Vec<_>>::default();
        let mut claimed = Vec::new();
        for symbol in &index.symbols {
            let (Some(found), Some(code)) = (symbol.found, symbol.definitions.after) else {
                continue;
            };
            if self.files[index.findings[found].file] == Said::Unclaimed {
                continue;
            } else if self.findings[found] != Coverage::Not {
                claimed.push(code);
            } else if index.finding(found).fact.change_type == FactType::Add(Variable) {
                new_variables
                    .entry((code.file, &code.symbol().name))
                    .or_default()
                    .push((found, code));
            }
        }
        while let Some(code) = claimed.pop() {
            let (uses, lines) =
                (&index.evidence.files[code.file].incidental.variable_uses, &code.symbol().lines);
            let from_start = &uses[uses.partition_point(|(line, _)| line < lines.start())..];
            for (_, name) in from_start.iter().take_while(|(line, _)| line <= lines.end()) {
                for (found, code) in new_variables.remove(&(code.file, name)).unwrap_or_default() {
                    self.findings[found] = Coverage::Itself;
                    claimed.push(code);
                }
            }
        }
    }

    fn into_report(mut self) -> Report {
        let files = &self.index.evidence.files;
        let changed = files.iter().zip(&self.files).filter(|(it, _)| it.is_change);
        let follows_a_claim = |lock: &FileEvidence| {
            let mut manifests = self.index.evidence.manifests_of(&lock.path);
            manifests.any(|(manifest, _)| self.files[manifest] != Said::Unclaimed)
        };
        let not_analysed = changed.filter_map(|(file, &said)| {
            Some(NotAnalysed {
                reason: file.unread?,
                file_path: file.path.clone(),
                status: file.status,
                data: file.data.clone(),
                needs_claim: self.strict && said == Said::Unclaimed && !follows_a_claim(file),
            })
        });
        let counted = files.iter().filter(|file| file.facts_count());
        let syntax_errors =
            counted.filter_map(|it| Some(Position::new(&it.path, it.comparison.syntax_error?)));
        let claimed = files.iter().zip(&self.files).filter(|(_, said)| **said != Said::Unclaimed);
        Report {
            claimed_files: claimed.map(|(file, _)| file.path.clone()).collect(),
            not_analysed: not_analysed.collect(),
            syntax_errors: syntax_errors.collect(),
            unexplained: self.unexplained(),
            ..Report::default()
        }
    }

    /// Whether a finding needs no claim of its own, since its file has a confirmed one.
    fn comes_along(&self, found: &IndexedFinding) -> bool {
        let said = self.files[found.file];
        let is_harmless = match found.finding.fact.change_type {
            FactType::ChangedImports => {
                !self.index.files[found.file].redirects_import
                    && !self.index.evidence.files[found.file].incidental.drops_module
            }
            FactType::Add(Variable) | FactType::Remove(Variable) | FactType::Changed(Variable) => {
                said == Said::Modified
            }
            _ => false,
        };
        is_harmless && said != Said::Unclaimed && !self.strict
    }

    fn unexplained(&mut self) -> Vec<Unexplained> {
        let found = &self.index.findings;
        let mut left = Vec::new();
        // For each finding, the outermost unexplained one that it is or lies in.
        let mut outermost: Vec<Option<FindingId>> = Vec::with_capacity(found.len());
        for (id, this) in found.iter().enumerate() {
            if this.inside.is_some_and(|it| self.findings[it] == Coverage::AndInside) {
                self.findings[id] = Coverage::AndInside;
            }
            let is_left = self.findings[id] == Coverage::Not
                && this.counts
                && this.in_rename == InRename::No
                && !self.comes_along(this);
            let holder = this.inside.and_then(|inside| outermost[inside]);
            outermost.push(holder.or(is_left.then_some(id)));
            left.extend(is_left.then_some((id, holder)));
        }
        let fact = |id: FindingId| &found[id].finding.fact;
        left.sort_by_key(|&(id, _)| fact(id).order());
        // Overloads that gain the same call make one fact, since a call has no line.
        left.dedup_by(|a, b| fact(a.0).change_type.is_call() && fact(a.0) == fact(b.0));
        let mut listed_at = vec![0; found.len()];
        for (at, &(id, _)) in left.iter().enumerate() {
            listed_at[id] = at;
        }
        let listed = left.iter().map(|&(id, holder)| Unexplained {
            fact: fact(id).clone(),
            line: found[id].finding.line,
            inside: holder.map(|holder| listed_at[holder]),
        });
        listed.collect()
    }
}
