//! Whether a helper, a variable or a hook has a say in what tests check.

use super::library::Library;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, Routine};
use crate::scanner::testing::table::Meaning;

impl<'a> Library<'_, 'a> {
    /// Whether it may assert, skip, mock, run a callback, or give rows, limits or flags. Anything else
    /// only prepares what a test feeds to the code: `const app = new Server()`.
    pub fn has_influence(&self, file: usize, suite: usize, node: &ExprRef<'a>) -> bool {
        if let (ExprKind::Class, Some(members)) = (&node.form, node.parts.get(2)) {
            return members.parts.iter().any(|member| self.has_influence(file, suite, member));
        }
        let mut tracer = self.tracer(file, suite, "", node.position);
        (tracer.stops_early, tracer.is_brief) = (true, true);
        let value = tracer.run(node.routine().map_or(node, |routine| routine.body()));
        let mut values =
            [&value].into_iter().chain(&tracer.flow.results).chain(&tracer.flow.yields);
        // Only a hook's variables outlive it, and a helper's fields.
        let is_hook = node.text.is_empty() || node.means(Meaning::Hook) || !node.parts.is_empty();
        let assigns_field = |routine: &Routine| routine.body().holds(is_field_assignment);
        let keeps_variables = is_hook || node.routine().is_some_and(|it| assigns_field(it));
        tracer.fuel == 0
            || node.means(Meaning::Launcher)
            || !tracer.test.assertions.is_empty()
            || tracer.test.skip.is_some()
            || !tracer.mocked.is_empty()
            || values.any(is_known)
            || keeps_variables && tracer.frames[0].variables.values().any(is_known)
            || node.routine().is_some_and(|routine| calls_a_parameter(routine))
    }
}

fn is_known(value: &ExprRef) -> bool {
    value.is_constant
        || value.is_list()
        || value.routine().is_some()
        || value.holds(|it| it.meanings.has_any(&[Meaning::Mock, Meaning::Skip, Meaning::SkipIf]))
}

fn is_field_assignment(statement: &Expr) -> bool {
    matches!(statement.form, ExprKind::Assign)
        && statement.parts[0].parts.first().is_some_and(|object| object.means(Meaning::This))
}

fn calls_a_parameter(routine: &Routine) -> bool {
    let is_parameter = |word| routine.parameters().iter().any(|parameter| parameter.text == word);
    let mut body = routine.body_tokens.clone();
    body.any(|at| routine.tokens.text(at + 1) == "(" && is_parameter(routine.tokens.text(at)))
}
