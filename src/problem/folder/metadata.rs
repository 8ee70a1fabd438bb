//! testcase.ac's `metadata.yaml`.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;

/// The keys that matter to a judge. A limit of zero stands for none.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    time_limit_ms: u32,
    memory_limit_mb: u32,
    codes: Option<HashMap<String, String>>,
    pub output_only: bool,
    pub is_special_judge: bool,
}

impl Metadata {
    pub fn time_limit(&self) -> Option<Duration> {
        (self.time_limit_ms > 0).then(|| Duration::from_millis(self.time_limit_ms.into()))
    }

    pub fn memory_limit(&self) -> Option<u64> {
        (self.memory_limit_mb > 0).then(|| u64::from(self.memory_limit_mb) << 20)
    }

    /// The language that the file of this name is pinned to.
    pub fn tag(&self, name: &str) -> Option<String> {
        self.codes.as_ref()?.get(name).cloned()
    }
}
