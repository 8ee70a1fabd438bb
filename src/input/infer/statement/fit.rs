//! Keeps the facts that the language can state and the samples agree with.

use std::collections::BTreeSet;

use super::meaning::Finding;
use super::text::Sentence;
use crate::input::infer::sketch::Sketch;

const MAX_FACTS: usize = 150;

/// `unused` are the sentences that say more than the findings. Each becomes a doubt, as does each
/// whose finding had to go.
pub fn to_samples(
    write: impl Fn(&[&Finding]) -> Sketch,
    findings: &[Finding],
    mut unused: BTreeSet<usize>,
    sentences: &[Sentence],
    samples: &[&str],
) -> Option<Sketch> {
    // A sketch that does not parse reads fewer samples than any that does.
    let samples_read = |findings: &[&Finding]| {
        let description = write(findings).description().ok()?;
        Some(samples.iter().filter(|sample| description.read(sample.as_bytes()).is_ok()).count())
    };

    let mut kept: Vec<_> = findings.iter().take(MAX_FACTS).collect();
    unused.extend(findings.iter().skip(MAX_FACTS).map(|finding| finding.sentence));
    let mut contradicted = BTreeSet::new();
    if samples_read(&kept) != Some(samples.len()) {
        let candidates = std::mem::take(&mut kept);
        let mut best = samples_read(&kept);
        for finding in candidates {
            kept.push(finding);
            match samples_read(&kept) {
                read if read >= best => best = read,
                read => {
                    kept.pop();
                    if read.is_some() { &mut contradicted } else { &mut unused }
                        .insert(finding.sentence);
                }
            }
        }
    }

    let mut sketch = write(&kept);
    sketch.description().ok()?;
    let quote = |index: &usize| sentences[*index].quote();
    sketch.doubts.extend(
        contradicted
            .iter()
            .map(|index| format!("left out, as a sample seems to break it: {}", quote(index))),
    );
    sketch.doubts.extend(
        unused.difference(&contradicted).map(|index| format!("not fully used: {}", quote(index))),
    );
    Some(sketch)
}
