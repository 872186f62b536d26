//! The classes that test code defines, and their objects.

use super::Tracer;
use super::folding::truth;
use crate::scanner::testing::key_of;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

/// The variable that holds the `this` of an extension function. No code can spell it.
pub const RECEIVER: &str = "the receiver";

impl<'a> Tracer<'_, 'a> {
    /// Whether an expression stands for the test's own object.
    pub fn is_own_object(&self, object: &Expr) -> bool {
        object.means(Meaning::This) && self.variable(RECEIVER).is_none()
    }

    /// A method of an object that the test code defines. Of any other object, it takes one that
    /// asserts: a fake's `total()` has the name of the real one, and `expectEmpty()` has not.
    pub fn method(&mut self, receiver: &ExprRef<'a>, written: &ExprRef<'a>) -> Option<ExprRef<'a>> {
        self.library.find(self.frames[self.frame].file, 0, &written.text)?;
        let method = self.definition(&written.text, None).filter(|it| it.routine().is_some())?;
        if method.routine().is_some_and(|it| it.is_extension()) {
            return Some(self.with_variable(&method, RECEIVER, receiver.clone()));
        }
        let class =
            Some(receiver).filter(|it| it.is_list()).and_then(|it| self.definition(&it.text, None));
        if !class.is_some_and(|it| matches!(it.form, ExprKind::Class)) {
            // `array.write()` is not the `write` of the test's own class.
            let own = self.library.module(self.test.file).definitions.get(&*written.text);
            let is_own = |(suite, _): &(usize, _)| *suite > 0 && *suite == self.suite;
            let is_of_test = own.is_some_and(|all| all.iter().all(is_own));
            return (method.reports_failure() && !is_of_test).then_some(method);
        }
        for (key, value) in receiver.parts.iter().filter_map(|it| it.pair()) {
            self.frames[0].variables.insert(key_of(&key.text), value.clone());
        }
        Some(method)
    }

    /// Runs a special method of an object of the test code, if its class has that one.
    pub fn run_method(
        &mut self,
        object: &ExprRef<'a>,
        meaning: Meaning,
        given: &[ExprRef<'a>],
        position: u32,
    ) -> Option<ExprRef<'a>> {
        let class =
            self.definition(&object.text, None).filter(|it| matches!(it.form, ExprKind::Class))?;
        let name = class.parts[2].parts.iter().find(|it| it.means(meaning))?;
        let method = self
            .method(object, name)
            .filter(|it| it.routine().is_some_and(|it| self.may_enter(it)))?;
        Some(self.invoke(&method, Some(given), position))
    }

    /// An object is the list of its fields.
    pub fn construct(
        &mut self,
        class: &ExprRef<'a>,
        given: &[ExprRef<'a>],
        position: u32,
    ) -> ExprRef<'a> {
        self.note_overrides(&class.parts[1], &class.parts[2]);
        let members = &class.parts[2].parts;
        let pair = |name: &ExprRef<'a>, value: ExprRef<'a>| {
            Expr::of(ExprKind::Pair, vec![name.clone(), value])
        };
        let is_constructor = |it: &&ExprRef| {
            it.routine().is_some() && (it.means(Meaning::Constructor) || it.text == class.text)
        };
        let Some(constructor) = members.iter().find(is_constructor) else {
            let declared = members.iter().chain([&class.parts[1]]).chain(&class.parts[1].parts);
            let mut fields = declared
                .filter(|it| matches!(it.form, ExprKind::Pair | ExprKind::Assign))
                .map(|it| &it.parts[0]);
            let named =
                given.iter().map(|value| match fields.next().filter(|_| value.pair().is_none()) {
                    Some(field) => pair(field, value.clone()),
                    None => value.clone(),
                });
            let object = Expr::new(ExprKind::List, class.text.clone(), named.collect()).at(0);
            // The constructor of a base may make anything of its arguments.
            let has_base = self.table().redefines && class.parts[1].holds(Expr::is_name);
            return if has_base { object.thawed() } else { object };
        };
        let function = self.closure(constructor, self.frame);
        if constructor.routine().is_some_and(|it| self.may_enter(it)) {
            self.invoke(&function, Some(given), position);
        }
        let mut fields = Vec::new();
        constructor.routine().into_iter().for_each(|routine| {
            let targets = routine
                .body()
                .parts
                .iter()
                .filter(|it| matches!(it.form, ExprKind::Assign))
                .map(|it| &it.parts[0]);
            fields.extend(targets.filter_map(|name| {
                Some(pair(name, self.frames[0].variables.get(&key_of(&name.text))?.clone()))
            }));
        });
        Expr::new(ExprKind::List, class.text.clone(), fields).thawed()
    }
}

/// The method of a class that lets anything pass: `def __eq__(self, other): return True`.
pub fn lenient_method<'t, 'a>(class: &'t ExprRef<'a>) -> Option<&'t ExprRef<'a>> {
    let is_true = |it: &ExprRef| {
        matches!(it.form, ExprKind::Return)
            && it.parts.first().is_some_and(|it| truth(it) == Some(true))
    };
    let members = class.parts.get(2).filter(|_| matches!(class.form, ExprKind::Class))?;
    let mut methods = members.parts.iter().filter(|it| it.means(Meaning::Lenient));
    methods.find(|it| it.routine().is_some_and(|it| it.body().parts.iter().any(is_true)))
}
