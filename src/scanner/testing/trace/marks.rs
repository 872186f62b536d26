//! Runs one test: its marks, the hooks around it, its fixtures, and each row of its tables.

use super::folding::{item_at, truth};
use super::lists::known_items;
use super::{Reach, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::{Hindrance, Skip};
use crate::scanner::testing::suites::Declared;
use crate::scanner::testing::syntax::{Chain, Form, Link, Node, Term};
use crate::scanner::testing::table::Meaning;

/// What a test's marks ask of its run.
#[derive(Default)]
struct Plan<'a> {
    tables: Vec<Table<'a>>,
    /// Those of marks such as `[InlineData(1, 2)]`.
    rows: Vec<Node<'a>>,
    expected_error: Option<Node<'a>>,
}

struct Table<'a> {
    /// What each row binds. Without it, a row is the arguments of the test.
    pattern: Option<Node<'a>>,
    rows: Node<'a>,
}

impl<'a> Tracer<'_, 'a> {
    pub fn run_test(&mut self, test: &Declared<'a>) {
        let mut suites: Vec<_> = self.library.module(self.test.file).around(test.suite).collect();
        suites.reverse();
        for statement in suites.iter().flat_map(|(_, suite)| &suite.prelude) {
            self.run_hook(statement);
        }
        self.anchor = test.position;
        let mut plan = Plan::default();
        for mark in suites.iter().flat_map(|(_, suite)| &suite.marks).chain(&test.marks) {
            self.read_mark(mark, &mut plan);
        }
        if test.function.means(Meaning::SkippedName) {
            self.skip(Skip::Always);
        }
        if !plan.rows.is_empty() {
            plan.tables.push(Table { pattern: None, rows: Term::of(Form::List, plan.rows) });
        }
        self.frame = self.new_frame(0, self.test.file);
        let function = self.evaluate(&test.function);
        plan.tables.extend(self.fixture_tables(&function));
        let first = self.test.assertions.len();
        let expects_error = plan.expected_error.is_some();
        self.with(
            |it| &mut it.is_caught,
            expects_error,
            |it| it.run_rows(&function, &plan.tables, &[]),
        );
        if let Some(error) = plan.expected_error {
            self.expect_error(&error, self.effects.last().cloned());
        }
        let own = &self.test.assertions[first..];
        let is_unreachable =
            !own.is_empty() && own.iter().all(|it| it.hindrance == Some(Hindrance::Unreachable));
        let statements = function.routine().map(|it| &it.body().parts);
        let is_idle = |it: &Node| {
            it.is_literal()
                || matches!(it.form, Form::Return | Form::Other)
                    && it.parts.iter().all(|it| it.parts.is_empty() && !it.is_name())
        };
        self.test.is_empty = statements.is_some_and(|it| it.iter().all(is_idle));
        let returns =
            statements.is_some_and(|it| it.iter().any(|it| matches!(it.form, Form::Return)));
        if is_unreachable && returns {
            self.skip(Skip::ReturnsEarly);
        }
    }

    /// What a hook assigns, every test sees.
    pub fn run_hook(&mut self, statement: &Node<'a>) {
        let flow = self.flow.clone();
        self.run(statement.routine().map_or(statement, |hook| hook.body()));
        self.reached.insert(key_of(&statement.text));
        self.flow = flow;
    }

    fn read_mark(&mut self, mark: &Node<'a>, plan: &mut Plan<'a>) {
        match mark.form {
            Form::If => {
                let condition = self.evaluate(&mark.parts[0]);
                self.skip_if(truth(&condition).map(|holds| !holds));
            }
            Form::Loop => plan
                .tables
                .push(Table { pattern: Some(mark.parts[0].clone()), rows: mark.parts[1].clone() }),
            Form::List | Form::Binary => {
                mark.parts.iter().for_each(|mark| self.read_mark(mark, plan))
            }
            Form::Pair => self.read_option(&mark.parts[0], &mark.parts[1], plan),
            Form::Text
                if self
                    .library
                    .module(self.test.file)
                    .tokens
                    .table
                    .meanings(&mark.text)
                    .has(Meaning::SkippedName) =>
            {
                self.skip(Skip::Always);
            }
            _ => {
                // `slow = pytest.mark.skip(...)`, and then `@slow`.
                let alias = mark.is_name().then(|| self.look_up(&mark.text)).flatten();
                let mark = alias.as_ref().filter(|it| it.routine().is_none()).unwrap_or(mark);
                let chain = Chain::of(mark);
                if chain.means(Meaning::Mock) {
                    self.note_mock(&chain);
                }
                for (index, link) in chain.links.iter().enumerate() {
                    let is_repeated =
                        index > 0 && std::ptr::eq(chain.links[index - 1].name, link.name);
                    // `#[cfg(test)]` holds in every run of tests.
                    let is_given = link.name.means(Meaning::Configured)
                        && link.given().iter().all(|it| it.means(Meaning::TestMark));
                    if !is_repeated && !is_given {
                        self.read_link(link, plan);
                    }
                }
            }
        }
    }

    fn read_link(&mut self, link: &Link<'_, 'a>, plan: &mut Plan<'a>) {
        use Meaning::{
            Configured, ExpectsError, ExpectsFailure, MarksIf, Only, Row, SkipIf, SkipUnless,
            SkippedName, SuiteBlock, TestBlock, TestMark,
        };
        let (meanings, given) = (link.name.meanings, link.given());
        if meanings.has(Only) {
            self.test.focus =
                Some(self.library.module(self.test.file).tokens.line(link.name.position));
        }
        if meanings.has(ExpectsFailure) {
            let is_conditional =
                given.first().is_some_and(|it| it.pair().is_none() && !it.is_literal());
            self.skip(if is_conditional { Skip::OnCondition } else { Skip::ExpectedToFail });
        } else if meanings.has_any(&[Meaning::Skip, SkippedName]) {
            self.skip_if(Some(true));
        } else if meanings.has_any(&[SkipIf, SkipUnless, Configured]) {
            let condition = given.first().filter(|it| !it.is_text()).map(|it| self.evaluate(it));
            self.skip_if(
                condition.and_then(|it| truth(&it)).map(|holds| holds == meanings.has(SkipIf)),
            );
        } else if meanings.has(MarksIf) {
            if given.iter().skip(1).any(|mark| mark.holds(|it| it.means(Meaning::Skip))) {
                self.skip_if(None);
            }
        } else if meanings.has(ExpectsError) {
            plan.expected_error = Some(Term::of(Form::List, given.to_vec()));
        } else if meanings.has(Meaning::Table) {
            plan.tables.push(self.table(given));
        } else if meanings.has(Row) {
            plan.rows.push(match given {
                [only] if only.is_list() => only.clone(),
                _ => Term::of(Form::List, given.to_vec()),
            });
        } else if meanings.has_any(&[TestMark, TestBlock, SuiteBlock]) {
            // Options, as in `[Fact(Skip = "flaky")]`, `{ skip: true }` and `@Test(.disabled())`.
            given.iter().for_each(|option| self.read_mark(option, plan));
        }
    }

    fn read_option(&mut self, key: &Node<'a>, value: &Node<'a>, plan: &mut Plan<'a>) {
        use Meaning::*;
        if key.meanings.has_any(&[Meaning::Skip, SkipIf, SkipUnless]) {
            let holds = truth(&self.evaluate(value));
            self.skip_if(holds.map(|holds| holds != key.means(SkipUnless)));
        } else if !matches!(value.form, Form::Bool(false)) {
            self.read_link(&Link { name: key, arguments: Some(std::slice::from_ref(value)) }, plan);
        }
    }

    /// `parametrize("a, b", rows)`, `each(rows)`, `ValueSource(ints = rows)` or `dataProvider name`.
    fn table(&mut self, given: &[Node<'a>]) -> Table<'a> {
        let name = |text: &str| Term::new(Form::Name, text.trim().to_owned(), Vec::new()).at(0);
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
                if names.len() == 1 { names.remove(0) } else { Term::of(Form::List, names) };
            return Table { pattern: Some(pattern), rows: rows.clone() };
        }
        let title = name(&self.test.title);
        let rows = given.first().map_or(&title, |it| it.pair().map_or(it, |(_, value)| value));
        let rows = match given {
            [_, _, ..] if placed.len() == given.len() => Term::of(Form::List, given.to_vec()),
            _ if rows.is_text() => name(&rows.text),
            _ => rows.clone(),
        };
        Table { pattern: None, rows }
    }

    /// `@fixture(params=rows)` gives each row as `request.param`.
    fn fixture_tables(&mut self, function: &Node<'a>) -> Vec<Table<'a>> {
        let parameters = function.routine().map(|it| it.parameters()).unwrap_or_default();
        let fixtures: Vec<_> = parameters.iter().filter_map(|it| self.fixture(&it.text)).collect();
        let tables = fixtures.iter().filter_map(|fixture| {
            let options =
                fixture.parts.iter().flat_map(|mark| &mark.parts).filter_map(|it| it.pair());
            let (_, rows) = options.into_iter().find(|(key, _)| key.means(Meaning::Table))?;
            let pattern = Term::new(Form::Name, format!("{} row", fixture.text), Vec::new()).at(0);
            Some(Table { pattern: Some(pattern), rows: rows.clone() })
        });
        tables.collect()
    }

    fn fixture(&mut self, name: &str) -> Option<Node<'a>> {
        let is_marked =
            |it: &Node| it.parts.iter().any(|mark| Chain::of(mark).means(Meaning::Fixture));
        let (_, nodes) = self.library.find(self.test.file, self.suite, name)?;
        nodes.last().filter(|it| it.routine().is_some() && is_marked(it))?;
        self.definition(name, None)
    }

    fn run_rows(&mut self, function: &Node<'a>, tables: &[Table<'a>], placed: &[Node<'a>]) {
        let Some((table, others)) = tables.split_first() else {
            let arguments = self.arguments_for(function, placed, 0);
            let function = self.decorated(function);
            let result = self.invoke(&function, Some(&arguments), 0);
            return drop(self.run_callbacks(&result));
        };
        let rows = self.evaluate(&table.rows);
        let rows = if rows.routine().is_some() { self.invoke(&rows, None, 1) } else { rows };
        let is_known = known_items(&rows).is_some();
        self.for_each_item(&rows, |tracer, _, row| {
            let (row, is_skipped) = without_row_marks(row.pair().map_or(&row, |(_, value)| value));
            tracer.flow.branch = if is_skipped { Reach::Never } else { tracer.flow.branch };
            let Some(pattern) = &table.pattern else {
                let count = function.routine().map_or(0, |it| it.parameters().len());
                let cells = if is_known {
                    cells_of(&row, count)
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
    fn decorated(&mut self, function: &Node<'a>) -> Node<'a> {
        function.parts.iter().rev().fold(function.clone(), |inner, mark| {
            let name = mark.call().map_or(mark, |(callee, _)| callee);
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
        function: &Node<'a>,
        placed: &[Node<'a>],
        depth: usize,
    ) -> Vec<Node<'a>> {
        const MAX_FIXTURE_DEPTH: usize = 4;
        let parameters = function.routine().map(|it| it.parameters()).unwrap_or_default();
        let parameters = parameters.iter().filter(|it| !it.means(Meaning::This)).skip(placed.len());
        let others = parameters.take_while(|it| it.is_name()).map(|name| {
            let row = self.variable(&format!("{} row", function.text));
            if let Some(row) = row.filter(|_| name.means(Meaning::RowHolder)) {
                return Term::of(Form::List, vec![Term::of(Form::Pair, vec![name.clone(), row])]);
            }
            let is_column = self.frames[self.frame].variables.contains_key(&key_of(&name.text));
            match self.fixture(&name.text).filter(|_| !is_column && depth < MAX_FIXTURE_DEPTH) {
                Some(fixture) => {
                    let arguments = self.arguments_for(&fixture, &[], depth + 1);
                    let value = self.invoke(&fixture, Some(&arguments), name.position);
                    let yields = fixture
                        .routine()
                        .is_some_and(|it| it.body().holds(|it| matches!(it.form, Form::Yield)));
                    if yields { item_at(&value, 0) } else { value }
                }
                None => {
                    self.variable(&name.text).filter(|_| is_column).unwrap_or_else(|| name.clone())
                }
            }
        });
        [placed.to_vec(), others.collect()].concat()
    }
}

/// The row of `param(1, 2, id="small", marks=skip)`, and whether its marks switch it off.
fn without_row_marks<'a>(row: &Node<'a>) -> (Node<'a>, bool) {
    if !row.means(Meaning::Row) {
        return (row.clone(), false);
    }
    let (options, mut cells): (Vec<_>, Vec<_>) =
        row.parts.iter().cloned().partition(|it| it.pair().is_some());
    let is_skipped = options
        .iter()
        .any(|it| it.holds(|it| it.meanings.has_any(&[Meaning::Skip, Meaning::ExpectsFailure])));
    (if cells.len() == 1 { cells.remove(0) } else { Term::of(Form::List, cells) }, is_skipped)
}

/// The arguments that a row stands for. `"4, IV"` has two.
fn cells_of<'a>(row: &Node<'a>, parameters: usize) -> Vec<Node<'a>> {
    let cell = |text: &str| {
        text.parse()
            .map_or_else(|_| Term::string(text.to_owned()), |it| Term::leaf(Form::Number(it)))
    };
    match row.form {
        Form::List if row.parts.iter().all(|it| it.pair().is_none()) => row.parts.clone(),
        Form::Text if parameters > 1 => {
            row.text.split(',').map(|it| cell(it.trim().trim_matches('\''))).collect()
        }
        _ => vec![row.clone()],
    }
}
