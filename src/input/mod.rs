//! Descriptions and cases: parsing, reading, generating, editing and shrinking. No I/O.

pub mod case;
pub mod description;
pub mod edit;
pub mod generate;
#[cfg(feature = "cli")]
pub mod infer;
pub mod shrink;
