//! The built-in problems.
