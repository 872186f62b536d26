//! `expect(total).not.toBe(0)` as a row of links.

use super::term::{Form, Node};
use crate::scanner::testing::table::Meaning;

pub struct Chain<'t, 'a> {
    /// What it starts with, if that is no name: the list in `[1, 2].forEach(check)`.
    pub root: Option<&'t Node<'a>>,
    pub links: Vec<Link<'t, 'a>>,
}

#[derive(Clone, Copy)]
pub struct Link<'t, 'a> {
    /// A name or a member. In `it.each(rows)("title")`, two links have the same one.
    pub name: &'t Node<'a>,
    pub arguments: Option<&'t [Node<'a>]>,
}

impl<'t, 'a> Chain<'t, 'a> {
    pub fn of(mut node: &'t Node<'a>) -> Self {
        let (mut links, mut calls) = (Vec::new(), Vec::new());
        let root = loop {
            match node.form {
                Form::Call => calls.push(&node.parts[1..]),
                Form::Name | Form::Member => {
                    if calls.is_empty() {
                        links.push(Link { name: node, arguments: None });
                    }
                    links
                        .extend(calls.drain(..).map(|it| Link { name: node, arguments: Some(it) }));
                }
                _ => break Some(node),
            }
            match node.parts.first() {
                Some(inner) => node = inner,
                None => break None,
            }
        };
        links.reverse();
        Self { root, links }
    }

    pub fn means(&self, meaning: Meaning) -> bool {
        self.links.iter().any(|link| link.name.means(meaning))
    }

    pub fn arguments(&self) -> impl DoubleEndedIterator<Item = &'t Node<'a>> {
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
    pub fn given(&self) -> &'t [Node<'a>] {
        self.arguments.unwrap_or_default()
    }

    /// What it is a member of.
    pub fn receiver(&self) -> Option<&'t Node<'a>> {
        self.name.parts.first()
    }
}
