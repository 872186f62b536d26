//! Whether a file offers a name, and whether it uses one that it does not bind. Both parse parts of it.

use super::{LinkedFile, code_of};
use crate::scanner::conventions::{Blocks, lists};
use crate::scanner::layout::lexer::{Kind, words};
use crate::scanner::outline::{MentionForm, Outline, Symbol, SymbolKind};
use crate::scanner::shortcut::scan_around;
use crate::scanner::walk::Names;
use crate::text::{without_mark, words_of};

/// In tokens.
const LONGEST_LINE: usize = 64;

impl LinkedFile<'_> {
    /// Of the parts that hold `name`.
    fn outline(&self, name: &str) -> Option<Outline> {
        let (language, code) = code_of(self.language, self.bytes);
        let language = language.dialect_of(&code);
        let names = Names::from([name.to_owned()]);
        scan_around(language, &language.read(&code).ok()?, &names).ok()
    }

    fn spells(&self, name: &str) -> bool {
        let (reader, name) = (self.reader(), without_mark(name));
        let mut tokens = memchr::memmem::find_iter(&self.source.text, name).map(|at| {
            let index = self.source.token_index(at);
            (index, self.source.tokens[index.min(self.source.tokens.len() - 1)].kind)
        });
        tokens.any(|(index, kind)| {
            reader.text(index) == name
                || reader.string(index) == Some(name)
                || kind == Kind::Directive
        })
    }

    /// Whether other files may get `name` from this one, or from its type `owner`.
    pub fn may_offer(&self, name: &str, owner: Option<&str>) -> bool {
        let reader = self.reader();
        if let Some(owner) = owner {
            return self.spells(name) || !self.is_plain_type(owner);
        }
        (self.modules.is_open)(&reader, name)
            || self.spells(name)
                && !(self.modules.hides)(&reader, name)
                && self.outline(name).is_none_or(|it| {
                    defines(&it, name)
                        || !self.modules.offers_only_definitions && may_bind(&it, name)
                })
    }

    /// The first line that uses `name` without a qualifier, if nothing in the file can bind it.
    pub fn unbound_use(&self, name: &str) -> Option<u32> {
        let reader = self.reader();
        if (self.modules.is_only_called)(name) {
            if reader.each(without_mark(name)).any(|index| reader.before(index) == ".") {
                return None;
            }
            let outline =
                (!(self.modules.is_open)(&reader, name)).then(|| self.outline(name))??;
            let calls = outline.symbols.iter().flat_map(|symbol| &symbol.calls);
            let calls = calls.chain(&outline.top_level_calls).filter(|call| call.name == name);
            return calls.map(|call| call.line).min();
        }
        let uses: Vec<_> = reader.each(name).filter(|&index| !reader.is_qualified(index)).collect();
        let &first = uses.first()?;
        if lists(self.modules.built_in, name.as_bytes())
            || !self.bind_nothing(name, &uses)
            || (self.modules.imports_unseen)(&reader)
            || (self.modules.is_open)(&reader, name)
        {
            return None;
        }
        let outline = self.outline(name)?;
        let is_defined = outline.symbols.iter().any(|symbol| symbol.name == name);
        let is_declared = outline
            .mentions
            .iter()
            .any(|mention| matches!(mention.form, MentionForm::Member | MentionForm::Assigned));
        let is_bound =
            is_defined || is_declared || is_imported(&outline, name) || is_hidden(&outline, name);
        (!is_bound).then(|| reader.line(first))
    }

    /// Whether none of the tokens `uses` can be a parameter, a key or an import within a function.
    fn bind_nothing(&self, name: &str, uses: &[usize]) -> bool {
        let reader = self.reader();
        let is_key = |index: usize| {
            let mark = reader.text(index + 1);
            matches!(mark, ":" | "=") && ![mark, ">"].contains(&reader.text(index + 2))
        };
        let may_be_imported = |index: usize| {
            let first = (0..=index).rev().take(LONGEST_LINE).find(|&it| reader.starts_line(it));
            let is_listed = first == Some(index) && reader.text(index + 1) == ",";
            is_listed
                || first.is_none_or(|it| lists(self.modules.local_imports, self.source.token(it)))
        };
        // `<Options extends Base>` and `<Key, Options = Base>` declare it for one function or type.
        let is_type_parameter = |index: usize| {
            matches!(reader.before(index), "<" | ",")
                && matches!(reader.text(index + 1), "extends" | "=")
        };
        let may_bind = |&it: &usize| is_key(it) || may_be_imported(it) || is_type_parameter(it);
        // A parameter may have the name of a function, but hardly that of a type or a constant.
        let builds_value = |&index: &usize| {
            reader.text(index + 1) == "{" && self.source.touches_previous(index + 1)
        };
        match name.trim_start_matches('_').starts_with(char::is_uppercase)
            || uses.iter().any(builds_value)
        {
            true => name.len() > 2 && !uses.iter().any(may_bind),
            false => uses.iter().all(|&index| reader.text(index + 1) == "("),
        }
    }

    /// The first line on which a method of `owner` calls its method `name`, if it cannot have one.
    pub fn unbound_method(&self, name: &str, owner: &str) -> Option<u32> {
        let reader = self.reader();
        let on_itself = |&index: &usize| {
            let receiver = (index.saturating_sub(3)..index).rfind(|&it| reader.word(it).is_some());
            let is_own = match reader.is_qualified(index) {
                true => receiver
                    .is_some_and(|it| lists(self.modules.own_instance, self.source.token(it))),
                false => self.modules.has_implicit_instance,
            };
            is_own && reader.text(index + 1) == "("
        };
        let uses: Vec<_> = reader.each(name).collect();
        if uses.is_empty() || !uses.iter().all(on_itself) || !self.is_plain_type(owner) {
            return None;
        }
        let is_bare = uses.iter().any(|&index| !reader.is_qualified(index));
        if is_bare && (self.modules.imports_unseen)(&reader)
            || lists(self.modules.built_in, name.as_bytes())
        {
            return None;
        }
        let outline = self.outline(name)?;
        if outline.symbols.iter().any(|symbol| symbol.name == name) || is_hidden(&outline, name) {
            return None;
        }
        let methods = outline.symbols.iter().filter(|it| it.parent_class.as_deref() == Some(owner));
        methods
            .flat_map(|method| &method.calls)
            .find(|call| call.name == name)
            .map(|call| call.line)
    }

    /// Whether the file defines this type with no base and no annotation, so that all of its
    /// members are written in it.
    fn is_plain_type(&self, name: &str) -> bool {
        let reader = self.reader();
        let ends_by_word = matches!(self.language.conventions.blocks, Blocks::EndedBy(_));
        let opens_body = |index: usize| match reader.text(index + 1) {
            "{" => true,
            ":" => reader.starts_line(index + 2),
            _ => ends_by_word && reader.starts_line(index + 1),
        };
        let outline = reader.each(name).any(opens_body).then(|| self.outline(name)).flatten();
        let Some(symbol) = outline
            .iter()
            .flat_map(|it| &it.symbols)
            .find(|it| it.name == name && it.kind.is_type())
        else {
            return false;
        };
        let has_annotation = *symbol.lines.start() < symbol.line;
        let token = reader.each(name).find(|&index| reader.line(index) == symbol.line);
        let is_dynamic = self.modules.dynamic_members.split(' ').any(|word| {
            !word.is_empty()
                && reader.each(word).any(|index| symbol.lines.contains(&reader.line(index)))
        });
        let is_mixin =
            words_of(name).iter().any(|it| matches!(&**it, "mixin" | "base" | "abstract"));
        symbol.kind != SymbolKind::Interface
            && !has_annotation
            && !is_dynamic
            && !is_mixin
            && token.is_some_and(opens_body)
    }
}

fn defines(outline: &Outline, name: &str) -> bool {
    let is_it = |symbol: &Symbol| symbol.name == name && symbol.parent_class.is_none();
    outline.symbols.iter().any(is_it) || is_hidden(outline, name)
}

/// Whether an import or a statement may bind a name at the file's top level.
fn may_bind(outline: &Outline, name: &str) -> bool {
    is_imported(outline, name)
        || outline.mentions.iter().any(|mention| match mention.form {
            MentionForm::InString => false,
            MentionForm::Assigned | MentionForm::Member => true,
            _ => mention.symbol.is_none(),
        })
}

fn is_imported(outline: &Outline, name: &str) -> bool {
    outline.imports.iter().any(|import| {
        let spelled = if import.name.is_empty() { &import.source } else { &import.name };
        words(spelled.as_bytes()).any(|word| word == name.as_bytes())
    })
}

/// By a region that the grammar could not read.
fn is_hidden(outline: &Outline, name: &str) -> bool {
    outline.damage.iter().any(|region| region.words.contains(name))
}
