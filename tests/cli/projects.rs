//! Programs of several files.
