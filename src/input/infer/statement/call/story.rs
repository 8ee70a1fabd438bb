//! Finds the premises in a story: what it says is given, as against the rules and the task.

use super::super::meaning::restricts_arguments;
use super::super::pattern::pattern;

#[derive(Default)]
pub struct Story {
    /// Whether a list of rules has begun. "Each part is distinct" is then one of those.
    has_rules: bool,
}

impl Story {
    /// The part of the next sentence that says what is given, if it may restrict that.
    pub fn premise<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let task = pattern!(
            r"(?i:\b(?:return|find|determine|count|check|compute|calculate|write|design|your (?:task|goal)|(?:you|we) (?:need|have to|want|can(?: [^a]|not)|must|should|are asked|are allowed|would)
            |sort|remove|merge|construct|convert|rearrange|split|partition|reverse|delete|choose|select|operation|answer is|for example|if|whether
            |is (?:called|defined|considered|said)|we (?:call|define|say))\b)|주어질 때|주어졌을 때|예를 들어|return"
        )
        .find(text);
        let given = &text[..task.map_or(text.len(), |task| task.start())];
        let is_promised = pattern!(
            r"(?i:\b(?:given|guarantee|assume))|매개변수|보장|가정|경우는 (?:없|주어지지)"
        )
        .is_match(given);
        let is_stated = pattern!(
            r"(?i)\b(?:there (?:is|are|exists?|will)|you have|no two|no [a-z]+ (?:has|is|are|will|appears)|will (?:always|never|not)
            |(?:is|are) (?:all |pairwise |a |some )?(?:distinct|unique|sorted|connected|permutation))\b|^(?:each|every|all)\b"
        )
        .is_match(given);
        let is_premise = is_promised || is_stated && !self.has_rules;
        self.has_rules |= text.ends_with(':') && (task.is_some() || text.ends_with("such that:"));
        Some(given).filter(|given| is_premise && restricts_arguments(given))
    }
}
