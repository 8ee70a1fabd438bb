//! One line of the input: its values, its rows, and its alternatives.

use std::collections::{BTreeMap, BTreeSet};

use super::flow;
use super::formula::Known;
use super::gaps::Gap;
use super::outline::{Outliner, mentions};
use super::trace::{Read, ReadKind, Site, TextLine};
use crate::input::infer::sketch::{Part, Row, quoted};

const MOST_ALTERNATIVES: usize = 16;

impl Outliner<'_> {
    /// Adds the line's own values to `known`, unless it has alternatives.
    pub fn line(&mut self, occasions: &[&TextLine], known: &mut Known) -> Part {
        let reads: Vec<&[Read]> = occasions.iter().map(|line| &line.reads[..]).collect();
        let mut after = known.clone();
        let (row, gaps) = self.trying(|outliner| outliner.row(&reads, &mut after));
        let shortest = reads.iter().map(|reads| reads.len()).min().unwrap_or(0);
        // A row whose length is `t - 1` is more likely the tail of one kind of query.
        let has_kinds = flow::stages(&sites(&reads))
            .iter()
            .any(|stage| stage.spans.iter().all(|span| span.len() <= 1) && !stage.is_single());
        let names = self.names.clone();
        for place in (0..shortest.min(3)).filter(|_| has_kinds || !gaps.is_empty()) {
            let (rows, fewer) = self.trying(|outliner| outliner.alternatives(&reads, place, known));
            if let Some(rows) = rows.filter(|_| has_kinds || fewer.len() < gaps.len()) {
                self.gaps.extend(fewer);
                return Part::Choice(rows);
            }
            self.names.clone_from(&names);
        }
        self.gaps.extend(gaps);
        *known = after;
        Part::Line(row)
    }

    /// A row for each value at one place, if that value tells which reads follow.
    fn alternatives(
        &mut self,
        occasions: &[&[Read]],
        place: usize,
        known: &Known,
    ) -> Option<Vec<Row>> {
        let mut groups: BTreeMap<(Option<i128>, &str), Vec<usize>> = BTreeMap::new();
        for (occasion, reads) in occasions.iter().enumerate() {
            groups.entry((reads[place].integer(), &reads[place].text)).or_default().push(occasion);
        }
        let tag = &occasions.first()?[place];
        let is_covered = match tag.kind {
            ReadKind::Integer(Some((low, high))) => high - low < groups.len() as i128,
            ReadKind::Integer(None) | ReadKind::Text(_) => true,
            ReadKind::Real(..) => false,
        };
        if !is_covered || !(2..=MOST_ALTERNATIVES).contains(&groups.len()) {
            return None;
        }
        let name = self.name(&[tag]);
        let mut rows: Vec<(Row, Vec<String>)> = Vec::new();
        // Alternatives may use the same names.
        let later: BTreeSet<&Site> =
            occasions.iter().flat_map(|reads| &reads[place + 1..]).map(|read| &read.site).collect();
        let mut given = Vec::new();
        for ((integer, text), group) in groups {
            given.extend(self.names.extract_if(.., |site, _| later.contains(site)));
            let own: Vec<&[Read]> = group.iter().map(|&occasion| occasions[occasion]).collect();
            let stages = flow::stages(&sites(&own));
            if stages
                .iter()
                .any(|stage| !stage.is_single() && stage.spans.iter().all(|span| span.len() <= 1))
            {
                return None;
            }
            let (mut row, gaps) = self.trying(|outliner| outliner.row(&own, &mut known.at(&group)));
            self.gaps.extend(gaps.into_iter().filter(|gap| !gap.is_about(&name)));
            let slot = row
                .slots
                .iter_mut()
                .find(|slot| slot.name == name)
                .filter(|_| row.across.is_none())?;
            (slot.lengths, slot.domain) = (Vec::new(), String::new());
            let member = integer.map_or_else(|| quoted(text), |integer| integer.to_string());
            match rows.iter_mut().find(|(other, _)| *other == row) {
                Some((_, members)) => members.push(member),
                None => rows.push((row, vec![member])),
            }
        }
        if rows.len() < 2 {
            return None;
        }
        for (site, name) in given.into_iter().rev() {
            self.names.entry(site).or_insert(name);
        }
        if tag.kind == ReadKind::Text(String::new()) || tag.kind == ReadKind::Integer(None) {
            self.doubt(format!(
                "The reads do not say which values `{name}` has; these are the samples'."
            ));
        }
        let tagged = rows.into_iter().map(|(mut row, members)| {
            let slots = row.slots.iter_mut().filter(|slot| slot.name == name);
            slots.for_each(|slot| slot.domain = format!("{{{}}}", members.join(", ")));
            row
        });
        Some(tagged.collect())
    }

    fn row(&mut self, occasions: &[&[Read]], known: &mut Known) -> Row {
        let mut row = Row::default();
        for stage in flow::stages(&sites(occasions)) {
            let own: Vec<&[Read]> = occasions
                .iter()
                .zip(&stage.spans)
                .map(|(reads, span)| &reads[span.clone()])
                .collect();
            if row.across.is_some() {
                self.doubt(
                    "Some values follow a repeat on its line, which the language cannot say."
                        .to_owned(),
                );
            } else if stage.is_single() {
                let reads: Vec<&Read> = own.iter().map(|reads| &reads[0]).collect();
                row.slots.extend(self.slots(&reads, known));
            } else {
                self.run(&mut row, &own, known);
            }
        }
        row
    }

    /// A loop within the line.
    fn run(&mut self, row: &mut Row, occasions: &[&[Read]], known: &mut Known) {
        let Some(first) = occasions.iter().find_map(|reads| reads.first()) else { return };
        let (mut rounds, mut outer, mut numbers, mut counts) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (occasion, reads) in occasions.iter().enumerate() {
            let own = flow::rounds(&sites(&[reads])[0], &&first.site, false);
            counts.push(own.len() as i128);
            outer.extend(own.iter().map(|_| occasion));
            numbers.extend(1..=own.len() as i128);
            rounds.extend(own.into_iter().map(|round| &reads[round]));
        }
        let (mut inside, counter) = (known.at(&outer), self.inner_counter());
        inside.add(counter.clone(), numbers, None, self.traces);
        let mut body = self.row(&rounds, &mut inside);
        let formula = known.fit(&counts, &[]);
        let (least, most) = (counts.iter().min().unwrap_or(&0), counts.iter().max().unwrap_or(&0));
        let count = formula.clone().unwrap_or_else(|| format!("{least}..{most}"));
        let is_counted = mentions(&body.to_string(), &counter);
        let is_string =
            occasions.iter().any(|reads| reads.get(1).is_some_and(|read| read.is_glued));
        match &mut body.slots[..] {
            // The characters of a row have no spaces between them.
            [slot]
                if slot.lengths.is_empty()
                    && !is_counted
                    && slot.domain.starts_with('[') == is_string =>
            {
                (slot.lengths, slot.glue) = (vec![count], None);
                if first.integer().is_some() {
                    let values = |reads: &&[Read]| reads.iter().filter_map(Read::integer).collect();
                    let lists: Vec<_> = occasions.iter().map(values).collect();
                    known.add_list(&slot.name, &lists, self.traces);
                }
            }
            slots if is_counted => {
                row.across = Some((format!("{count} as {counter}"), slots.len()))
            }
            slots => row.across = Some((count, slots.len())),
        }
        if formula.is_none() {
            let name = self.name(&[first]);
            self.gaps.push(match row.across {
                None => Gap::Length(name, least.to_string()),
                Some(_) => Gap::Other(format!(
                    "The reads do not say how many values `{name}` has; {least}..{most} is a guess."
                )),
            });
        }
        row.slots.extend(body.slots);
    }
}

fn sites<'a>(occasions: &[&'a [Read]]) -> Vec<Vec<&'a Site>> {
    occasions.iter().map(|reads| reads.iter().map(|read| &read.site).collect()).collect()
}
