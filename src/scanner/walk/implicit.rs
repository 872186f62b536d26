//! What code says without a token for it: a call without parentheses, a name that a macro defines.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::Walker;
use crate::scanner::language::{Name, Role};
use crate::scanner::outline::MentionForm;
use crate::scanner::site::spell;

/// The names bound so far, each with its outermost function.
pub type Locals<'t> = FxHashSet<(Option<usize>, &'t [u8])>;

impl<'t> Walker<'t> {
    pub(super) fn open_tagged(&mut self, node: Node<'t>, tag: &[u8]) {
        self.unparsed_up_to(node.start_byte());
        self.open(node, Role::Plain, None);
        self.join_text(tag, node.start_byte());
        // Text that follows must not join the tag.
        self.builder.stream.position();
    }

    pub(super) fn naming(&mut self, node: Node<'t>, names: &[String]) {
        self.leaf(node);
        let in_macro = self.frame.context.in_macro;
        let form = if in_macro { MentionForm::InMacro } else { MentionForm::WholeString };
        names.iter().for_each(|name| self.note(name.as_bytes(), form, node.start_byte()));
    }

    pub(super) fn local(&mut self, node: Node<'t>) {
        self.leaf(node);
        self.locals.insert((self.builder.function(), &self.source.text[node.byte_range()]));
    }

    pub(super) fn call_unless_local(&mut self, node: Node<'t>) {
        self.leaf(node);
        let name = &self.source.text[node.byte_range()];
        if !self.locals.contains(&(self.builder.function(), name)) {
            self.call(Name { text: spell(name), range: node.byte_range() });
        }
    }
}
