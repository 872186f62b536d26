//! What warnings look for in JavaScript and TypeScript.

use crate::scanner::conventions::Conventions;

pub static CONVENTIONS: Conventions = Conventions {
    silencing_comments: &[
        "@ts-ignore",
        "@ts-expect-error",
        "@ts-nocheck",
        "eslint-disable",
        "oxlint-disable",
        "biome-ignore",
        "deno-lint-ignore",
        "tslint:disable",
        "svelte-ignore",
        "@vue-ignore",
        "@vue-expect-error",
        "$FlowFixMe",
        "$FlowIgnore",
        "jshint ignore",
        "istanbul ignore",
        "c8 ignore",
        "v8 ignore",
        "node:coverage ignore",
        "node:coverage disable",
    ],
    empty_handlers: &[
        "catch{}",
        "catch($){}",
        "catch($:$){}",
        "catch(()=>{})",
        "catch($=>{})",
        "catch(($)=>{})",
        "catch(($:$)=>{})",
        "catch(function(){})",
        "catch(function($){})",
    ],
    expression_body: "=>",
    idle: &["void$"],
    raising: "throw reject Error",
    printing: "console",
    constants: "null undefined true false Promise resolve",
    constructors: "constructor",
    informally_abstract: "class",
    trusts_grammar: true,
    unread_syntax: &[
        "accessor",
        "importsource",
        "importdefer",
        "assert{",
        "with{",
        "(using",
        "(awaitusing",
        "<<$>",
        "<<$extends",
        "in?:",
        "in:",
    ],
    modules: Some(&super::modules::MODULES),
    ..Conventions::NONE
};

/// TypeScript's grammar reads most of Flow, and not all.
pub static FLOW_CONVENTIONS: Conventions = Conventions { trusts_grammar: false, ..CONVENTIONS };
