//! Finds cheap lists of steps that read every sample, by adding a step at a time.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::propose::proposals;
use super::text::Line;
use super::walk::{Cell, Rounds, Step, Walk, end_of};

const MAX_STEPS: usize = 24;
const MAX_FOUND: usize = 80;
/// How many beginnings are followed up among those that reach one place.
const MAX_RIVALS: usize = 16;
/// The steps that all walks may take together, and how many more each line allows.
const EFFORT: usize = 1_000_000;
const EFFORT_PER_LINE: usize = 50;
/// What it takes to propose a step or to start a walk, in steps.
const OVERHEAD: usize = 12;
/// About what it costs to read a whole sample.
const WHOLE_SAMPLE: usize = 60;
const LAST_RESORT: u32 = 300;

pub struct Structure {
    pub steps: Vec<Step>,
    pub cost: u32,
}

/// How far each sample is read, inside how many repeats, and which is the outermost.
type Place = (Vec<usize>, usize, Option<Rounds>);

struct Search<'a> {
    samples: &'a [Vec<Line<'a>>],
    /// Steps to try, each after its beginning, by the likely cost in the end and then by arrival.
    queue: BTreeMap<(u32, usize), (Rc<Structure>, Step, u32)>,
    rivals: HashMap<Place, usize>,
    effort: usize,
    found: Vec<Structure>,
}

/// Cheapest first. The last one reads any text.
pub fn structures<'a>(samples: &'a [Vec<Line<'a>>]) -> Vec<Structure> {
    let allowed = EFFORT + EFFORT_PER_LINE * samples.iter().map(Vec::len).sum::<usize>();
    let (queue, rivals, found) = Default::default();
    let mut search = Search { samples, queue, rivals, effort: 0, found };
    search.visit(Structure { steps: Vec::new(), cost: 0 });
    while search.found.len() < MAX_FOUND
        && search.effort < allowed
        && let Some((_, (beginning, step, cost))) = search.queue.pop_first()
    {
        let steps = beginning.steps.iter().cloned().chain([step]).collect();
        search.visit(Structure { steps, cost: beginning.cost + cost });
    }
    search.found.sort_by_key(|structure| structure.cost);
    let steps = vec![Step::Repeat(Rounds::UntilEof), Step::Line(vec![Cell::Prose]), Step::End];
    search.found.push(Structure { steps, cost: LAST_RESORT });
    search.found
}

impl<'a> Search<'a> {
    fn visit(&mut self, structure: Structure) {
        let Some(walks) = self.walks(&structure.steps) else { return };
        let open = open_repeats(&structure.steps);
        if open.is_empty() && walks.iter().all(|walk| walk.rest().is_empty()) {
            return self.found.push(structure);
        }
        // A sample that gives an unfinished repeat no rounds has nothing to say about its body.
        let inside = walks.iter().filter(|walk| walk.open.len() == open.len());
        let Some(walk) = inside.max_by_key(|walk| walk.rest().len()) else { return };
        let reached = walks.iter().map(|walk| walk.at).collect();
        let rivals = self.rivals.entry((reached, open.len(), open.first().copied())).or_default();
        *rivals += 1;
        if *rivals <= MAX_RIVALS && structure.steps.len() < MAX_STEPS {
            self.extend(Rc::new(structure), walk);
        }
    }

    fn extend(&mut self, beginning: Rc<Structure>, walk: &Walk) {
        let unread = WHOLE_SAMPLE * walk.rest().len() / (walk.at + walk.rest().len()).max(1);
        // The later tests will read much of the rest at no cost.
        let ahead = if walk.is_in_tests(&beginning.steps) { unread / 2 } else { unread } as u32;
        for (step, cost) in proposals(&beginning.steps, walk) {
            self.effort += OVERHEAD;
            let key = (beginning.cost + cost + ahead, self.effort);
            self.queue.insert(key, (beginning.clone(), step, cost));
        }
    }

    fn walks(&mut self, steps: &[Step]) -> Option<Vec<Walk<'a>>> {
        let walks = self.samples.iter().map(|lines| {
            let mut walk = Walk::new(lines);
            let fits = walk.run(steps, None);
            self.effort += OVERHEAD + walk.effort;
            fits.is_some_and(|()| walk.has_room(steps)).then_some(walk)
        });
        walks.collect()
    }
}

fn open_repeats(steps: &[Step]) -> Vec<Rounds> {
    let open = steps.iter().enumerate().filter_map(|(at, step)| match step {
        Step::Repeat(rounds) if end_of(steps, at).is_none() => Some(*rounds),
        _ => None,
    });
    open.collect()
}
