//! Contest packages.
