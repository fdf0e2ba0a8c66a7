//! The module behind the package's main entry point.

mod bulk;
mod pair;
mod relation;
