//! Tables that go through code which may drop rows, where nobody knows here which.

use crate::scanner::testing::syntax::{ExprKind, ExprRef};
use crate::scanner::testing::table::{Meaning, fits_any};
use crate::text::words_of;

/// Libraries have many such functions, and name them with few words: `take_while`, `DeleteFunc`.
const DROPPING: &str = "filter* reject retain delete remove erase drop* skip take* limit truncate \
    slice splice shift pop except exclude without omit minus diff step distinct unique uniq dedup";

pub fn may_drop_rows(name: &str) -> bool {
    words_of(name).iter().any(|word| fits_any(DROPPING, word))
}

/// `[]row{{1, 2}}` is one. `Cart{Size: 2}` is an object, whose methods may do anything.
pub fn is_table(value: &ExprRef) -> bool {
    let is_row = |it: &ExprRef| it.pair().map_or(it, |(_, row)| row).is_list();
    value.is_list()
        && (value.text.is_empty() || !value.parts.is_empty() && value.parts.iter().all(is_row))
}

/// `rows` for `rows[:n]`, `rows - slow`, `omit(rows, "slow")` and `[r for r in rows if r.on]`.
pub fn before_sifting<'t, 'a>(items: &'t ExprRef<'a>) -> Option<&'t ExprRef<'a>> {
    let whole = match (&items.form, &items.parts[..]) {
        (ExprKind::Index, [whole, _, _]) => whole,
        (ExprKind::Binary, [whole, _]) if items.text == "-" && whole.is_list() => whole,
        (ExprKind::Other, [row]) if let (ExprKind::If, [_, row]) = (&row.form, &row.parts[..]) => {
            row.parts.first().filter(|_| matches!(row.form, ExprKind::Other))?
        }
        (ExprKind::Call, [callee, given @ ..]) => {
            let listed = given.iter().find(|it| it.is_list());
            let receiver = callee.parts.first().filter(|it| !it.is_name() || listed.is_none());
            if callee.means(Meaning::SameItems) {
                return before_sifting(given.first().or(receiver)?);
            }
            let whole = receiver.or(listed)?;
            // `store.delete_all()` gives rows of its own.
            let is_table = is_table(whole)
                || callee.meanings.has_any(&[Meaning::Filter, Meaning::Slice, Meaning::Take]);
            (is_table && may_drop_rows(&callee.text)).then_some(whole)?
        }
        _ => return None,
    };
    before_sifting(whole).or(Some(whole))
}
