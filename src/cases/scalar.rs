//! A string, number or boolean of a Test Expression, as the text that a program receives.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scalar(pub String);

/// The methods of a visitor that takes any scalar, for a value made `From<Scalar>`.
macro_rules! visit_scalars {
    () => {
        visit_scalars!(visit_str: &str, "{}");
        visit_scalars!(visit_bool: bool, "{}");
        visit_scalars!(visit_i64: i64, "{}");
        visit_scalars!(visit_u64: u64, "{}");
        visit_scalars!(visit_i128: i128, "{}");
        visit_scalars!(visit_u128: u128, "{}");
        visit_scalars!(visit_f64: f64, "{:?}");
    };
    ($method:ident: $type:ty, $format:literal) => {
        fn $method<E: serde::de::Error>(self, value: $type) -> Result<Self::Value, E> {
            Ok(Scalar(format!($format, value)).into())
        }
    };
}
pub(super) use visit_scalars;

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl Visitor<'_> for Any {
            type Value = Scalar;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string or a number")
            }

            visit_scalars!();
        }
        deserializer.deserialize_any(Any)
    }
}

/// One argument: a scalar, or a list of them joined by spaces, which is how an array is passed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Word(pub String);

impl From<Scalar> for Word {
    fn from(scalar: Scalar) -> Self {
        Word(scalar.0)
    }
}

impl FromIterator<Word> for Word {
    fn from_iter<I: IntoIterator<Item = Word>>(elements: I) -> Self {
        Word(elements.into_iter().map(|word| word.0).collect::<Vec<_>>().join(" "))
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Word;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string, a number or a list of numbers")
            }

            visit_scalars!();

            fn visit_unit<E: Error>(self) -> Result<Word, E> {
                Err(E::custom("null is not an argument; write \"\" for an empty one"))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Word, A::Error> {
                Vec::<Word>::deserialize(SeqAccessDeserializer::new(list)).map(Word::from_iter)
            }
        }
        deserializer.deserialize_any(Any)
    }
}
