//! The sentences of a function's statement in one notation, and what they say of its arguments' forms.

use regex::Regex;

use super::super::pattern::pattern;
use super::super::text::{Section, Sentence, VERBATIM};
use super::notation::{IN_ORDER, Mention, normalized, respelled};
use super::story::Story;

pub struct Wording {
    pub sentences: Vec<Worded>,
    /// The language's word for the nodes that the story speaks of, if it does.
    nodes: Option<&'static str>,
    /// The name and the subscripts of each element that a constraint speaks of.
    elements: Vec<(String, Vec<String>)>,
    /// The same for each length.
    lengths: Vec<(String, Vec<String>)>,
}

pub struct Worded {
    /// As the statement has it.
    pub quote: String,
    pub text: String,
    /// A premise of the story counts as a sentence of the input section.
    pub section: Section,
}

/// `edges[i] = [u, v]`, which names the places of a tuple.
pub fn naming() -> &'static Regex {
    pattern!(
        r"(?<name><ident>)(?<subscript>\[[a-z]?\])? ?= ?[\[(](?<places><ident>(?:, ?<ident>)+)[\])]"
    )
}

impl Wording {
    pub fn new(sentences: &[Sentence]) -> Self {
        let says = |words: &Regex| sentences.iter().any(|sentence| words.is_match(&sentence.text));
        let has_nodes =
            says(pattern!(r"[Nn]ode\.val|`(?:root|head)[0-9A]?`|\b(?:root|head) of an? "));
        let nodes = match (
            says(pattern!(r"(?i)binary (?:search )?tree|\bBST")),
            says(pattern!("(?i)linked[ -]list")),
        ) {
            (true, _) if has_nodes => Some("tree"),
            (_, true) => Some("linked"),
            _ if says(pattern!(r"[Nn]ode\.val")) => Some("tree"),
            _ => None,
        };
        let mut wording =
            Self { sentences: Vec::new(), nodes, elements: Vec::new(), lengths: Vec::new() };
        let is_follow_up =
            |sentence: &&Sentence| pattern!("(?i)^follow[ -]?up").is_match(&sentence.text);
        let in_section =
            |section| sentences.iter().filter(move |sentence| sentence.section == section);
        for sentence in
            in_section(Section::Constraints).take_while(|sentence| !is_follow_up(sentence))
        {
            wording.add_constraint(sentence);
        }
        let mut story = Story::default();
        for sentence in in_section(Section::Story) {
            let text = normalized(&sentence.text, nodes.is_some());
            let worded = |text: &str, section| Worded {
                quote: sentence.text.clone(),
                text: text.to_owned(),
                section,
            };
            wording
                .sentences
                .extend(story.premise(&text).map(|given| worded(given, Section::Input)));
            wording.sentences.push(worded(&text, Section::Story));
        }
        wording
    }

    fn add_constraint(&mut self, sentence: &Sentence) {
        let is_on_the_task = pattern!("return|리턴|반환|구분합니다").is_match(&sentence.text)
            && pattern!("니다|세요").is_match(&sentence.text)
            && !pattern!("주어[지집]|입력").is_match(&sentence.text);
        if is_on_the_task {
            return;
        }
        let text = normalized(&sentence.text, self.nodes.is_some());
        respelled(&text, &mut |Mention { name, subscripts, is_length }| {
            let mentions = if *is_length { &mut self.lengths } else { &mut self.elements };
            mentions.push((
                (*name).to_owned(),
                subscripts.iter().map(|text| (*text).to_owned()).collect(),
            ));
            None
        });
        self.sentences.push(Worded {
            quote: sentence.text.clone(),
            text,
            section: Section::Constraints,
        });
    }

    pub fn texts(&self, section: Section) -> Vec<&str> {
        let own = self.sentences.iter().filter(|sentence| sentence.section == section);
        own.map(|sentence| sentence.text.as_str()).collect()
    }

    /// The language's word for an argument, if it is made of nodes.
    pub fn nodes(&self, argument: &str) -> Option<&'static str> {
        let is_in_order = |sentence: &Worded| {
            sentence.section != Section::Story && sentence.text.contains(IN_ORDER)
        };
        match self.nodes? {
            _ if argument.starts_with("head") => Some("linked"),
            "tree" if self.sentences.iter().any(is_in_order) => Some("bst"),
            word => Some(word),
        }
    }

    pub fn bounds_the_elements_of(&self, argument: &str) -> bool {
        self.elements.iter().any(|(name, subscripts)| name == argument && !subscripts.is_empty())
    }

    /// Whether a constraint has a number for the subscript at this depth, as in `edges[i][0]`.
    pub fn names_a_place_of(&self, argument: &str, depth: usize) -> bool {
        self.elements.iter().chain(&self.lengths).any(|(name, subscripts)| {
            let is_number = |subscript: &String| subscript.parse::<u8>().is_ok();
            name == argument && subscripts.iter().position(is_number) == Some(depth)
        })
    }

    /// The statement's names for the places of the lists at this depth.
    pub fn places(&self, argument: &str, depth: usize) -> Option<Vec<String>> {
        let mut namings =
            self.sentences.iter().flat_map(|sentence| naming().captures_iter(&sentence.text));
        let found = namings.find(|found| {
            found["name"].trim_start_matches(VERBATIM) == argument
                && usize::from(found.name("subscript").is_some()) == depth
        })?;
        Some(
            found["places"]
                .split(',')
                .map(|place| place.trim_matches([' ', VERBATIM]).to_owned())
                .collect(),
        )
    }

    /// Whether its rows are meant to be equally long, though no equation says so.
    pub fn calls_it_a_grid(&self, argument: &str) -> bool {
        let words = pattern!(
            "(?i)matri[xc]|grid|board|rectang|행렬|격자|[0-9A-Za-z] ?[x*] ?[0-9A-Za-z]+ 크기"
        );
        self.lengths.iter().any(|(name, subscripts)| name == argument && subscripts == &["0"])
            || self.sentences.iter().any(|sentence| words.is_match(&sentence.text))
    }
}
