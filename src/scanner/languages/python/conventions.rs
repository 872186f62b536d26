//! What warnings look for in Python.

use crate::scanner::conventions::{Blocks, Conventions};

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &[
        "type: ignore",
        "noqa",
        "ruff: noqa",
        "flake8: noqa",
        "ruff: disable",
        "pylint: disable",
        "pylint: skip-file",
        "pyright: ignore",
        "pyright: report",
        "mypy: ignore-errors",
        "mypy: disable-error-code",
        "ty: ignore",
        "pyrefly: ignore",
        "pyre-ignore",
        "pyre-fixme",
        "pytype: disable",
        "nosec",
        "pragma: no cover",
        "pragma: no branch",
        "noinspection",
    ],
    silencing_code: &["@no_type_check", "@typing.no_type_check"],
    blocks: Blocks::Indented,
    handler: "except",
    broad_errors: "Exception BaseException",
    empty_handlers: &["suppress(Exception)", "suppress(BaseException)"],
    idle: &["pass", "..."],
    has_docstrings: true,
    raising: "raise assert print",
    constants: "None True False list dict set tuple",
    abstract_marks: "abstractmethod abstractproperty overload singledispatch singledispatchmethod",
    informally_abstract: "class",
    constructors: "__init__",
    trusts_grammar: true,
    unread_syntax: &["[$=$]", "[$=$,", ",$=$]", "lazyimport", "lazyfrom"],
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};
