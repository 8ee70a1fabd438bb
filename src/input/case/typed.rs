//! Gives the rounds of a repeat, or the arguments of a call, back as values of the user's own types.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::datum::Datum;
use super::{Case, group};
use crate::input::description::*;

impl Case {
    /// The rounds of the `repeat` that reads `name`, in order, as any type that serde can fill.
    ///
    /// - A struct takes its fields by name. A name of an inner `repeat` gives a `Vec`.
    /// - A tuple takes the round's values in order, without the fixed ones.
    /// - An enum takes the variant that the word of `name` spells, in any case. If there is none,
    ///   the variants stand for the `|` lines in order.
    ///
    /// ```
    /// # use banrye::Description;
    /// #[derive(serde::Deserialize, Debug, PartialEq)]
    /// enum Operation {
    ///     Push { x: u8 },
    ///     Pop,
    /// }
    ///
    /// let description = "repeat 2:\n | op = 1, x in 0..9\n | op = 2";
    /// let case = Description::parse(description).unwrap().read(b"1 7\n2\n").unwrap();
    /// assert_eq!(case.rounds::<Operation>("op"), [Operation::Push { x: 7 }, Operation::Pop]);
    /// ```
    ///
    /// # Panics
    ///
    /// If the description has no such name, or a round does not fit the type.
    #[track_caller]
    pub fn rounds<T: DeserializeOwned>(&self, name: &str) -> Vec<T> {
        let named = self.find(name);
        let block = self.syntax().variables[named].block;
        let typed = (0..self.round_count(block)).map(|index| {
            T::deserialize(ReadRound { case: self, named, block, index })
                .map_err(|why| (index + 1, why))
        });
        match typed.collect() {
            Ok(rounds) => rounds,
            Err((number, why)) => {
                panic!("round {number} of `{name}` is no {}: {why}", std::any::type_name::<T>())
            }
        }
    }

    /// The arguments of the description's first `call`, as a tuple of types that serde can fill.
    ///
    /// A tree comes in level order, as a `Vec<Option<_>>`. The methods of a class are the
    /// [`rounds`](Self::rounds) of the name `call`.
    ///
    /// ```
    /// # use banrye::Description;
    /// let description = "call f(nums, k)\nn in 1..9\nnums[n] in 0..9\nk in 1..n";
    /// let case = Description::parse(description).unwrap().read(b"[4,5]\n1\n").unwrap();
    /// let (nums, k): (Vec<i32>, usize) = case.arguments();
    /// assert_eq!((nums, k), (vec![4, 5], 1));
    /// ```
    ///
    /// # Panics
    ///
    /// If the description does not start with `call`, or the arguments do not fit the type.
    #[track_caller]
    pub fn arguments<T: DeserializeOwned>(&self) -> T {
        let Some(calls) = &self.syntax().calls else {
            panic!("the description does not start with `call`")
        };
        match T::deserialize(Datum::of_tuple(self, &calls.first.arguments, 0)) {
            Ok(arguments) => arguments,
            Err(why) => panic!("the arguments are no {}: {why}", std::any::type_name::<T>()),
        }
    }
}

#[derive(Clone, Copy)]
struct ReadRound<'a> {
    case: &'a Case,
    named: VarId,
    block: BlockId,
    index: usize,
}

