//! Prints the definitions of each Rust file named, according to `syn`: one line of JSON a file.
//! After `--program`, it prints each whole program.

mod program;

use quote::{ToTokens, quote};
use serde_json::{Value, json};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, ImplItem, Item, Stmt, TraitItem, Type};

fn main() -> std::io::Result<()> {
    let mut paths = std::env::args().skip(1).peekable();
    let wants_program = paths.next_if_eq("--program").is_some();
    for path in paths {
        let file = syn::parse_file(&std::fs::read_to_string(path)?).ok();
        let answer = file.map(|mut file| match wants_program {
            true => json!(program::spelling(file)),
            false => json!(definitions(&mut file.items)),
        });
        println!("{}", json!(answer));
    }
    Ok(())
}

fn definitions(items: &mut [Item]) -> Vec<Value> {
    let of_type = |kind: &str, name: &Ident| definition(kind, "", name, "", &[]);
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Fn(item) => {
                found.push(function("", &item.sig.ident.clone(), item, Body::visit_item_fn_mut))
            }
            Item::Struct(item) => found.push(of_type("CLASS", &item.ident)),
            Item::Enum(item) => found.push(of_type("ENUM", &item.ident)),
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
                found.extend(definitions(items))
            }
            Item::Trait(item) => {
                found.push(of_type("INTERFACE", &item.ident));
                for member in &mut item.items {
                    let TraitItem::Fn(method) = member else {
                        continue;
                    };
                    let name = method.sig.ident.clone();
                    found.push(function(
                        &item.ident.to_string(),
                        &name,
                        method,
                        Body::visit_trait_item_fn_mut,
                    ));
                }
            }
            Item::Impl(item) => {
                let Some(parent) = type_name(&item.self_ty) else {
                    continue;
                };
                for member in &mut item.items {
                    let ImplItem::Fn(method) = member else {
                        continue;
                    };
                    found.push(function(
                        &parent,
                        &method.sig.ident.clone(),
                        method,
                        Body::visit_impl_item_fn_mut,
                    ));
                }
            }
            _ => {}
        }
    }
    found
}

fn type_name(written: &Type) -> Option<String> {
    match written {
        Type::Path(path) => Some(path.path.segments.last()?.ident.to_string()),
        Type::Reference(reference) => type_name(&reference.elem),
        _ => None,
    }
}

fn function<T: ToTokens>(
    parent: &str,
    name: &Ident,
    node: &mut T,
    visit: fn(&mut Body, &mut T),
) -> Value {
    let mut body = Body::default();
    visit(&mut body, node);
    // rustfmt adds and drops these.
    let code = node.to_token_stream().to_string().replace([',', '{', '}', ' '], "");
    definition("FUNCTION", parent, name, &code, &body.calls)
}

fn definition(kind: &str, parent: &str, name: &Ident, code: &str, calls: &[String]) -> Value {
    json!({"kind": kind, "parent": parent, "name": name.to_string(), "code": code, "calls": calls})
}

/// Collects calls, and drops doc comments.
#[derive(Default)]
struct Body {
    calls: Vec<String>,
}

impl Body {
    fn call(&mut self, path: &syn::Path) {
        self.calls.extend(path.segments.last().map(|last| last.ident.to_string()));
    }
}

impl VisitMut for Body {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("doc"));
    }

    /// rustfmt sorts imports, and ends a `return` with a semicolon.
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let is_import = |statement: &mut Stmt| matches!(statement, Stmt::Item(Item::Use(_)));
        let imports: Vec<_> = block.stmts.extract_if(.., is_import).collect();
        let mut letters: Vec<_> = quote!(#(#imports)*).to_string().chars().collect();
        letters.sort_unstable();
        let letters = String::from_iter(letters);
        if let Some(Stmt::Expr(Expr::Return(_), semicolon)) = block.stmts.last_mut() {
            *semicolon = None;
        }
        block.stmts.extend((!imports.is_empty()).then(|| syn::parse_quote!(#letters;)));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_macro_mut(&mut self, invocation: &mut syn::Macro) {
        if invocation.path.is_ident("macro_rules") {
            return;
        }
        self.call(&invocation.path);
        if let Ok(mut arguments) = invocation
            .parse_body_with(syn::punctuated::Punctuated::<Expr, syn::Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        }
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::MethodCall(call) => self.calls.push(call.method.to_string()),
            Expr::Call(call) => {
                if let Expr::Path(callee) = &*call.func {
                    self.call(&callee.path);
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}
