//! No text makes the statement reader panic, and every draft that it writes is a description.
#![no_main]

use banrye::Description;

libfuzzer_sys::fuzz_target!(|statement: &str| {
    if let Some(draft) = banrye::draft_from_statement(statement) {
        Description::parse(&draft).unwrap();
    }
});
