//! Works out the values that depend on nothing but literals.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

/// A longer string is left as a sum of its parts.
const MAX_TEXT: usize = 4096;

/// Whether a condition holds, if that is certain.
pub fn truth(value: &Expr) -> Option<bool> {
    match &value.form {
        _ if !value.is_small() => None,
        ExprKind::Not => truth(&value.parts[0]).map(|it| !it),
        ExprKind::Binary if value.meanings.has_any(&[Meaning::And, Meaning::Or]) => {
            let decisive = value.means(Meaning::Or);
            match (truth(&value.parts[0]), truth(&value.parts[1])) {
                (first, second) if first == Some(decisive) || second == Some(decisive) => {
                    Some(decisive)
                }
                (Some(_), Some(_)) => Some(!decisive),
                _ => None,
            }
        }
        ExprKind::Closure(..) => Some(true),
        ExprKind::Member => is_missing_field(value).then_some(false),
        ExprKind::Binary if value.means(Meaning::Equals) && is_missing_field(&value.parts[0]) => {
            matches!(value.parts[1].form, ExprKind::Null).then_some(true)
        }
        // `AssertionFailure() << "why"`
        ExprKind::Binary if value.text == "<<" && !value.is_constant => truth(&value.parts[0]),
        ExprKind::Call
            if let [callee] = &value.parts[..]
                && callee.meanings.has_any(&[Meaning::True, Meaning::False]) =>
        {
            Some(callee.means(Meaning::True))
        }
        ExprKind::If if let [_, first, second] = &value.parts[..] => {
            truth(first).filter(|&holds| truth(second) == Some(holds))
        }
        _ if !value.is_constant => None,
        ExprKind::Bool(truth) => Some(*truth),
        ExprKind::Null => Some(false),
        ExprKind::Number(number) => Some(*number != 0.0),
        ExprKind::Text => Some(!value.text.is_empty()),
        ExprKind::List => Some(!value.parts.is_empty()),
        ExprKind::Binary => compare(value, &value.parts[0], &value.parts[1]),
        _ => None,
    }
}

/// The row `{in: "0"}` has no `wantErr`.
fn is_missing_field(member: &Expr) -> bool {
    let (ExprKind::Member, [row]) = (&member.form, &member.parts[..]) else { return false };
    let is_field = |it: &ExprRef| it.pair().is_some_and(|(key, _)| key.is_name());
    let is_record = row.is_list() && row.text.is_empty() && !row.parts.is_empty();
    is_record && !row.is_thawed && row.parts.iter().all(is_field)
}

fn compare(operator: &Expr, left: &Expr, right: &Expr) -> Option<bool> {
    let is_plain = |it: &Expr| {
        !it.holds(|inner| matches!(inner.form, ExprKind::Binary | ExprKind::Index | ExprKind::Not))
    };
    if !is_plain(left) || !is_plain(right) {
        return None;
    }
    // In JavaScript, `[] === []` is false.
    if operator.means(Meaning::Equals) && !(operator.text == "===" && left.is_list()) {
        return Some(left.digest == right.digest);
    }
    if operator.means(Meaning::Within) {
        let is_item =
            |item: &ExprRef| item.pair().map_or(item, |(key, _)| key).digest == left.digest;
        return Some(if right.is_list() {
            right.parts.iter().any(is_item)
        } else {
            right.text.contains(&*left.text)
        });
    }
    let order = left.number()?.partial_cmp(&right.number()?)?;
    match &*operator.text {
        "<" => Some(order == Ordering::Less),
        "<=" => Some(order != Ordering::Greater),
        ">" => Some(order == Ordering::Greater),
        ">=" => Some(order != Ordering::Less),
        _ => None,
    }
}

/// The result of a function that returns in several places. That of a predicate keeps its conditions.
pub fn either_of<'a>(results: Vec<ExprRef<'a>>, guards: Vec<Option<ExprRef<'a>>>) -> ExprRef<'a> {
    let is_verdict = |it: &ExprRef| match it.form {
        ExprKind::List => {
            it.parts.iter().filter_map(|it| it.pair()).any(|(key, _)| key.means(Meaning::Lenient))
        }
        ExprKind::Bool(_) | ExprKind::Call | ExprKind::Binary => truth(it).is_some(),
        _ => false,
    };
    let choice = results.split_last().filter(|_| results.iter().any(is_verdict)).and_then(
        |(last, early)| {
            early.iter().zip(guards).rev().try_fold(last.clone(), |rest, (value, guard)| {
                Some(Expr::of(ExprKind::If, vec![guard?, value.clone(), rest]))
            })
        },
    );
    choice.unwrap_or_else(|| Expr::of(ExprKind::Other, results))
}

/// In `{ ...defaults, size: 2 }`, a later entry takes the place of an earlier one with its key.
pub fn last_of_each_key<'a>(items: Vec<ExprRef<'a>>) -> Vec<ExprRef<'a>> {
    if items.len() < 2 || items[0].pair().is_none() {
        return items;
    }
    let (mut kept, mut places) = (Vec::with_capacity(items.len()), FxHashMap::default());
    for item in items {
        let key = item.pair().map(|(key, _)| key).filter(|it| it.is_name() || it.is_literal());
        let place = key.map_or(kept.len(), |key| *places.entry(key.key()).or_insert(kept.len()));
        match kept.get_mut(place) {
            Some(earlier) => *earlier = item,
            None => kept.push(item),
        }
    }
    kept
}

