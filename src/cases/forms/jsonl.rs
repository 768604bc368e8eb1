//! A JSON object per line.
//!
//! serde_json defines the form and words the errors. Usual lines never reach it: a scanner copies
//! them straight into the draft, several times faster, and gives up on anything else.

use anyhow::{Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Form, Step, first_line};
use crate::cases::draft::Draft;
use crate::cases::object::CaseObject;

pub struct Jsonl;

impl Form for Jsonl {
    #[inline]
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        if let Some(size) = (Scanner { text, at: 0, high_bits: 0 }).line(draft) {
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

const ONES: u64 = u64::MAX / 255;
const HIGH_BITS: u64 = ONES * 0x80;

/// Marks the high bit of the first byte below `limit`. Later marks mean nothing.
#[inline]
fn first_below(bytes: u64, limit: u8) -> u64 {
    bytes.wrapping_sub(ONES * u64::from(limit)) & !bytes & HIGH_BITS
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// Collected from strings, to tell whether the line may hold more than ASCII.
    high_bits: u64,
}

impl<'a> Scanner<'a> {
    /// Gives the size of the line.
    #[inline]
    fn line(mut self, draft: &mut Draft) -> Option<usize> {
        self.expect(b'{')?;
        let mut seen = 0;
        loop {
            let key = self.member(draft)?;
            (seen & key == 0).then_some(())?;
            seen |= key;
            match self.token()? {
                b',' => {}
                b'}' => break,
                _ => return None,
            }
        }
        self.skip(b"\r");
        self.expect(b'\n')?;
        let is_text =
            self.high_bits & HIGH_BITS == 0 || str::from_utf8(&self.text[..self.at]).is_ok();
        is_text.then_some(self.at)
    }

    /// Gives a bit that stands for the key.
    #[inline]
    fn member(&mut self, draft: &mut Draft) -> Option<u8> {
        self.expect(b'"')?;
        if self.key(b"args\"") {
            self.args(&mut draft.args).and(Some(1))
        } else if self.key(b"stdout\"") {
            draft.has_stdout = true;
            self.string(&mut draft.stdout).and(Some(2))
        } else if self.key(b"id\"") {
            self.word(&mut draft.id).and(Some(4))
        } else if self.key(b"exit\"") {
            let add = |sum: u8, digit: &u8| sum.checked_mul(10)?.checked_add(digit - b'0');
            self.peek()?;
            draft.exit = Some(self.integer()?.iter().try_fold(0, add)?);
            Some(8)
        } else if self.key(b"stdin\"") {
            self.string(&mut draft.stdin).and(Some(16))
        } else if self.key(b"ran_on\"") {
            let size = draft.id.len();
            self.string(&mut draft.id)?;
            draft.id.truncate(size);
            Some(32)
        } else if self.key(b"stdout_base64\"") {
            draft.has_stdout = true;
            self.base64(&mut draft.stdout).and(Some(2))
        } else if self.key(b"stdin_base64\"") {
            self.base64(&mut draft.stdin).and(Some(16))
        } else if self.key(b"meta\"") {
            self.any_value(&mut draft.meta).and(Some(64))
        } else {
            None
        }
    }

    #[inline]
    fn skip<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        let found = self.text.get(self.at..).and_then(<[u8]>::first_chunk) == Some(literal);
        self.at += if found { N } else { 0 };
        found
    }

    #[inline]
    fn key<const N: usize>(&mut self, name: &[u8; N]) -> bool {
        let start = self.at;
        let found = self.skip(name) && self.expect(b':').is_some();
        self.at = if found { self.at } else { start };
        found
    }

    #[inline]
    fn peek(&mut self) -> Option<u8> {
        while self.skip(b" ") {}
        self.text.get(self.at).copied()
    }

    #[inline]
    fn token(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.token()? == byte).then_some(())
    }

    #[inline]
    fn args(&mut self, args: &mut Vec<u8>) -> Option<()> {
        self.expect(b'[')?;
        if self.skip(b"]") {
            return Some(());
        }
        loop {
            self.word(args)?;
            args.push(0);
            match self.token()? {
                b',' => {}
                b']' => return Some(()),
                _ => return None,
            }
        }
    }

    #[inline(always)]
    fn word(&mut self, out: &mut Vec<u8>) -> Option<()> {
        if self.peek()? == b'"' {
            return self.string(out);
        }
        let start = self.at;
        self.skip(b"-");
        self.integer()?;
        if self.skip(b".") {
            self.digits()?;
        }
        out.extend_from_slice(&self.text[start..self.at]);
        Some(())
    }

    #[inline]
    fn digits(&mut self) -> Option<&'a [u8]> {
        let rest = &self.text[self.at..];
        let count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        (count > 0).then(|| &rest[..count])
    }

    #[inline]
    fn integer(&mut self) -> Option<&'a [u8]> {
        self.digits().filter(|digits| !matches!(digits, [b'0', _, ..]))
    }

    /// Copies eight bytes at a time, and takes back those beyond a quote or an escape.
    #[inline(always)]
    fn string(&mut self, out: &mut Vec<u8>) -> Option<()> {
        self.expect(b'"')?;
        loop {
            let chunk: &[u8; 8] = self.text.get(self.at..)?.first_chunk()?;
            let bytes = u64::from_le_bytes(*chunk);
            let stops = first_below(bytes ^ (ONES * u64::from(b'"')), 1)
                | first_below(bytes ^ (ONES * u64::from(b'\\')), 1)
                | first_below(bytes, b' ');
            let plain = stops.trailing_zeros() as usize / 8;
            let size = out.len() + plain;
            out.extend_from_slice(chunk);
            out.truncate(size);
            self.high_bits |= bytes;
            self.at += plain;
            match chunk.get(plain) {
                None => {}
                Some(b'"') => {
                    self.at += 1;
                    return Some(());
                }
                Some(b'\\') => self.escape(out)?,
                Some(_) => return None,
            }
        }
    }

    #[inline]
    fn escape(&mut self, out: &mut Vec<u8>) -> Option<()> {
        out.push(match *self.text.get(self.at + 1)? {
            b'n' => b'\n',
            b't' => b'\t',
            b'r' => b'\r',
            byte @ (b'"' | b'\\' | b'/') => byte,
            _ => return None,
        });
        self.at += 2;
        Some(())
    }

    fn base64(&mut self, out: &mut Vec<u8>) -> Option<()> {
        self.expect(b'"')?;
        let rest = &self.text[self.at..];
        let size = memchr::memchr2(b'"', b'\n', rest)?;
        self.at += size;
        self.expect(b'"')?;
        BASE64_STANDARD.decode_vec(&rest[..size], out).ok()
    }

    fn any_value(&mut self, out: &mut String) -> Option<()> {
        let (rest, _) = first_line(&self.text[self.at..]);
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<&RawValue>();
        out.push_str(Some(values.next()?.ok()?.get()).filter(|&value| value != "null")?);
        self.at += values.byte_offset();
        Some(())
    }
}
