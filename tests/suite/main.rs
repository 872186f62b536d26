//! End-to-end tests. They share one binary, because linking is most of their build time.

mod formats;
mod states;
mod support;
