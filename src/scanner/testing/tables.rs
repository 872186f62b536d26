//! The table of each language.

#[path = "../languages/cpp/testing.rs"]
mod cpp;
#[path = "../languages/csharp/testing.rs"]
mod csharp;
#[path = "../languages/go/testing.rs"]
mod go;
#[path = "../languages/java/testing.rs"]
mod java;
#[path = "../languages/javascript/testing.rs"]
mod javascript;
#[path = "../languages/kotlin/testing.rs"]
mod kotlin;
#[path = "../languages/php/testing.rs"]
mod php;
#[path = "../languages/python/testing.rs"]
mod python;
#[path = "../languages/ruby/testing.rs"]
mod ruby;
#[path = "../languages/rust/testing.rs"]
mod rust;
#[path = "../languages/shell/testing.rs"]
mod shell;
#[path = "../languages/swift/testing.rs"]
mod swift;

use super::table::Testing;
use crate::scanner::Language;

static NONE: Testing = Testing::defaults();

impl Language {
    pub(super) fn testing(&self) -> &'static Testing {
        match self.name {
            "Python" => &python::TESTING,
            "JavaScript" | "TypeScript" | "TSX" => &javascript::TESTING,
            "Rust" => &rust::TESTING,
            "Go" => &go::TESTING,
            "Java" => &java::TESTING,
            "Kotlin" => &kotlin::TESTING,
            "PHP" => &php::TESTING,
            "C++" | "C" => &cpp::TESTING,
            "C#" => &csharp::TESTING,
            "Ruby" => &ruby::TESTING,
            "Swift" => &swift::TESTING,
            "Shell" => &shell::TESTING,
            _ => &NONE,
        }
    }
}