/// `6` for `2 * 3`, so that the two are one value.
pub fn arithmetic<'a>(operation: ExprRef<'a>) -> ExprRef<'a> {
    let [left, right] = &operation.parts[..] else { return operation };
    let number = |number| Expr::leaf(ExprKind::Number(number));
    match (&*operation.text, &left.form, &right.form) {
        ("+", ExprKind::List, ExprKind::List) if operation.is_small() => {
            Expr::of(ExprKind::List, [&left.parts[..], &right.parts[..]].concat())
        }
        _ if !operation.is_constant => operation,
        ("+", ExprKind::Number(a), ExprKind::Number(b)) => number(a + b),
        ("-", ExprKind::Number(a), ExprKind::Number(b)) => number(a - b),
        ("*", ExprKind::Number(a), ExprKind::Number(b)) => number(a * b),
        ("%", ExprKind::Number(a), ExprKind::Number(b)) if *a >= 0.0 && *b > 0.0 => number(a % b),
        ("+" | ".", ExprKind::Text, ExprKind::Text)
            if left.text.len() + right.text.len() < MAX_TEXT =>
        {
            Expr::string(format!("{}{}", left.text, right.text))
        }
        _ => operation,
    }
}

/// Fills in a template whose holes are all names of literals. Else it gives the values of its words.
pub fn interpolate<'a>(
    template: &ExprRef<'a>,
    mut value_of: impl FnMut(&str) -> Option<ExprRef<'a>>,
) -> ExprRef<'a> {
    let (mut text, mut parts, mut is_known) = (String::new(), Vec::new(), true);
    let mut rest = &*template.text;
    while let Some((before, (code, after))) =
        rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        let before = before.trim_end_matches(['$', '#']);
        let name = code.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or(code);
        let value = value_of(name);
        text += before;
        match value.as_ref().filter(|it| name == code && it.is_constant).map(|it| (&it.form, it)) {
            Some((ExprKind::Text, value)) => text += &value.text,
            Some((ExprKind::Number(number), _)) => text += &number.to_string(),
            _ => is_known = false,
        }
        parts.push(Expr::string(before.to_owned()));
        parts.extend(value);
        rest = after;
    }
    if is_known && text.len() < MAX_TEXT {
        return Expr::string(text + rest);
    }
    parts.push(Expr::string(rest.to_owned()));
    Expr::of(ExprKind::Other, parts)
}

/// The value under a key of a record or map.
pub fn entry<'a>(record: &ExprRef<'a>, key: &str) -> Option<ExprRef<'a>> {
    let mut pairs = record.parts.iter().filter(|_| record.is_list()).filter_map(|it| it.pair());
    pairs.rfind(|(own, _)| own.text == key).map(|(_, value)| part_of(record, value))
}

/// The item at an index, or a node that stands for it.
pub fn item_at<'a>(list: &ExprRef<'a>, index: usize) -> ExprRef<'a> {
    match list.parts.get(index).filter(|_| list.is_list()) {
        Some(item) => part_of(list, item.pair().map_or(item, |(_, value)| value)),
        None => Expr::of(
            ExprKind::Index,
            vec![list.clone(), Expr::leaf(ExprKind::Number(index as f64))],
        )
        .thawed(),
    }
}

/// A part of a list that may have changed may have changed too.
fn part_of<'a>(list: &ExprRef<'a>, part: &ExprRef<'a>) -> ExprRef<'a> {
    let is_thawed = !list.is_constant && list.parts.iter().all(|it| it.is_constant);
    if is_thawed { part.thawed() } else { part.clone() }
}

/// `list[key]` or `list[start:end]`.
pub fn index<'a>(access: ExprRef<'a>) -> ExprRef<'a> {
    let found = match &access.parts[..] {
        [list, ..] if !list.is_list() => None,
        [list, key] if key.is_text() => entry(list, &key.text),
        [list, key] => {
            let by_key = list
                .parts
                .iter()
                .filter_map(|it| it.pair())
                .find(|(own, _)| own.digest == key.digest);
            let is_map =
                list.parts.iter().any(|it| it.pair().is_some_and(|(own, _)| own.is_literal()));
            let by_place = offset(list, key)
                .filter(|&at| !is_map && at < list.parts.len())
                .map(|at| item_at(list, at));
            by_key.map(|(_, value)| part_of(list, value)).or(by_place)
        }
        [list, start, end] => slice(list, Some(start), Some(end)),
        _ => None,
    };
    found.unwrap_or_else(|| access.thawed())
}

/// A missing or null end is the end of the list.
pub fn slice<'a>(
    list: &ExprRef<'a>,
    start: Option<&ExprRef<'a>>,
    end: Option<&ExprRef<'a>>,
) -> Option<ExprRef<'a>> {
    let at = |end: Option<&ExprRef<'a>>, default| match end
        .filter(|it| !matches!(it.form, ExprKind::Null))
    {
        Some(end) => offset(list, end).map(|at| at.min(list.parts.len())),
        None => Some(default),
    };
    let (start, end) = (at(start, 0)?, at(end, list.parts.len())?);
    list.is_list().then(|| Expr::of(ExprKind::List, list.parts[start.min(end)..end].to_vec()))
}

/// A negative index counts from the end.
fn offset(list: &Expr, index: &Expr) -> Option<usize> {
    let index = index.number().filter(|_| index.is_constant)?;
    Some(if index < 0.0 { index + list.parts.len() as f64 } else { index } as usize)
}
