//! The `generate` key.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::decimal::Decimal;
use crate::cases::scalar::{Scalar, visit_scalars};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateSpec {
    #[serde(default)]
    pub(super) args: Vec<Field>,
    /// Here a list holds fields, not values.
    pub(super) stdin: Option<Field>,
    #[serde(default, deserialize_with = "whole_number")]
    pub(super) count: Option<u64>,
    #[serde(default, deserialize_with = "whole_number")]
    pub(super) seed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Field {
    Constant(Scalar),
    List(Vec<Field>),
    Map(Box<FieldMap>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldMap {
    pub from: Option<Scalar>,
    pub to: Option<Scalar>,
    pub step: Option<Scalar>,
    pub values: Option<Vec<Scalar>>,
    pub alphabet: Option<Scalar>,
    pub length: Option<Field>,
    pub join: Option<Vec<Field>>,
    /// Stands for this many such fields, each with a value of its own.
    pub repeat: Option<u32>,
}

/// Takes `1e9` too.
fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let Some(Scalar(text)) = Option::deserialize(deserializer)? else { return Ok(None) };
    Decimal::whole(&text).map(Some).map_err(D::Error::custom)
}

impl From<Scalar> for Field {
    fn from(scalar: Scalar) -> Self {
        Field::Constant(scalar)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Field;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a constant, a list, or a map such as {from: 0, to: 9}")
            }

            visit_scalars!();

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Field, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Field::List)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Field, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(map)).map(Field::Map)
            }
        }
        deserializer.deserialize_any(Any)
    }
}
