//! A Rust file without its layout, its redundant parentheses and the order of its items.

use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Pat, Stmt, Type, UseGroup};

pub fn spelling(mut file: syn::File) -> String {
    Plain.visit_file_mut(&mut file);
    // A trailing comma is layout, and so are the spaces between the marks in a macro.
    let text = file.to_token_stream().to_string().replace(' ', "");
    text.replace(",)", ")").replace(",]", "]").replace(",}", "}")
}

struct Plain;

fn sort<T: ToTokens>(items: &mut [T]) {
    items.sort_by_cached_key(|item| item.to_token_stream().to_string());
}

/// A macro's definition only holds below it, and a macro's call may define one.
fn sort_items(items: &mut Vec<Item>) {
    let is_macro = |item: &mut Item| matches!(item, Item::Macro(_));
    let macros: Vec<_> = items.extract_if(.., is_macro).collect();
    sort(items);
    items.extend(macros);
}

impl VisitMut for Plain {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("doc"));
    }

    fn visit_file_mut(&mut self, file: &mut syn::File) {
        visit_mut::visit_file_mut(self, file);
        sort_items(&mut file.items);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        visit_mut::visit_item_mut(self, item);
        match item {
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => sort_items(items),
            Item::Impl(block) => sort(&mut block.items),
            Item::Trait(block) => sort(&mut block.items),
            Item::ForeignMod(block) => sort(&mut block.items),
            _ => {}
        }
    }

    fn visit_use_group_mut(&mut self, group: &mut UseGroup) {
        visit_mut::visit_use_group_mut(self, group);
        let mut trees: Vec<_> = group.items.iter().cloned().collect();
        sort(&mut trees);
        group.items = trees.into_iter().collect();
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        let is_item = |statement: &mut Stmt| matches!(statement, Stmt::Item(_));
        let mut items: Vec<_> = block.stmts.extract_if(.., is_item).collect();
        sort(&mut items);
        block.stmts.splice(..0, items);
    }

    /// A macro is an expression with or without parentheses, and a jump ends with or without a `;`.
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) => {
                let call = syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() };
                *statement = Stmt::Expr(call.into(), *semi_token);
            }
            Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), end) => *end = None,
            _ => {}
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    /// Each expression gets exactly one pair of brackets, which shows how it nests.
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        while let Expr::Paren(outer) = expression {
            *expression = (*outer.expr).clone();
        }
        visit_mut::visit_expr_mut(self, expression);
        *expression = Expr::Verbatim(quote!([#expression]));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        while let Pat::Paren(outer) = pattern {
            *pattern = (*outer.pat).clone();
        }
        visit_mut::visit_pat_mut(self, pattern);
        *pattern = Pat::Verbatim(quote!([#pattern]));
    }

    fn visit_type_mut(&mut self, written: &mut Type) {
        while let Type::Paren(outer) = written {
            *written = (*outer.elem).clone();
        }
        visit_mut::visit_type_mut(self, written);
        *written = Type::Verbatim(quote!([#written]));
    }
}
