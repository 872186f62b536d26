//! End-to-end tests. They share one binary, because linking is most of their build time.

mod states;
mod support;
