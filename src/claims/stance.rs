//! How plainly a claim is made, which decides whether it can be contradicted.

/// From least to most plain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// The words may mean something else, so the claim can be confirmed but never contradicted.
    Tentative(Softener),
    /// "Add `x()`": a report in a commit message, but advice at the end of an agent's turn.
    Imperative,
    /// "Adds `x()`", "this commit added `x()`", or a drafted text: a report in a pull request, but
    /// also how an agent describes the work of others.
    Present,
    /// Finished work in the author's own voice: "I added `x()`", "`x()` has been added".
    Reported,
}

/// Why a claim is only tentative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Softener {
    /// "Fixed `parse()`" may have been done in another function.
    Verb,
    /// "Added `timeout` to `fetch()`" adds no definition.
    Object,
    /// The name may not be the verb's object: "added `parse()` tests".
    Qualifier,
    /// "Handle empty input in `parse()`" only names a place.
    Aside,
    /// "The linter ran and removed `x`".
    Voice,
    /// "At first I added `x()`".
    OtherTime,
    /// The text is a squash, a revert or a cherry-pick.
    History,
    /// "Create `.env` with your key".
    Advice,
    /// "I added `x()`. I removed it again."
    Undone,
    /// A model supplied a name that the text lacks.
    NotStated,
    /// An earlier message made the claim, and it was dealt with then.
    Settled,
}

impl Stance {
    /// This stance where the words leave no doubt, and otherwise a tentative one.
    pub fn only_if(self, is_plain: bool, otherwise: Softener) -> Self {
        if is_plain || self.is_tentative() { self } else { Self::Tentative(otherwise) }
    }

    pub fn is_tentative(self) -> bool {
        matches!(self, Self::Tentative(_))
    }
}
