//! Draws cases.
