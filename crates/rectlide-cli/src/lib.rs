//! The `rectlide` command.
