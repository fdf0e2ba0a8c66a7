//! Readers and writers for rectlide.
