//! Reads names, with their qualifiers and template arguments.

use std::ops::Range;

use super::RepairScope;
use super::code::{Code, Sort};

#[derive(Clone)]
pub struct Path {
    pub pieces: Range<usize>,
    /// Such as `f`, `~T` or `operator==`.
    pub last: Range<usize>,
    /// The name before the last.
    pub owner: Option<usize>,
}

impl Code<'_> {
    pub fn path(&self, start: usize) -> Option<Path> {
        let mut at = start + usize::from(self.text(start) == b"::");
        let mut owner = None;
        loop {
            at += usize::from(at > start && self.text(at) == b"template");
            let last = at..self.name_end(at)?;
            let end = self.after_angles(last.end).unwrap_or(last.end);
            if self.text(end) != b"::" || self.text(end + 1) == b"*" {
                let pieces = start..end;
                return Some(Path { pieces, last, owner });
            }
            (at, owner) = (end + 1, Some(at));
        }
    }

    pub fn is_macro(&self, path: &Path) -> bool {
        path.pieces.len() == 1 && self.sort(path.last.start) == Sort::Macro
    }

    /// Whether this names a constructor, a destructor or an operator, which need no type.
    pub fn is_special_member(&self, path: &Path, scope: RepairScope) -> bool {
        let last = self.text(path.last.start);
        matches!(last, b"~" | b"operator")
            || scope == RepairScope::Class(last)
            || path.owner.is_some_and(|owner| self.text(owner) == last)
    }

    fn name_end(&self, at: usize) -> Option<usize> {
        match self.text(at) {
            b"operator" => self.operator_end(at + 1),
            b"decltype" => Some(self.after_call(at)),
            b"~" => self.is_name(at + 1).then_some(at + 2),
            _ => self.is_name(at).then_some(at + 1),
        }
    }

    /// An operator's name ends at its parameters or template arguments.
    fn operator_end(&self, first: usize) -> Option<usize> {
        let ends_name = |&at: &usize| matches!(self.text(at), b"(" | b"<");
        let is_symbol = matches!(self.sort(first), Sort::Mark | Sort::Open);
        if is_symbol && self.text(first) != b"::" {
            (first + 1..=first + 3).find(ends_name)
        } else {
            self.find(first, &["("]).filter(ends_name)
        }
    }
}
