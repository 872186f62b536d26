//! `expect(total).not.toBe(0)` as a row of links.

use super::expr::{ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

pub struct Chain<'t, 'a> {
    /// What it starts with, if that is no name: the list in `[1, 2].forEach(check)`.
    pub root: Option<&'t ExprRef<'a>>,
    pub links: Vec<Link<'t, 'a>>,
}

#[derive(Clone, Copy)]
pub struct Link<'t, 'a> {
    /// A name or a member. In `it.each(rows)("title")`, two links have the same one.
    pub name: &'t ExprRef<'a>,
    pub arguments: Option<&'t [ExprRef<'a>]>,
}

impl<'t, 'a> Chain<'t, 'a> {
    pub fn of(mut node: &'t ExprRef<'a>) -> Self {
        // The links after `named` are calls that wait for the name of their callee.
        let (mut links, mut named) = (Vec::new(), 0);
        let root = loop {
            match node.form {
                ExprKind::Call => {
                    links.push(Link { name: node, arguments: Some(&node.parts[1..]) })
                }
                ExprKind::Name | ExprKind::Member => {
                    if links.len() == named {
                        links.push(Link { name: node, arguments: None });
                    }
                    links[named..].iter_mut().for_each(|link| link.name = node);
                    named = links.len();
                }
                _ => break Some(node),
            }
            match node.parts.first() {
                Some(inner) => node = inner,
                None => break None,
            }
        };
        links.truncate(named);
        links.reverse();
        Self { root, links }
    }

    pub fn means(&self, meaning: Meaning) -> bool {
        self.links.iter().any(|link| link.name.means(meaning))
    }

    pub fn arguments(&self) -> impl DoubleEndedIterator<Item = &'t ExprRef<'a>> {
        self.links.iter().flat_map(|link| link.given())
    }

    /// Whether the link at `index` is called on nothing, or on the runner: `t.Skip`, `self.fail`.
    pub fn is_on_runner(&self, index: usize) -> bool {
        match index.checked_sub(1) {
            Some(previous) => {
                self.links[previous].name.meanings.has_any(&[Meaning::Handle, Meaning::This])
            }
            None => self.root.is_none(),
        }
    }
}

impl<'t, 'a> Link<'t, 'a> {
    pub fn given(&self) -> &'t [ExprRef<'a>] {
        self.arguments.unwrap_or_default()
    }

    /// What it is a member of.
    pub fn receiver(&self) -> Option<&'t ExprRef<'a>> {
        self.name.parts.first()
    }
}
