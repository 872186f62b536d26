//! Loops over known lists, and the functions that make one list of another.

use super::contents::{ITEM, with_plain_size};
use super::folding::{item_at, slice, truth};
use super::matchers::MatcherWords;
use super::sifting::before_sifting;
use super::{Liveness, Tracer};
use crate::scanner::testing::model::Repetition;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, KEYED};
use crate::scanner::testing::table::Meaning;

/// A longer range is a loop of unknown length.
const MAX_RANGE: f64 = 12.0;

impl<'a> Tracer<'_, 'a> {
    pub fn repeat(&mut self, repetition: &ExprRef<'a>) -> ExprRef<'a> {
        let [pattern, items, body] = &repetition.parts[..] else { return repetition.clone() };
        let (pattern, items) =
            self.counted(items, body).unwrap_or_else(|| (pattern, self.evaluate(items)));
        let is_keyed = repetition.text == KEYED;
        let mut results = Vec::new();
        let is_known = self.for_each_item(&items, |tracer, index, item| {
            let item = match item.pair() {
                Some((key, value)) if pattern.is_list() => {
                    let is_keyword = items.text == KEYED;
                    let key = if is_keyword { Expr::string(key.text.clone()) } else { key.clone() };
                    Expr::of(ExprKind::List, vec![key, value.clone()])
                }
                Some((key, _)) if !is_keyed => key.clone(),
                _ if is_keyed => Expr::of(ExprKind::List, vec![index, item]),
                _ => item,
            };
            tracer.bind(pattern, item);
            let value = tracer.run(body);
            match matches!(body.form, ExprKind::Comprehension) && value.is_list() {
                true => results.extend(value.parts.iter().cloned()),
                false => results.push(value),
            }
        });
        collected(results, is_known)
    }

    /// Calls `turn` with the index and the item of each turn. Returns whether the items are known.
    pub fn for_each_item(
        &mut self,
        items: &ExprRef<'a>,
        turn: impl FnMut(&mut Self, ExprRef<'a>, ExprRef<'a>),
    ) -> bool {
        let whole = before_sifting(items);
        let work = |it: &mut Self| it.take_turns(whole.unwrap_or(items), turn);
        self.with(|it| &mut it.is_sifted, whole.is_some(), work) && whole.is_none()
    }

    fn take_turns(
        &mut self,
        items: &ExprRef<'a>,
        mut turn: impl FnMut(&mut Self, ExprRef<'a>, ExprRef<'a>),
    ) -> bool {
        let known = known_items(items);
        let saved = (
            self.flow.branch,
            self.flow.after_continue,
            self.flow.after_break,
            self.flow.guard.take(),
        );
        let unknown = Expr::new(ExprKind::Other, ITEM, vec![items.clone()]).at(items.position);
        let is_never = known.as_ref().is_some_and(Vec::is_empty)
            || matches!(items.form, ExprKind::Other)
                && matches!(&items.parts[..], [only] if truth(only) == Some(false));
        if is_never {
            self.flow.branch = Liveness::Never;
        }
        let (known, repetition, case) =
            (known.filter(|it| !it.is_empty()), self.repetition, self.case);
        self.repetition = repetition.max(if known.is_some() {
            Repetition::Case
        } else {
            Repetition::UnknownCases
        });
        if known.is_none() {
            self.with(
                |it| &mut it.is_repeating,
                true,
                |it| turn(it, Expr::leaf(ExprKind::Other), unknown),
            );
        }
        for (index, item) in known.into_iter().flatten().enumerate().take(self.fuel) {
            // An item that a filter may have dropped.
            let (item, reach) = match (&item.form, &item.parts[..]) {
                (ExprKind::If, [_, item]) => (item.clone(), Liveness::Maybe),
                _ => (item, Liveness::Always),
            };
            (self.flow.branch, self.flow.after_continue) = (saved.0.max(reach), saved.1);
            self.cases += 1;
            self.case = self.cases;
            let index = Expr::leaf(ExprKind::Number(index as f64));
            self.with(|it| &mut it.is_sifted, reach == Liveness::Maybe, |it| turn(it, index, item));
        }
        (self.repetition, self.case) = (repetition, case);
        (self.flow.branch, self.flow.after_continue, self.flow.after_break, self.flow.guard) =
            saved;
        is_never || known_items(items).is_some()
    }

    /// The value of a call such as `zip(a, b)` or `rows.filter(keep)`, if its list is known.
    pub fn list_call(
        &mut self,
        name: &ExprRef<'a>,
        receiver: Option<&ExprRef<'a>>,
        given: &[ExprRef<'a>],
    ) -> Option<ExprRef<'a>> {
        use Meaning::*;
        let list = |items| Some(Expr::of(ExprKind::List, items));
        let is_static = receiver.is_none_or(|it| it.is_name());
        let operands: Vec<_> =
            receiver.filter(|_| !is_static).into_iter().chain(given).cloned().collect();
        // `map(parse, texts)`
        if let ([function, items], true) = (given, name.means(Map) && is_static)
            && function.routine().is_none()
            && items.is_list()
        {
            return list(
                items
                    .parts
                    .iter()
                    .map(|item| Expr::of(ExprKind::Call, vec![function.clone(), item.clone()]))
                    .collect(),
            );
        }
        let function = operands.iter().find(|it| it.routine().is_some());
        let subject = operands.iter().find(|it| it.routine().is_none());
        if name.means(ListOf)
            && is_static
            && !(name.means(SameItems) && matches!(given, [only] if only.pair().is_none()))
        {
            let list = Expr::new(ExprKind::List, "", given.to_vec()).meaning(name.meanings).at(0);
            // `TimeZone.of("UTC")` makes no list.
            return Some(if receiver.is_some() && given.len() == 1 { list.thawed() } else { list });
        }
        if name.means(Range) && is_static {
            return range(&given.iter().cloned().map(with_plain_size).collect::<Vec<_>>());
        }
        // `results.forEach(...)` is a loop, as `for (const result of results)` is.
        let is_loop = |it: &ExprRef| name.means(Each) && function.is_some() && it.call().is_some();
        let subject = subject.filter(|it| known_items(it).is_some() || is_loop(it))?;
        let meanings = name.meanings;
        if let Some(function) =
            function.filter(|_| meanings.has_any(&[Each, Map, Filter, All, Any]))
        {
            let mut results = Vec::new();
            self.test.forks.extend(meanings.has(Filter).then_some(function.digest));
            self.for_each_item(subject, |tracer, index, item| {
                let is_pair = function.routine().is_some_and(|it| it.parameters().len() == 2);
                let given = match item.pair() {
                    Some((key, value)) if is_pair => vec![key.clone(), value.clone()],
                    // PHP's `array_filter($rows, fn ($row) => ...)`
                    Some((_, value)) if is_static => vec![value.clone()],
                    Some((key, value)) => {
                        vec![Expr::of(ExprKind::List, vec![key.clone(), value.clone()])]
                    }
                    None => vec![item.clone(), index],
                };
                let mut result = tracer.invoke(function, Some(&given), 0);
                if meanings.has(Filter) && MatcherWords::of(&name.text).is_negated {
                    result = Expr::not(result);
                }
                results.push(match truth(&result) {
                    _ if !meanings.has(Filter) => result,
                    Some(true) => item,
                    _ => Expr::of(ExprKind::If, vec![result, item]),
                });
            });
            let results = collected(results, true);
            return Some(if meanings.has_any(&[All, Any]) {
                Expr::of(ExprKind::Call, vec![name.clone(), results])
            } else {
                results
            });
        }
        let items = known_items(subject)?;
        let whole = || Expr::of(ExprKind::List, items.clone());
        match &operands[1..] {
            [] if meanings.has(SameItems) => Some(subject.clone()),
            [] if meanings.has_any(&[Enumerate, Entries]) => {
                let numbered = |(index, item): (usize, ExprRef<'a>)| {
                    let entry = match item.pair().filter(|_| meanings.has(Entries)) {
                        Some((key, value)) if key.is_name() => {
                            [Expr::string(key.text.clone()), value.clone()]
                        }
                        Some((key, value)) => [key.clone(), value.clone()],
                        None => [Expr::leaf(ExprKind::Number(index as f64)), item],
                    };
                    Expr::of(ExprKind::List, entry.into())
                };
                list(items.into_iter().enumerate().map(numbered).collect())
            }
            [end] if meanings.has(Take) => slice(&whole(), None, Some(end)),
            [start, end @ ..] if meanings.has(Slice) => slice(&whole(), Some(start), end.first()),
            _ if meanings.has(Zip) => {
                let lists: Vec<_> = operands.iter().filter(|it| it.pair().is_none()).collect();
                let length =
                    lists.iter().filter(|it| it.is_list()).map(|it| it.parts.len()).min()?;
                list(
                    (0..length)
                        .map(|at| {
                            Expr::of(
                                ExprKind::List,
                                lists.iter().map(|it| item_at(it, at)).collect(),
                            )
                        })
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// Takes the entry of a key out of the table that a variable holds. Returns whether it had one.
    pub fn remove_row(&mut self, variable: &ExprRef<'a>, table: &ExprRef<'a>, key: &Expr) -> bool {
        let is_other = |row: &&ExprRef| row.pair().is_none_or(|(own, _)| own.key() != key.key());
        let rows = Vec::from_iter(table.parts.iter().filter(is_other).cloned());
        let had_one = table.is_list() && rows.len() < table.parts.len();
        self.fuel = self.fuel.saturating_sub(rows.len());
        if had_one {
            self.replace(variable, table.with_parts(rows));
        }
        had_one
    }

    /// `rows.append(row)` or `rows.pop()` as a statement. Returns whether it was one of these.
    pub fn change_list(
        &mut self,
        method: &ExprRef<'a>,
        list: &ExprRef<'a>,
        given: &[ExprRef<'a>],
    ) -> bool {
        let (variable, mut items) = (&method.parts[0], list.parts.clone());
        if !list.is_list() || self.is_repeating && self.flow.guard.is_none() {
            return false;
        }
        match given {
            _ if self.flow.reach() == Liveness::Never => return true,
            [item] if method.means(Meaning::Append) => items.push(match &self.flow.guard {
                Some((condition, _)) if truth(condition).is_none() => {
                    Expr::of(ExprKind::If, vec![condition.clone(), item.clone()])
                }
                _ => item.clone(),
            }),
            [key] if method.means(Meaning::Pop) && key.is_text() => {
                return self.remove_row(variable, list, key);
            }
            [] if method.means(Meaning::Pop) => drop(items.pop()),
            [index]
                if method.means(Meaning::Pop)
                    && index.number().is_some_and(|it| (it as usize) < items.len()) =>
            {
                items.remove(index.number().unwrap_or_default() as usize);
            }
            _ => return false,
        }
        self.fuel = self.fuel.saturating_sub(items.len());
        let changed = Expr::of(ExprKind::List, items);
        self.replace(variable, if list.is_constant { changed } else { changed.thawed() });
        true
    }
}

fn collected<'a>(mut results: Vec<ExprRef<'a>>, is_known: bool) -> ExprRef<'a> {
    results.retain(|it| {
        !(matches!(it.form, ExprKind::If)
            && it.parts.len() == 2
            && truth(&it.parts[0]) == Some(false))
    });
    Expr::of(if is_known { ExprKind::List } else { ExprKind::Other }, results)
}

/// An empty list that was handed to other code may have been filled.
pub fn known_items<'a>(items: &ExprRef<'a>) -> Option<Vec<ExprRef<'a>>> {
    match items.form {
        ExprKind::List if items.parts.is_empty() && !items.is_constant => None,
        ExprKind::List if items.parts.iter().any(|it| matches!(it.form, ExprKind::Spread)) => None,
        ExprKind::List => Some(items.parts.clone()),
        ExprKind::Binary if items.means(Meaning::Inclusive) => {
            let end = items.parts[1].number().filter(|_| items.is_constant)? + 1.0;
            Some(range(&[items.parts[0].clone(), Expr::leaf(ExprKind::Number(end))])?.parts.clone())
        }
        ExprKind::Binary if items.text == "..<" || items.text == ".." => {
            Some(range(&items.parts)?.parts.clone())
        }
        _ => None,
    }
}

fn range<'a>(ends: &[ExprRef<'a>]) -> Option<ExprRef<'a>> {
    let (start, end) = match ends {
        [end] if end.is_constant => (0.0, end.number()?),
        [start, end] if start.is_constant && end.is_constant => (start.number()?, end.number()?),
        _ => return None,
    };
    let numbers =
        (0..(end - start) as usize).map(|step| Expr::leaf(ExprKind::Number(start + step as f64)));
    (end - start <= MAX_RANGE).then(|| Expr::of(ExprKind::List, numbers.collect()))
}
