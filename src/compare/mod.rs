//! Compares two outputs.
