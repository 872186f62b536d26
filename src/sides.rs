//! A value for each of the two compared states.

/// One value from before the change and one from after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

impl<T> Sides<T> {
    pub fn new(before: T, after: T) -> Self {
        Self { before, after }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides::new(&self.before, &self.after)
    }

    pub fn as_mut(&mut self) -> Sides<&mut T> {
        Sides::new(&mut self.before, &mut self.after)
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides::new(convert(self.before), convert(self.after))
    }

    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<Sides<U>, E> {
        Ok(Sides::new(convert(self.before)?, convert(self.after)?))
    }

    /// Like [`Self::map`], but on two threads if `is_worth_it`.
    pub fn map_at_once<U: Send>(self, is_worth_it: bool, work: impl Fn(T) -> U + Sync) -> Sides<U>
    where
        T: Send,
    {
        let (before, after) = join_if(is_worth_it, || work(self.before), || work(self.after));
        Sides::new(before, after)
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides::new((self.before, other.before), (self.after, other.after))
    }

    pub fn swapped(self) -> Self {
        Self::new(self.after, self.before)
    }
}

/// Does two jobs, on two threads if `is_worth_it`.
pub fn join_if<A: Send, B: Send>(
    is_worth_it: bool,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_it { rayon::join(one, other) } else { (one(), other()) }
}

impl<T> IntoIterator for Sides<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.before, self.after].into_iter()
    }
}
