//! Writes descriptions from what people already have.

pub mod sketch;
pub mod validator;
