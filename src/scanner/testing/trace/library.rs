//! The test code of one side of a change, in which a test finds its helpers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Tracer;
use crate::scanner::testing::key_of;
use crate::scanner::testing::members::is_unpacked;
use crate::scanner::testing::model::{SkipState, TestRole, TracedTest};
use crate::scanner::testing::paths::{is_in_mock_library, is_named_for_tests, stem};
use crate::scanner::testing::suites::{DeclaredTest, TestModule};
use crate::scanner::testing::syntax::{ExprRef, Routine};
use crate::scanner::testing::table::Meaning;

/// How much of a test is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TraceExtent {
    /// Whether it is skipped.
    Marks,
    /// Also whether it can fail.
    FirstAssertion,
    Whole,
}

pub struct Library<'m, 'a> {
    paths: &'m [&'m str],
    modules: Vec<Option<&'m TestModule<'a>>>,
    /// The file that defines each name. One without tests goes first, as it is there to be shared.
    homes: FxHashMap<&'m str, usize>,
}

impl<'m, 'a> Library<'m, 'a> {
    pub fn new(paths: &'m [&'m str], modules: Vec<Option<&'m TestModule<'a>>>) -> Self {
        // Each name with whether its file is one to be shared, and the digest of its definition.
        let mut found = FxHashMap::<_, (bool, u64, Option<usize>)>::default();
        for (file, module) in
            modules.iter().enumerate().filter_map(|(file, it)| Some((file, (*it)?)))
        {
            for (name, definitions) in &module.definitions {
                let is_shared = module.tests.is_empty();
                let seen = definitions.iter().find(|(suite, node)| {
                    is_shared && !is_unpacked(node) || *suite == 0 && node.routine().is_some()
                });
                let Some((_, node)) = seen else { continue };
                let own = (is_shared, node.digest, Some(file));
                let known = found.entry(name.as_str()).or_insert(own);
                if is_shared && !known.0 {
                    *known = own;
                } else if is_shared == known.0 && node.digest != known.1 {
                    // Files for several platforms each define it in their own way.
                    known.2 = None;
                }
            }
        }
        let homes =
            found.into_iter().filter_map(|(name, (.., file))| Some((name, file?))).collect();
        Self { paths, modules, homes }
    }

    pub fn module_of(&self, file: usize) -> Option<&'m TestModule<'a>> {
        self.modules[file]
    }

    pub(super) fn module(&self, file: usize) -> &'m TestModule<'a> {
        self.modules[file].expect("only a file that this side has is traced")
    }

    pub(super) fn stem(&self, file: usize) -> &str {
        stem(self.paths[file])
    }

    pub(super) fn tests_mocks(&self, file: usize) -> bool {
        is_in_mock_library(self.paths[file])
    }

    /// The definitions of `name` that code in a suite of `file` means, and their file.
    pub(super) fn find(
        &self,
        file: usize,
        suite: usize,
        name: &str,
    ) -> Option<(usize, Vec<&'m ExprRef<'a>>)> {
        let module = self.module(file);
        // `const { check } = require("./helpers")`
        let is_imported = |own: &[(usize, ExprRef)]| {
            matches!(own, [(_, node)] if is_unpacked(node))
                && self.homes.get(name).is_some_and(|&it| it != file)
        };
        let Some(own) = module.definitions.get(name).filter(|it| !is_imported(it)) else {
            let home = *self.homes.get(name)?;
            let other = self.module(home);
            let nodes = other.definitions[name].iter().map(|(_, node)| node).collect();
            return std::ptr::eq(other.tokens.table, module.tokens.table).then_some((home, nodes));
        };
        let nearest = module
            .around(suite)
            .map(|(index, _)| index)
            .find(|index| own.iter().any(|(it, _)| it == index));
        let seen = own.iter().filter(|(it, _)| nearest.is_none_or(|nearest| nearest == *it));
        Some((file, seen.map(|(_, node)| node).collect()))
    }

    /// The test and its subtests.
    pub fn trace_test(
        &self,
        file: usize,
        test: &DeclaredTest<'a>,
        extent: TraceExtent,
    ) -> Vec<TracedTest> {
        let mut tracer = self.tracer(file, test.suite, &test.title, test.position);
        let may_skip = |routine: &Arc<Routine>| routine.meanings().has(Meaning::Skip);
        tracer.is_brief = extent != TraceExtent::Whole;
        tracer.stops_early = tracer.is_brief && !test.function.routine().is_some_and(may_skip);
        match extent {
            TraceExtent::Marks => tracer.read_marks_only(test),
            _ => tracer.run_test(test),
        }
        let mut tests = tracer.finish();
        tests
            .iter_mut()
            .for_each(|it| (it.declaration, it.code) = (test.index, test.function.digest));
        tests
    }

    /// The one function of that name in a file, unless it is a test.
    pub fn trace_helper(&self, file: usize, name: &str) -> Option<TracedTest> {
        let module = self.modules[file]?;
        let [(suite, helper)] = &module.definitions.get(name)?[..] else { return None };
        if helper.routine().is_none()
            || helper.means(Meaning::Launcher)
            || module.tests.iter().any(|test| Arc::ptr_eq(&test.function, helper))
        {
            return None;
        }
        let mut tracer = self.tracer(file, *suite, name, helper.position);
        tracer.test.role = TestRole::Helper;
        let function = tracer.closure(helper, 0);
        let result = tracer.invoke(&function, None, helper.position);
        tracer.run_callbacks(&result);
        tracer.finish().into_iter().next()
    }

    /// What a file without tests, such as `conftest.py`, replaces for the tests of other files.
    pub fn trace_hooks(&self, file: usize) -> TracedTest {
        let title = self.stem(file).to_owned();
        let nothing =
            TracedTest { file, title, line: 1, role: TestRole::Hooks, ..TracedTest::default() };
        let Some(module) = self.modules[file] else { return nothing };
        let mut tracer = Tracer::new(self, 0, nothing.clone());
        module.suites[0].prelude.iter().for_each(|statement| tracer.run_hook(statement));
        let deselects = module
            .definitions
            .keys()
            .any(|name| module.tokens.table.meanings(name).has(Meaning::Deselects));
        // A script among the tests may `exit(1)`, and no runner loads it.
        let is_loaded = is_named_for_tests(module.tokens.table, self.paths[file]);
        let skip = (deselects || tracer.is_caught || is_loaded && tracer.test.skip.is_some())
            .then_some(SkipState::OnCondition);
        TracedTest {
            mocks: tracer.mocked.into_keys().collect(),
            mockings: tracer.test.mockings,
            skip,
            ..nothing
        }
    }

    pub(super) fn tracer(
        &self,
        file: usize,
        suite: usize,
        title: &str,
        position: u32,
    ) -> Tracer<'_, 'a> {
        let module = self.module(file);
        let table = module.tokens.table;
        let titles = module.titles(suite);
        let is_inherited = titles.iter().any(|it| module.inherited.contains(&key_of(it)));
        let is_named = is_inherited || is_named_for_tests(table, self.paths[file]);
        let test = TracedTest {
            file,
            suite: titles,
            title: title.to_owned(),
            line: module.tokens.line(position),
            is_in_named_file: table.needs_file_name && is_named,
            is_passed_over: table.needs_file_name && !is_named,
            ..TracedTest::default()
        };
        Tracer::new(self, suite, test)
    }
}

impl Tracer<'_, '_> {
    /// The test, and then its subtests.
    fn finish(self) -> Vec<TracedTest> {
        let (mocks, has_subtests) = (self.mocked.into_keys().collect(), !self.subtests.is_empty());
        let mut tests = self.subtests;
        tests.insert(
            0,
            TracedTest {
                mocks,
                helpers: self.reached.into_iter().collect(),
                has_subtests,
                ..self.test
            },
        );
        tests.iter_mut().for_each(|test| test.is_partial = self.fuel == 0);
        tests
    }
}
