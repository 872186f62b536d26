//! What the tokens so far tell about the next one: which brackets it is in, and whether it starts
//! a statement.

use super::literals;
use crate::scanner::layout::lexer::Kind;
use crate::scanner::layout::source::Source;

/// What a pair of brackets holds. The file counts as a block.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Holds {
    #[default]
    Block,
    /// What `if` or `while` asks.
    Condition,
    /// What `for` goes through.
    Loop,
    /// The one parameter of `catch` or `set`.
    Parameter,
    /// The code in `${}`.
    Template,
    List,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NestedDeclaration {
    Enum,
    OtherType,
    PropertyWithoutValue,
    Other,
}

#[derive(Clone, Copy, Default)]
pub struct OpenBracket {
    pub holds: Holds,
    /// The last declaration that began right in it.
    pub declared: Option<NestedDeclaration>,
    /// Whether a `do` in it still lacks its `while`.
    is_in_do: bool,
}

#[derive(Default)]
pub struct OpenBrackets {
    pub inner: OpenBracket,
    outer: Vec<OpenBracket>,
    /// The one that closed last.
    pub closed: OpenBracket,
}

impl OpenBrackets {
    /// Takes note of the token at `index`.
    pub fn pass(&mut self, source: &Source, index: usize) {
        let before = || source.token_before(index);
        let declared = match source.token(index) {
            b"(" | b"[" | b"{" => return self.open(source, index),
            b")" | b"]" | b"}" => {
                let outer = self.outer.pop().unwrap_or_default();
                self.closed = std::mem::replace(&mut self.inner, outer);
                return;
            }
            b"do" => {
                self.inner.is_in_do = true;
                return;
            }
            b"class" if before() == b"enum" => NestedDeclaration::Enum,
            b"class" | b"interface" | b"object" => NestedDeclaration::OtherType,
            b"val" | b"var" => NestedDeclaration::PropertyWithoutValue,
            b"=" | b"by"
                if self.inner.declared == Some(NestedDeclaration::PropertyWithoutValue) =>
            {
                NestedDeclaration::Other
            }
            b"fun" | b"typealias" | b"init" | b"constructor" => NestedDeclaration::Other,
            _ => return,
        };
        self.inner.declared = Some(declared);
    }

    fn open(&mut self, source: &Source, index: usize) {
        let holds = match [source.token_before(index), source.token(index)] {
            [_, b"{"] if index > 0 && literals::opens_code(source, index - 1) => Holds::Template,
            [_, b"{"] => Holds::Block,
            // No body follows the `while` of a `do`.
            [b"while", _] if std::mem::take(&mut self.inner.is_in_do) => Holds::List,
            [b"if" | b"while", _] => Holds::Condition,
            [b"for", _] => Holds::Loop,
            [b"catch" | b"set", _] => Holds::Parameter,
            _ => Holds::List,
        };
        let inner = OpenBracket { holds, ..OpenBracket::default() };
        self.outer.push(std::mem::replace(&mut self.inner, inner));
    }

    pub fn is_in_enum(&self) -> bool {
        self.outer.last().is_some_and(|outer| outer.declared == Some(NestedDeclaration::Enum))
    }

    /// Whether the line break before this token, which could also be an operator, ends a statement.
    pub fn starts_statement(&self, source: &Source, index: usize) -> bool {
        self.inner.holds == Holds::Block
            && source.tokens[index].line_break().is_some()
            && self.follows_operand(source, index)
    }

    /// Words in a row take turns as operand and infix function, as in `a and b`.
    fn follows_operand(&self, source: &Source, next: usize) -> bool {
        let is_decisive = |&index: &usize| self.ends_operand(source, index).is_some();
        (0..next).rfind(is_decisive).is_some_and(|index| {
            let words_since = next - index - 1;
            let is_bare_return = words_since == 0 && is_return(source, index);
            is_bare_return
                || self.ends_operand(source, index) == Some(words_since.is_multiple_of(2))
        })
    }

    /// A plain word within a line does not tell.
    fn ends_operand(&self, source: &Source, index: usize) -> Option<bool> {
        let (token, before) = (source.tokens[index], source.token_before(index));
        Some(match (token.kind, source.token(index)) {
            // The name that follows takes parentheses as an infix function does.
            (_, b"class" | b"fun") => true,
            (
                _,
                b"if" | b"else" | b"when" | b"while" | b"for" | b"do" | b"catch" | b"throw" | b"in"
                | b"is" | b"as" | b"by" | b"val" | b"var" | b"constructor",
            ) => false,
            _ if is_return(source, index) => false,
            (Kind::Word, _) => token.line_break().map(|_| true)?,
            (Kind::Close, _) => !matches!(self.closed.holds, Holds::Condition | Holds::Loop),
            (_, b"?") => before != b"as",
            (_, b">") => before != b"-" && source.touches_previous(index),
            (_, mark @ (b"!" | b"+" | b"-")) => before == mark,
            (kind, _) => kind == Kind::Text,
        })
    }
}

/// `return`, or the label of `return@label`.
fn is_return(source: &Source, index: usize) -> bool {
    source.token(index) == b"return" || (index >= 2 && source.reads(index - 2, &["return", "@"]))
}
