//! Writes descriptions from what people already have.

pub mod layout;
pub mod sketch;
pub mod statement;
pub mod validator;
