//! Descriptions of functions and classes.
