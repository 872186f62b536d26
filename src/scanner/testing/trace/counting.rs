//! Loops that count through a table: `for (i = 0; i < rows.size(); i++)`.

use super::Tracer;
use super::contents::{size_of, with_plain_size};
use super::folding::{arithmetic, truth};
use super::lists::known_items;
use super::matchers::is_size;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};

/// A longer loop is one of unknown length.
const MOST_TURNS: usize = 64;

impl<'a> Tracer<'_, 'a> {
    /// The counter and its values, if they are known and pick items in the `body`.
    pub fn counted<'t>(
        &mut self,
        header: &'t ExprRef<'a>,
        body: &Expr,
    ) -> Option<(&'t ExprRef<'a>, ExprRef<'a>)> {
        let [start, condition, step] = &header.parts.first()?.parts[..] else { return None };
        let (ExprKind::Assign, [counter, start]) = (&start.form, &start.parts[..]) else {
            return None;
        };
        let step = step.parts.get(1)?;
        let stride = match &*step.text {
            "++" => 1.0,
            "+=" => step.parts.get(1)?.number()?,
            _ => return None,
        };
        // An object has no `length`, and no number is below that.
        if let [_, bound] = &condition.parts[..]
            && let (ExprKind::Member, "length", [object]) =
                (&bound.form, &*bound.text, &bound.parts[..])
            && self.look_up(&object.text).is_some_and(|it| {
                it.is_list() && it.parts.first().is_some_and(|it| it.pair().is_some())
            })
        {
            return Some((counter, Expr::leaf(ExprKind::List)));
        }
        let mut table = None;
        body.walk(&mut |it| {
            if let (ExprKind::Index, [whole, key]) = (&it.form, &it.parts[..]) {
                table =
                    table.or((key.digest == counter.digest && whole.is_name()).then_some(whole));
            }
            true
        });
        self.look_up(&table?.text).filter(|it| it.is_list())?;
        let (start, mut values) = (start.number()?, Vec::new());
        while values.len() <= MOST_TURNS {
            let value = Expr::leaf(ExprKind::Number(start + stride * values.len() as f64));
            self.bind(counter, value.clone());
            if !truth(&with_known_sizes(&self.evaluate(condition)))? {
                return Some((counter, Expr::of(ExprKind::List, values)));
            }
            values.push(value);
        }
        None
    }
}

fn with_known_sizes<'a>(value: &ExprRef<'a>) -> ExprRef<'a> {
    let value = with_plain_size(value.clone());
    match (&value.form, &value.parts[..]) {
        (ExprKind::Binary, parts) => {
            arithmetic(value.with_parts(parts.iter().map(with_known_sizes).collect()))
        }
        (ExprKind::Member, [list])
            if value.text == "length"
                && let Some(items) = known_items(list) =>
        {
            Expr::leaf(ExprKind::Number(items.len() as f64))
        }
        // `std::size(rows)`
        (ExprKind::Call, [callee, list]) if is_size(&callee.text) => {
            with_known_sizes(&size_of(list.clone()))
        }
        _ => value,
    }
}
