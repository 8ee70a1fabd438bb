//! Facts from bounds in words, such as "at most 100", "100보다 작거나 같은" and "100 以下".

use regex::Regex;

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::Relation;
use super::chains::is_for_some_tests;
use super::relations::comparison;
use super::{Fact, Known, Phrase, Reader, Side};

/// A phrase that an earlier pattern matches is not seen by later ones.
fn bounds() -> [&'static Regex; 5] {
    [
        pattern!(
            r"between (?<low1><t>) and (?<high1><t>)|(?:from|range(?: of)?|length) (?<low2><t>) (?:to|through|and) (?<high2><t>)
            |(?:range|interval|segment|범위) \[(?<low3><t>) ?[,;] ?(?<high3><t>)\]
            |(?<low4><t>) ?번?(?:부터|에서|~|から) ?(?<high4><t>) ?번?(?:까지| ?사이|まで|번|의|이다| )
            |(?<low5><t>) ?[과와] (?<high5><t>) ?사이
            |(?<low6><c>) ?≤(?<inside>[^≤<]{1,60})≤ ?(?<high6><t>)"
        ),
        pattern!(
            r"(?:at most|up to|(?:not?|n't|never)(?: be)? (?:more|greater|larger|longer|bigger|higher) than|(?:not|n't|never) exceeds?
            |not exceeding|(?:less|smaller) than or equal to|less or equal (?:to|than)|maximum of|최대|많아야|高々|≤) ?(?<high1><t>)
            |(?<high2><t>) ?(?:개|자리?|글자|文字|桁|[a-z]{1,2})? ?(?:이하|이내|以下|보다는? ?(?:작거나 ?같|같거나 ?작|크지 ?않|길지 ?않|짧거나 같)
            |[을를]? ?(?:넘지|넘어가지|초과하지) ?않|を超えない)
            |(?:at least|not? (?:less|smaller|shorter|fewer) than|(?:greater|larger) than or equal to|최소|적어도) ?(?<low1><t>)
            |(?<low2><t>) ?(?:개|자리?|글자|文字|桁)? ?(?:이상|以上|보다는? ?(?:크거나 ?같|같거나 ?크|작지 ?않))"
        ),
        pattern!(
            r"(?:less|smaller|fewer|shorter) than (?<below1><t>)|(?<below2><t>) ?(?:미만|未満|보다는? ?작|より小さ)
            |(?:greater|more|larger|longer) than (?<above1><t>)|(?<above2><t>) ?(?:초과|보다는? ?[크큰]|より大き)"
        ),
        pattern!(
            r"(?:\b(?:of|with|has|have) (?:the |a )?(?:same |equal )?length(?: of| exactly| equal to)?|長さが?|길이가) ?(?<exact1><t>)
            |\b(?:exactly|of) (?<exact2><t>)(?<inside>(?: [a-z]+){0,3} (?:characters|letters|digits|symbols))
            |(?<exact3><c>) ?(?:글자|자리|文字)"
        ),
        pattern!(
            r"(?<zero>non ?-?negative|음이 아닌|음수가 아닌|非負|(?:자연수|양의 정수)(?: 또는|이거나| 혹은) <c>|<c> 또는 (?:자연수|양의 정수))
            |(?<one>\bpositive|\bnatural|non ?-?empty|not empty|자연수|양의 ?정수|양수|正の?整数|空でない)"
        ),
    ]
}

/// One end of a range, as a phrase gives it.
struct Limit {
    side: Side,
    relation: Relation,
    term: Term,
}

