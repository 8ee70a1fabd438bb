//! Shrinks an input that has no description.
