//! Finds the cheapest lists of steps that read every sample, by adding a step at a time.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::propose::Gap;
use super::text::Line;
use super::walk::{Cell, Rounds, Step, Walk, end_of};

const MAX_STEPS: usize = 24;
const MAX_FOUND: usize = 80;
/// How many beginnings are followed up among those that reach one place.
const MAX_RIVALS: usize = 8;
/// The steps that all walks may take together, and how many more each line allows.
const EFFORT: usize = 600_000;
const EFFORT_PER_LINE: usize = 100;
/// What it takes to start a walk, in steps.
const EFFORT_PER_WALK: usize = 12;

/// How far each sample is read, and inside which repeats.
type Place = (Vec<usize>, Vec<Rounds>);

struct Search<'a> {
    samples: &'a [Vec<Line<'a>>],
    effort: usize,
}

pub fn structures<'a>(samples: &'a [Vec<Line<'a>>]) -> Vec<(Vec<Step>, u32)> {
    let allowed = EFFORT + EFFORT_PER_LINE * samples.iter().map(Vec::len).sum::<usize>();
    let mut search = Search { samples, effort: 0 };
    let mut found = Vec::new();
    let mut rivals: HashMap<Place, usize> = HashMap::default();
    // The second part of a key keeps equal costs apart, in the order of their arrival.
    let mut queue = BTreeMap::from([((0, 0), Vec::new())]);
    while let Some(((cost, _), steps)) = queue.pop_first() {
        if found.len() == MAX_FOUND || search.effort > allowed {
            break;
        }
        let Some(walks) = search.walks(&steps) else { continue };
        let open = open_repeats(&steps);
        if open.is_empty() && walks.iter().all(|walk| walk.rest().is_empty()) {
            found.push((steps, cost));
            continue;
        }
        // A sample that gives an unfinished repeat no rounds has nothing to say about its body.
        let inside = walks.iter().filter(|walk| walk.open.len() == open.len());
        let Some(walk) = inside.max_by_key(|walk| walk.rest().len()) else { continue };
        let rivals = rivals.entry((walks.iter().map(|walk| walk.at).collect(), open)).or_default();
        *rivals += 1;
        if *rivals > MAX_RIVALS || steps.len() == MAX_STEPS {
            continue;
        }
        for (step, extra) in (Gap { steps: &steps, walk }).proposals() {
            search.effort += EFFORT_PER_WALK;
            queue.insert((cost + extra, search.effort), [&steps[..], &[step]].concat());
        }
    }
    found.push((anything(), LAST_RESORT));
    found
}

const LAST_RESORT: u32 = 300;

fn anything() -> Vec<Step> {
    vec![Step::Repeat(Rounds::UntilEof), Step::Line(vec![Cell::Prose]), Step::End]
}

fn open_repeats(steps: &[Step]) -> Vec<Rounds> {
    let open = steps.iter().enumerate().filter_map(|(at, step)| match step {
        Step::Repeat(rounds) if end_of(steps, at).is_none() => Some(*rounds),
        _ => None,
    });
    open.collect()
}

impl<'a> Search<'a> {
    fn walks(&mut self, steps: &[Step]) -> Option<Vec<Walk<'a>>> {
        let walks = self.samples.iter().map(|lines| {
            let mut walk = Walk::new(lines);
            let fits = walk.run(steps, None);
            self.effort += EFFORT_PER_WALK + walk.effort;
            fits.map(|()| walk)
        });
        walks.collect()
    }
}
