//! The cases of a test: the rows of its tables, and the values of its fixtures.

use super::folding::item_at;
use super::lists::known_items;
use super::sifting::before_sifting;
use super::{Liveness, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Routine};
use crate::scanner::testing::table::Meaning;

pub struct CaseTable<'a> {
    /// What each row binds. Without it, a row is the arguments of the test.
    pub pattern: Option<ExprRef<'a>>,
    pub rows: ExprRef<'a>,
}

impl<'a> Tracer<'_, 'a> {
    /// `parametrize("a, b", rows)`, `each(rows)`, `ValueSource(ints = rows)` or `dataProvider name`.
    pub fn case_table(&mut self, given: &[ExprRef<'a>]) -> CaseTable<'a> {
        let name = |text: &str| Expr::new(ExprKind::Name, text.trim().to_owned(), Vec::new()).at(0);
        let placed: Vec<_> = given.iter().filter(|it| it.pair().is_none()).collect();
        if let [names, rows] = placed[..]
            && (names.is_text() || names.is_list())
            && !rows.is_text()
        {
            let listed = names
                .parts
                .iter()
                .map(|it| &*it.text)
                .chain(names.text.split(',').filter(|_| names.is_text()));
            let mut names: Vec<_> = listed.filter(|it| !it.trim().is_empty()).map(name).collect();
            let pattern =
                if names.len() == 1 { names.remove(0) } else { Expr::of(ExprKind::List, names) };
            return CaseTable { pattern: Some(pattern), rows: rows.clone() };
        }
        let title = name(&self.test.title);
        let rows = given.first().map_or(&title, |it| it.pair().map_or(it, |(_, value)| value));
        let rows = match given {
            [_, _, ..] if placed.len() == given.len() => Expr::of(ExprKind::List, given.to_vec()),
            _ if rows.is_text() => name(&rows.text),
            _ => rows.clone(),
        };
        CaseTable { pattern: None, rows }
    }

    /// `@fixture(params=rows)` gives each row as `request.param`.
    pub fn fixture_tables(&mut self, function: &ExprRef<'a>) -> Vec<CaseTable<'a>> {
        let parameters = function.routine().map(|it| it.parameters()).unwrap_or_default();
        let fixtures: Vec<_> = parameters.iter().filter_map(|it| self.fixture(&it.text)).collect();
        let tables = fixtures.iter().filter_map(|fixture| {
            let options =
                fixture.parts.iter().flat_map(|mark| &mark.parts).filter_map(|it| it.pair());
            let (_, rows) = options.into_iter().find(|(key, _)| key.means(Meaning::Table))?;
            let pattern =
                Expr::new(ExprKind::Name, format!("{} row", fixture.text), Vec::new()).at(0);
            Some(CaseTable { pattern: Some(pattern), rows: rows.clone() })
        });
        tables.collect()
    }

    fn fixture(&mut self, name: &str) -> Option<ExprRef<'a>> {
        let is_marked =
            |it: &ExprRef| it.parts.iter().any(|mark| Chain::of(mark).means(Meaning::Fixture));
        let (_, nodes) = self.seen_from(self.test.file, name)?;
        nodes.last().filter(|it| it.routine().is_some() && is_marked(it))?;
        self.definition(name, None)
    }

    pub fn run_fixture(&mut self, name: &ExprRef<'a>) {
        if let Some(fixture) = self.fixture(&name.text) {
            self.value_of_fixture(&fixture, name.position, 0);
        }
    }

    fn value_of_fixture(
        &mut self,
        fixture: &ExprRef<'a>,
        position: u32,
        depth: usize,
    ) -> ExprRef<'a> {
        let arguments = self.arguments_for(fixture, &[], depth + 1);
        let value = self.invoke(fixture, Some(&arguments), position);
        let yields = fixture
            .routine()
            .is_some_and(|it| it.body().holds(|it| matches!(it.form, ExprKind::Yield)));
        if yields { item_at(&value, 0) } else { value }
    }

    pub fn run_rows(
        &mut self,
        function: &ExprRef<'a>,
        tables: &[CaseTable<'a>],
        placed: &[ExprRef<'a>],
    ) {
        let Some((table, others)) = tables.split_first() else {
            let arguments = self.arguments_for(function, placed, 0);
            let function = self.decorated(function);
            let result = self.invoke(&function, Some(&arguments), 0);
            // `check(1, 2)` may give a function, which the runner does not call.
            if function.routine().is_none() || result.routine().is_none() {
                self.run_callbacks(&result);
            }
            return;
        };
        let skip = self.test.skip;
        let rows = self.evaluate(&table.rows);
        // `param(1, marks=skip("slow"))` holds for one row, and not for the test.
        self.test.skip = skip;
        let rows = if rows.routine().is_some() { self.invoke(&rows, Some(&[]), 1) } else { rows };
        let is_known = known_items(before_sifting(&rows).unwrap_or(&rows)).is_some();
        self.for_each_item(&rows, |tracer, _, row| {
            let (row, is_skipped) = without_row_marks(&match (row.pair(), &table.pattern) {
                (Some((key, value)), Some(pattern)) if pattern.is_list() => {
                    Expr::of(ExprKind::List, vec![key.clone(), value.clone()])
                }
                // `parametrize("name", ROWS_BY_NAME)`
                (Some((key, _)), Some(_)) => key.clone(),
                (Some((_, value)), None) => value.clone(),
                (None, _) => row,
            });
            tracer.flow.branch = if is_skipped { Liveness::Never } else { tracer.flow.branch };
            let Some(pattern) = &table.pattern else {
                let count = function.routine().map_or(0, |it| it.parameters().len());
                let cells = if is_known {
                    function.routine().map(|it| cells_of(&row, it)).unwrap_or_default()
                } else {
                    (0..count).map(|at| item_at(&row, at)).collect()
                };
                return tracer.run_rows(function, others, &cells);
            };
            tracer.bind(pattern, row);
            tracer.run_rows(function, others, placed);
        });
    }

    /// What runs in the place of a function whose decorators the test code defines.
    fn decorated(&mut self, function: &ExprRef<'a>) -> ExprRef<'a> {
        function.parts.iter().rev().fold(function.clone(), |inner, mark| {
            let name = mark.callee_or_self();
            if !name.is_name()
                || self.definition(&name.text, None).is_none_or(|it| it.routine().is_none())
            {
                return inner;
            }
            let decorator = self.evaluate(mark);
            let outer = self.invoke(&decorator, Some(std::slice::from_ref(&inner)), 0);
            if outer.routine().is_some() { outer } else { inner }
        })
    }

    /// Each parameter takes a cell of the row, a variable of a table, or the value of a fixture.
    fn arguments_for(
        &mut self,
        function: &ExprRef<'a>,
        placed: &[ExprRef<'a>],
        depth: usize,
    ) -> Vec<ExprRef<'a>> {
        const MAX_FIXTURE_DEPTH: usize = 4;
        let parameters = function.routine().map(|it| it.parameters()).unwrap_or_default();
        let parameters = parameters.iter().filter(|it| !it.means(Meaning::This)).skip(placed.len());
        let others = parameters.take_while(|it| it.is_name()).map(|name| {
            let row = self.variable(&format!("{} row", function.text));
            if let Some(row) = row.filter(|_| name.means(Meaning::RowHolder)) {
                return Expr::of(
                    ExprKind::List,
                    vec![Expr::of(ExprKind::Pair, vec![name.clone(), row])],
                );
            }
            let is_column = self.frames[self.frame].variables.contains_key(&key_of(&name.text));
            match self.fixture(&name.text).filter(|_| !is_column && depth < MAX_FIXTURE_DEPTH) {
                Some(fixture) => self.value_of_fixture(&fixture, name.position, depth),
                None => {
                    self.variable(&name.text).filter(|_| is_column).unwrap_or_else(|| name.clone())
                }
            }
        });
        [placed.to_vec(), others.collect()].concat()
    }
}

/// The row of `param(1, 2, id="small", marks=skip)`, and whether its marks switch it off.
fn without_row_marks<'a>(row: &ExprRef<'a>) -> (ExprRef<'a>, bool) {
    if !row.means(Meaning::Row) {
        return (row.clone(), false);
    }
    let (options, mut cells): (Vec<_>, Vec<_>) =
        row.parts.iter().cloned().partition(|it| it.pair().is_some());
    let is_skipped = options
        .iter()
        .any(|it| it.holds(|it| it.meanings.has_any(&[Meaning::Skip, Meaning::ExpectsFailure])));
    (if cells.len() == 1 { cells.remove(0) } else { Expr::of(ExprKind::List, cells) }, is_skipped)
}

/// The arguments that a row stands for. `"4, IV"` has two.
fn cells_of<'a>(row: &ExprRef<'a>, test: &Routine) -> Vec<ExprRef<'a>> {
    let takes_text = |column: usize| {
        let tokens = Vec::from_iter(test.parameter_tokens.clone());
        let own = tokens.split(|&at| test.tokens.text(at) == ",").nth(column).unwrap_or_default();
        own.iter().any(|&at| test.tokens.meanings(at).has(Meaning::TextType))
    };
    let cell = |(column, text): (usize, &str)| match text.trim().trim_matches('\'') {
        text if let Ok(number) = text.parse()
            && !takes_text(column) =>
        {
            Expr::leaf(ExprKind::Number(number))
        }
        text => Expr::string(text.to_owned()),
    };
    match row.form {
        ExprKind::List if row.parts.iter().all(|it| it.pair().is_none()) => row.parts.clone(),
        ExprKind::Text if test.parameters().len() > 1 => {
            row.text.split(',').enumerate().map(cell).collect()
        }
        _ => vec![row.clone()],
    }
}