impl<'a> ReadRound<'a> {
    /// The fields that this round has read.
    fn fields(self) -> impl Iterator<Item = &'a Field> {
        self.case.syntax().blocks[self.block].forms.iter().flat_map(move |form| match form {
            Form::Line(line) => &line[..],
            Form::Choice(choice) => &choice.alternatives[self.taken(choice.taken)][..],
            Form::Repeat(_) | Form::Where(_) | Form::Update(_) => &[],
        })
    }

    fn taken(self, selector: VarId) -> usize {
        self.case.columns[selector].cells[self.index] as usize
    }

    fn unfixed(self) -> impl Iterator<Item = Datum> {
        let fields = self.fields().filter(|field| !matches!(field.domain.members, Members::One(_)));
        fields.filter_map(move |field| self.datum(field.var))
    }

    /// `None` if the round leaves it out.
    fn datum(self, var: VarId) -> Option<Datum> {
        let (case, syntax) = (self.case, self.case.syntax());
        if let Some(inner) = syntax.repeats_over(var, self.block).last() {
            let rounds = group(&case.rounds[inner], self.index);
            let data = rounds.filter_map(|index| Self { block: inner, index, ..self }.datum(var));
            return Some(Datum::List(data.collect()));
        }
        Datum::of_variable(case, var, self.index)
    }

    fn variant(self, variants: &[&'static str]) -> Result<&'static str, Error> {
        let word = self.datum(self.named).and_then(|word| word.spelled_among(variants));
        let mut forms = self.case.syntax().blocks[self.block].forms.iter();
        let choice =
            forms.find_map(|form| if let Form::Choice(it) = form { Some(it) } else { None });
        match (word, choice) {
            (Some(variant), _) => Ok(variant),
            (None, Some(choice)) if choice.alternatives.len() == variants.len() => {
                Ok(variants[self.taken(choice.taken)])
            }
            _ => Err(Error::custom("it needs a variant for each word, or one for each `|` line")),
        }
    }
}

impl<'de> de::Deserializer<'de> for ReadRound<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        SeqDeserializer::new(self.unfixed()).deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let syntax = self.case.syntax();
        let entries = names.iter().filter_map(|&name| {
            let mut inside = syntax.variables_in(self.block);
            Some((name, self.datum(inside.find(|&var| syntax.variables[var].name == name)?)?))
        });
        MapDeserializer::new(entries).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(Variant(self, self.variant(variants)?))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// A round, and the name of the variant that it is.
struct Variant<'a>(ReadRound<'a>, &'static str);

impl Variant<'_> {
    /// The values that are left once the variant has been chosen.
    fn arguments(self) -> impl Iterator<Item = Datum> {
        let Self(round, variant) = self;
        let mut arguments: Vec<_> = round.unfixed().collect();
        if arguments.first().is_some_and(|first| first.spelled_among(&[variant]).is_some()) {
            arguments.remove(0);
        }
        arguments.into_iter()
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(self.1.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        let mut arguments = self.arguments();
        match (arguments.next(), arguments.next()) {
            (Some(only), None) => seed.deserialize(only),
            _ => Err(Error::custom("the variant holds one value, and the round does not")),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_any(SeqDeserializer::new(self.arguments()), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self.0, self.1, names, visitor)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use crate::{Case, Description};

    fn case(description: &str, text: &str) -> Case {
        Description::parse(description).unwrap().read(text.as_bytes()).unwrap()
    }

    #[derive(Deserialize, Debug, PartialEq)]
    enum Operation {
        PopBack,
        Put(String, i32),
        Get(String),
    }

    #[test]
    fn a_word_picks_its_variant_whatever_the_order_of_the_lines() {
        let description = r#"repeat 3:
            | op = "put", key[1..3] in [a-z], x in -9..9
            | op = "get", key[1..3] in [a-z]
            | op = "pop_back"
"#;
        let expected =
            [Operation::Get("ab".into()), Operation::PopBack, Operation::Put("c".into(), -4)];
        assert_eq!(
            case(description, "get ab\npop_back\nput c -4").rounds::<Operation>("op"),
            expected
        );
    }

    #[test]
    fn a_struct_holds_the_lists_of_its_round() {
        #[derive(Deserialize, Debug, PartialEq)]
        struct Test {
            p: f64,
            big: u128,
            grid: Vec<String>,
            u: Vec<usize>,
        }
        let description = "repeat 2:\n m in 0..2, p in 0..1 decimals 1, big in 0..10^30
 grid[2][2] in [.#]\n repeat m: u v in 1..9";
        let case =
            case(description, "2 0.5 1\n..\n#.\n1 2\n3 4\n1 1.0 99999999999999999999\n##\n##\n5 6");
        let tests = case.rounds::<Test>("m");
        assert_eq!(
            tests[0],
            Test { p: 0.5, big: 1, grid: vec!["..".into(), "#.".into()], u: vec![1, 3] }
        );
        assert_eq!((tests[1].big, &tests[1].u[..]), (10u128.pow(20) - 1, &[5][..]));
        assert_eq!(case.rounds::<(u8, u8)>("u"), [(1, 2), (3, 4), (5, 6)]);
    }

    #[test]
    #[should_panic(expected = "round 2 of `u` is no (u8, u8): invalid value: integer `300`")]
    fn a_value_that_does_not_fit_names_its_round() {
        case("repeat 2: u v in 1..999", "1 2\n300 4").rounds::<(u8, u8)>("u");
    }
}
