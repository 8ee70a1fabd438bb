//! Solutions that are functions or classes.
