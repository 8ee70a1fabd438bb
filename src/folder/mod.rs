//! Reads problem folders.