impl Reader<'_> {
    pub(super) fn read_phrases(&mut self) {
        self.read_decimals();
        let mut phrases: Vec<_> =
            bounds().into_iter().flat_map(|pattern| self.take(pattern)).collect();
        phrases.extend(self.take_stated_lengths());
        let (of_answer, phrases): (Vec<_>, Vec<_>) = phrases.into_iter().partition(|phrase| {
            pattern!(r"\b(?:answer|result)s? (?:is|are|will|does|fits)|(?:답|결과)[은는이가] |答え")
                .is_match(self.clause_before(phrase))
        });
        of_answer.iter().for_each(|phrase| self.doubt(phrase.sentence));
        for phrase in &phrases {
            // The subject of "1 ≤ length of s ≤ 9" stands inside it.
            if let Some(inside) = phrase.group("inside").filter(|_| phrase.group("low").is_some()) {
                self.put_back(phrase, inside);
            }
        }
        let (story, phrases): (Vec<_>, Vec<_>) =
            phrases.into_iter().partition(|phrase| self.is_story(phrase.sentence));
        let is_sign = |phrase: &&Phrase| phrase.group("zero").or(phrase.group("one")).is_some();
        // Names are surer than nearness, and "positive" yields to any other lower bound.
        let mut unnamed = Vec::from_iter(phrases.iter().filter(|phrase| !is_sign(phrase)));
        unnamed.retain(|phrase| !self.bound_names(phrase));
        self.read_chains(true);
        unnamed.into_iter().for_each(|phrase| self.bound_implied(phrase));
        for phrase in story.iter().filter(|phrase| !is_sign(phrase)) {
            self.bound_names(phrase);
        }
        for phrase in phrases.iter().filter(is_sign) {
            if !self.bound_names(phrase) {
                self.bound_implied(phrase);
            }
        }
    }

    /// The `n` of "the length of s is n".
    fn take_stated_lengths(&mut self) -> Vec<Phrase> {
        let stated = pattern!(
            r"(?<inside>lengths? of (?:[a-z]+ ){0,3}<names> (?:is|are|equals)(?: exactly| equal to)? |の長さは ?|길이는 (?:항상 )?)(?<exact><t>)"
        );
        let mut phrases = self.take(stated);
        for phrase in &mut phrases {
            let inside = phrase.group("inside").unwrap_or_default().to_owned();
            self.put_back(phrase, &inside);
            phrase.start += inside.len();
        }
        phrases
    }

    fn read_decimals(&mut self) {
        let digits = pattern!(
            r"(?:(?<exact>exactly )|at most |up to |no more than )?(?<count1><c>|one|two|three|four|five|six) (?:digits? after the (?:decimal )?point|decimal (?:places?|digits))
            |(?:소수점|小数点?) ?(?:아래|이하|以下)? ?第? ?(?:최대 )?(?<count2><c>|첫|둘|셋|넷|다섯|여섯) ?(?:번?째)? ?(?:자리|位|桁)"
        );
        for phrase in self.take(digits) {
            let count =
                self.sentences[phrase.sentence].number(phrase.group("count").unwrap_or_default());
            let count = count.as_ref().and_then(Term::constant);
            let Some(most) = count.filter(|_| !self.is_story(phrase.sentence)) else { continue };
            let fewest = if phrase.group("exact").is_some() { most } else { 0 };
            let has_point = |known: &&Known| known.seen.decimals.is_some_and(|(_, most)| most > 0);
            let mut fields = self.fields_of(&self.names(&phrase), &phrase);
            if fields.is_empty() {
                fields.extend(self.fields.all.iter().filter(has_point));
            }
            fields.iter().for_each(|known| {
                self.add(phrase.sentence, Fact::Decimals(known.field.name.clone(), fewest, most))
            });
        }
    }

    fn limits(&self, phrase: &Phrase) -> Option<Vec<Limit>> {
        let kinds = [
            ("low", Side::Low, Relation::AtMost),
            ("above", Side::Low, Relation::Below),
            ("exact", Side::Low, Relation::AtMost),
            ("zero", Side::Low, Relation::AtMost),
            ("one", Side::Low, Relation::Below),
            ("high", Side::High, Relation::AtMost),
            ("below", Side::High, Relation::Below),
            ("exact", Side::High, Relation::AtMost),
        ];
        let sentence = &self.sentences[phrase.sentence];
        let limits = kinds.into_iter().filter_map(|(group, side, relation)| {
            let text = phrase.group(group)?;
            let term = match group {
                "zero" | "one" => Some(Term::Number(0)),
                _ => self.fields.resolve_one(sentence.terms(text).first()?, phrase.sentence),
            };
            Some(term.map(|term| Limit { side, relation, term }))
        });
        limits.collect::<Option<_>>().filter(|_| !is_for_some_tests(&sentence.skeleton))
    }

    /// The text around a phrase that tells what is measured.
    fn context(&self, phrase: &Phrase) -> String {
        let after = &self.unread[phrase.sentence][phrase.start..];
        let after = after.split([',', '(']).next().unwrap_or_default();
        format!(
            "{}{}",
            self.clause_before(phrase),
            &after[..after.floor_char_boundary(phrase.end - phrase.start + 32)]
        )
    }

    fn is_about_sum(&self, phrase: &Phrase) -> bool {
        let is_sum = pattern!(r"\b(?:sum|summary|total)\b|합[은이의]|合計|和")
            .is_match(self.clause_before(phrase));
        is_sum && phrase.group("one").or(phrase.group("zero")).or(phrase.group("exact")).is_none()
    }

    /// Whether the phrase was about names, so that no other subject is to be looked for.
    fn bound_names(&mut self, phrase: &Phrase) -> bool {
        let Some(limits) = self.limits(phrase) else { return false };
        if self.is_about_sum(phrase) {
            return !self.is_story(phrase.sentence) && self.bound_sums(phrase, &limits);
        }
        let mut names = self.names(phrase);
        if let Some(inside) = phrase.group("inside").filter(|_| phrase.group("low").is_some()) {
            names = self.sentences[phrase.sentence].terms(inside);
        }
        let fields = self.fields_of(&names, phrase);
        let is_length = phrase.group("exact").is_some();
        let is_open = |known: &&Known| {
            (known.is_text || !is_length)
                && limits.iter().any(|limit| self.lacks(known, limit.side))
        };
        let open: Vec<_> = fields.iter().copied().filter(is_open).collect();
        let is_direct = !self.names_after(phrase).is_empty() || (is_length && pattern!("<v>[ ,]*$").is_match(self.clause_before(phrase)))
            || pattern!(r"<v> ?(?:is|are|은|는|は|의 길이는|의 절댓값은)(?:[ _,]|an?|integers?|permutation of[a-z ]*|모두|각각|항상)*$").is_match(self.clause_before(phrase));
        if self.is_story(phrase.sentence) && !is_direct {
            return false;
        }
        self.bound(phrase, &open, &limits);
        let is_sign = phrase.group("one").or(phrase.group("zero")).is_some();
        if open.is_empty() && is_direct && !is_sign && !is_length && !self.is_story(phrase.sentence)
        {
            for limit in &limits {
                fields.iter().for_each(|known| self.add_limit(phrase, known.measure(), limit));
            }
        }
        !open.is_empty() || (is_direct && !fields.is_empty())
    }

    fn lacks(&self, known: &Known, side: Side) -> bool {
        let is_sized = known.seen.is_joined;
        !is_sized && !self.is_bounded(&known.measure(), side)
    }

    fn bound_implied(&mut self, phrase: &Phrase) {
        let Some(limits) = self.limits(phrase) else { return self.doubt(phrase.sentence) };
        let is_length = phrase.group("exact").is_some()
            || pattern!("length|long|characters|letters|digits|symbols|empty|자리|길이|글자|長さ")
                .is_match(&self.sentences[phrase.sentence].skeleton);
        let is_open = |known: &Known| limits.iter().all(|limit| self.lacks(known, limit.side));
        let mut fields = self.implied(phrase, |known| known.is_text && is_length && is_open(known));
        if fields.is_empty() && phrase.group("exact").is_none() {
            fields = self.implied(phrase, |known| !known.is_text && is_open(known));
        }
        let context = self.context(phrase);
        let is_of_several = pattern!(r"\b(?:all|each|both|every|coordinates|integers|numbers|are)\b|모든|모두|각|들|좌표|두 |세 |全て|すべて").is_match(&context);
        if fields.len() > 2
            && pattern!("weight|cost|length|비용|가중치|거리|길이|시간").is_match(&context)
        {
            fields.drain(..fields.len() - 1);
        }
        let is_minor =
            phrase.group("one").or(phrase.group("zero")).or(phrase.group("exact")).is_some();
        let is_remark = pattern!("numbered|indexed|—|describing|meaning|means|denoting|번호")
            .is_match(&context)
            && fields.is_empty();
        if is_remark {
            return;
        }
        if self.is_about_sum(phrase)
            || (!is_minor && (fields.is_empty() || (fields.len() > 1 && !is_of_several)))
        {
            self.doubt(phrase.sentence);
        }
        self.bound(phrase, &fields, &limits);
    }

    fn bound(&mut self, phrase: &Phrase, fields: &[&Known], limits: &[Limit]) {
        let context = self.context(phrase);
        let is_absolute = pattern!("absolute|절[댓대]값|絶対値").is_match(&context);
        let whole = &self.sentences[phrase.sentence].skeleton[phrase.start..];
        let is_digits = pattern!(r"^[^,.]{0,24}(?:digits|자리|桁)").is_match(whole)
            || pattern!("수의 길이|length of (?:the |each )?number").is_match(&context);
        for known in fields {
            for limit in Vec::from_iter(limits.iter().filter(|limit| self.lacks(known, limit.side)))
            {
                match limit.side {
                    _ if known.is_text => self.add_limit(phrase, known.measure(), limit),
                    Side::High if is_digits => {
                        let term = Term::binary("^", Term::Number(10), limit.term.clone());
                        self.add_limit(
                            phrase,
                            known.measure(),
                            &Limit { term, relation: Relation::Below, ..*limit },
                        );
                    }
                    Side::High if is_absolute => {
                        self.add_limit(phrase, Term::call("abs", known.measure()), limit)
                    }
                    _ => self.add_limit(phrase, known.measure(), limit),
                }
            }
        }
    }

    fn add_limit(&mut self, phrase: &Phrase, subject: Term, limit: &Limit) {
        let facts = match limit.side {
            Side::Low => comparison(limit.term.clone(), limit.relation, subject),
            Side::High => comparison(subject, limit.relation, limit.term.clone()),
        };
        facts.into_iter().for_each(|fact| self.add(phrase.sentence, fact));
    }

    fn bound_sums(&mut self, phrase: &Phrase, limits: &[Limit]) -> bool {
        let clause = self.clause_before(phrase);
        let summed = pattern!(
            r"(?:sums?|total(?: sum| number| length| value)?) of (?:[a-z]+ ){0,4}?(<names>)|(<names>) ?(?:의|들의|の)(?: ?길이의|長さの)? ?(?:총 ?)?(?:합|総和|合計|和)"
        );
        let sentence = &self.sentences[phrase.sentence];
        let names = summed
            .captures_iter(clause)
            .flat_map(|found| sentence.terms(found.extract::<1>().1[0]));
        let terms: Option<Vec<_>> =
            names.map(|name| self.fields.resolve(name, phrase.sentence)).collect();
        let mut terms = terms.unwrap_or_default().concat();
        if terms.is_empty() && pattern!("length|길이|長さ").is_match(clause) {
            let texts = self
                .fields
                .all
                .iter()
                .filter(|known| known.is_text)
                .map(|known| known.field.term());
            terms =
                Some(Vec::from_iter(texts)).filter(|texts| texts.len() == 1).unwrap_or_default();
        }
        let is_over_tests = pattern!("test|테스트|ケース").is_match(&sentence.skeleton);
        for term in &terms {
            let measure = term
                .base()
                .and_then(|name| self.fields.get(name))
                .map_or(term.clone(), Known::measure);
            let function = if is_over_tests { super::TOTAL } else { "sum" };
            limits.iter().for_each(|limit| {
                self.add_limit(phrase, Term::call(function, measure.clone()), limit)
            });
        }
        !terms.is_empty()
    }
}
