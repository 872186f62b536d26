//! A report in, one of its formats out.
