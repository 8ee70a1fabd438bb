//! Builds programs and runs them as a judge would.
