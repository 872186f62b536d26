//! What a `def`, a `class` or an assignment evaluates when the interpreter reaches it.

use tree_sitter::Node;

use super::last_name;
use crate::scanner::language::Role;
use crate::scanner::languages::evaluation::{Evaluates, header, initialiser};
use crate::scanner::order::{Effect, Order};
use crate::scanner::outline::SymbolKind;
use crate::scanner::site::{NodeContext, parts};

/// Decorators and calls that only wrap or describe what they are given. Any other may register it.
const PASSIVE: &str = "abstractmethod asynccontextmanager auto cache cached_property classmethod \
    contextmanager dataclass deleter deprecated field final fixture getter lru_cache overload \
    override patch property runtime_checkable setter staticmethod total_ordering unique wraps";

pub fn order<'t>(site: &NodeContext<'_, 't>, role: &Role) -> Order {
    match role {
        Role::Define(it) if it.kind == SymbolKind::Variable => {
            Order::from(assigned_value(site)).overriding()
        }
        // A `type` statement is evaluated on first use.
        Role::Define(it) if it.kind == SymbolKind::TypeAlias => {
            Order::from(Effect::Binds).overriding()
        }
        Role::Define(_) => {
            let decorated = Some(site.parent()).filter(|it| it.kind() == "decorated_definition");
            header(site, decorated.unwrap_or(site.node), |node| evaluates(site, node)).overriding()
        }
        // `__all__ = [...]` and `__all__.append(...)`
        _ if site.node.kind() == "assignment" => assigned_value(site).into(),
        _ if !site.node.kind().ends_with("_statement") => Effect::Runs.into(),
        _ => Order::from(Effect::Imports).overriding(),
    }
}

pub fn assigned_value(site: &NodeContext) -> Effect {
    initialiser(site, site.field("right"), |node| evaluates(site, node))
}

fn evaluates(site: &NodeContext, node: Node) -> Evaluates {
    match node.kind() {
        "identifier" => Evaluates::Name,
        "decorator" | "call" if !is_passive(site, node) => Evaluates::Code,
        "function_definition" | "lambda" => Evaluates::Fields(&["parameters", "return_type"]),
        "class_definition" => Evaluates::Fields(&["superclasses", "body"]),
        // A bare name among them is no use of it.
        "parameters" | "lambda_parameters" => {
            Evaluates::PartsBut(&["identifier", "list_splat_pattern", "dictionary_splat_pattern"])
        }
        "typed_parameter" | "default_parameter" | "typed_default_parameter" => {
            Evaluates::Fields(&["type", "value"])
        }
        "assignment" => Evaluates::Fields(&["type", "right"]),
        "attribute" => Evaluates::Fields(&["object"]),
        "keyword_argument" => Evaluates::Fields(&["value"]),
        _ => Evaluates::Parts,
    }
}

fn is_passive(site: &NodeContext, node: Node) -> bool {
    let Some(first) = parts(node).next() else {
        return false;
    };
    let callee = first.child_by_field_name("function").unwrap_or(first);
    let is_listed = |name| PASSIVE.split(' ').any(|it| it.as_bytes() == site.bytes(name));
    site.bytes(callee).starts_with(b"pytest.mark.") || last_name(callee).is_some_and(is_listed)
}
