//! A JSON object per line.
//!
//! serde_json defines the form and words the errors. Usual lines never reach it, as `json_scan`
//! reads them several times faster.

use anyhow::{Result, anyhow, ensure};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::json_scan::scan_line;
use super::{Form, Step, first_line};
use crate::cases::draft::Draft;
use crate::cases::object::CaseObject;

pub struct Jsonl;

impl Form for Jsonl {
    #[inline]
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        if let Some(size) = scan_line(text, draft) {
            return Ok(Step::case(size));
        }
        draft.clear();
        parse_line(text, draft)
    }
}

fn parse_line(text: &[u8], draft: &mut Draft) -> Result<Step> {
    let (line, size) = first_line(text);
    let Some(&first) = line.trim_ascii_start().first() else { return Ok(Step::blank(size)) };
    ensure!(first == b'{', "expected one JSON object on each line, such as {{\"args\": [\"1\"]}}");
    let line = str::from_utf8(line).map_err(|_| {
        anyhow!("the line is not UTF-8; other bytes go in `stdin_base64` and `stdout_base64`")
    })?;
    let object: CaseObject<Spelled, &RawValue> = serde_json::from_str(line).map_err(|error| {
        let hint = if error.is_eof() { "; a case must be on one line" } else { "" };
        anyhow!("column {}: {}{hint}", error.column(), cause(&error))
    })?;
    object.fill(draft)?;
    Ok(Step::case(size))
}

/// The message without serde_json's own idea of the line.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// An argument. A number keeps its spelling, and a list is its elements joined by spaces.
struct Spelled(String);

impl Spelled {
    fn of(raw: &RawValue, depth: usize) -> serde_json::Result<String> {
        match raw.get().as_bytes()[0] {
            b'-' | b'0'..=b'9' | b't' | b'f' => Ok(raw.get().to_owned()),
            b'[' if depth < 8 => {
                let elements: Vec<&RawValue> = serde_json::from_str(raw.get())?;
                let words = elements.into_iter().map(|element| Self::of(element, depth + 1));
                Ok(words.collect::<Result<Vec<_>, _>>()?.join(" "))
            }
            _ => serde_json::from_str(raw.get()),
        }
    }
}

impl<'de> Deserialize<'de> for Spelled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = Self::of(<&RawValue>::deserialize(deserializer)?, 0);
        word.map(Spelled).map_err(|error| D::Error::custom(cause(&error)))
    }
}

impl AsRef<str> for Spelled {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
