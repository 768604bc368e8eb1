//! Copies a usual line of JSONL straight into the draft, and gives up on any other.
//!
//! Each function takes the text from some point on, and gives what follows the part that it read.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::value::RawValue;

use super::first_line;
use crate::cases::draft::Draft;

const ONES: u64 = u64::MAX / 255;
const HIGH_BITS: u64 = ONES * 0x80;

/// Gives the size of the line.
#[inline]
pub fn scan_line(text: &[u8], draft: &mut Draft) -> Option<usize> {
    let mut rest = expect(text, b'{')?;
    let mut seen = 0;
    loop {
        let (key, after) = member(expect(rest, b'"')?, draft)?;
        (seen & key == 0).then_some(())?;
        seen |= key;
        match skip_spaces(after) {
            [b',', after @ ..] => rest = after,
            [b'}', b'\n', after @ ..] | [b'}', b'\r', b'\n', after @ ..] => {
                return Some(text.len() - after.len());
            }
            _ => return None,
        }
    }
}

/// Also gives a bit that stands for the key.
#[inline(always)]
fn member<'a>(text: &'a [u8], draft: &mut Draft) -> Option<(u8, &'a [u8])> {
    let value_of = |key: &[u8]| text.strip_prefix(key).map(skip_spaces);
    if let Some(value) = value_of(b"args\":") {
        Some((1, args(value, &mut draft.args)?))
    } else if let Some(value) = value_of(b"stdout\":") {
        draft.has_stdout = true;
        Some((2, string(value, &mut draft.stdout)?))
    } else if let Some(value) = value_of(b"id\":") {
        Some((4, word(value, &mut draft.id)?))
    } else if let Some(value) = value_of(b"exit\":") {
        let (digits, rest) = integer(value)?;
        let add = |sum: u8, digit: &u8| sum.checked_mul(10)?.checked_add(digit - b'0');
        draft.exit = Some(digits.iter().try_fold(0, add)?);
        Some((8, rest))
    } else if let Some(value) = value_of(b"stdin\":") {
        Some((16, string(value, &mut draft.stdin)?))
    } else if let Some(value) = value_of(b"ran_on\":") {
        draft.scratch.clear();
        Some((32, string(value, &mut draft.scratch)?))
    } else if let Some(value) = value_of(b"stdout_base64\":") {
        draft.has_stdout = true;
        Some((2, base64(value, &mut draft.stdout)?))
    } else if let Some(value) = value_of(b"stdin_base64\":") {
        Some((16, base64(value, &mut draft.stdin)?))
    } else {
        Some((64, any_value(value_of(b"meta\":")?, &mut draft.meta)?))
    }
}

#[inline(always)]
fn skip_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    text
}

#[inline(always)]
fn expect(text: &[u8], byte: u8) -> Option<&[u8]> {
    skip_spaces(text).strip_prefix(&[byte])
}

#[inline(always)]
fn args<'a>(text: &'a [u8], args: &mut Vec<u8>) -> Option<&'a [u8]> {
    let mut rest = text.strip_prefix(b"[")?;
    if let [b']', after @ ..] = rest {
        return Some(after);
    }
    loop {
        rest = word(skip_spaces(short_strings(rest, args)), args)?;
        args.push(0);
        match rest {
            [b',', after @ ..] => rest = after,
            _ => return expect(rest, b']'),
        }
    }
}

/// Takes as many arguments as are strings of under eight bytes with a comma after them. Those
/// are most of a large file, and need no check of their own for room.
#[inline(always)]
fn short_strings<'a>(mut text: &'a [u8], args: &mut Vec<u8>) -> &'a [u8] {
    const ROOM: usize = 64;
    let start = args.len();
    args.extend_from_slice(&[0; ROOM]);
    let places = &mut args[start..start + ROOM];
    let mut size = 0;
    while let Some(window @ [b'"', inside @ ..]) = text.first_chunk::<12>()
        && size <= ROOM - 8
    {
        let chunk: &[u8; 8] = inside.first_chunk().unwrap_or(&[0; 8]);
        let plain = plain_bytes(chunk);
        if plain == 8 || inside[plain..plain + 2] != *b"\"," {
            break;
        }
        places[size..size + 8].copy_from_slice(chunk);
        places[size + plain] = 0;
        size += plain + 1;
        text = &text[plain + 3..];
        if window[plain + 3] == b' ' {
            text = skip_spaces(text);
        }
    }
    args.truncate(start + size);
    text
}

#[inline(always)]
fn word<'a>(text: &'a [u8], out: &mut Vec<u8>) -> Option<&'a [u8]> {
    if text.starts_with(b"\"") {
        return string(text, out);
    }
    let mut rest = integer(text.strip_prefix(b"-").unwrap_or(text))?.1;
    if let [b'.', fraction @ ..] = rest {
        rest = digits(fraction)?.1;
    }
    out.extend_from_slice(&text[..text.len() - rest.len()]);
    Some(rest)
}

#[inline(always)]
fn digits(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then(|| text.split_at(count))
}

#[inline(always)]
fn integer(text: &[u8]) -> Option<(&[u8], &[u8])> {
    digits(text).filter(|(digits, _)| !matches!(digits, [b'0', _, ..]))
}

/// How many bytes come before the first quote, backslash, control character or byte beyond ASCII.
#[inline(always)]
fn plain_bytes(chunk: &[u8; 8]) -> usize {
    let bytes = u64::from_le_bytes(*chunk);
    // A subtraction sets the high bit of the first byte that is too small. Flipping bit 1 puts the
    // quote right above the control characters.
    let quote_or_control = (bytes ^ (ONES * 2)).wrapping_sub(ONES * 0x21);
    let backslash = (bytes ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
    ((quote_or_control | backslash | bytes) & HIGH_BITS).trailing_zeros() as usize / 8
}

/// Copies eight bytes at a time, and takes back those that are not plain.
#[inline(always)]
fn string<'a>(text: &'a [u8], out: &mut Vec<u8>) -> Option<&'a [u8]> {
    let mut rest = text.strip_prefix(b"\"")?;
    loop {
        let chunk = rest.first_chunk()?;
        let plain = plain_bytes(chunk);
        let size = out.len() + plain;
        out.extend_from_slice(chunk);
        out.truncate(size);
        rest = &rest[plain..];
        match rest {
            _ if plain == chunk.len() => {}
            [b'"', after @ ..] => return Some(after),
            [b'\\', b'n', after @ ..] => {
                out.push(b'\n');
                rest = after;
            }
            _ => rest = rare_character(rest, out)?,
        }
    }
}

fn rare_character<'a>(text: &'a [u8], out: &mut Vec<u8>) -> Option<&'a [u8]> {
    let (character, size) = match text {
        [b'\\', b't', ..] => ('\t', 2),
        [b'\\', b'r', ..] => ('\r', 2),
        [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => (char::from(*byte), 2),
        [b'\\', b'u', code @ ..] => {
            let add = |sum, &digit: &u8| Some(16 * sum + char::from(digit).to_digit(16)?);
            (char::from_u32(code.get(..4)?.iter().try_fold(0, add)?).filter(|&c| c != '\0')?, 6)
        }
        [0x80..=0xFF, ..] => {
            let character = text.get(..4)?.utf8_chunks().next()?.valid().chars().next()?;
            (character, character.len_utf8())
        }
        _ => return None,
    };
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    Some(&text[size..])
}

fn base64<'a>(text: &'a [u8], out: &mut Vec<u8>) -> Option<&'a [u8]> {
    let inside = text.strip_prefix(b"\"")?;
    let (encoded, rest) = inside.split_at(memchr::memchr2(b'"', b'\n', inside)?);
    BASE64_STANDARD.decode_vec(encoded, out).ok()?;
    rest.strip_prefix(b"\"")
}

fn any_value<'a>(text: &'a [u8], out: &mut String) -> Option<&'a [u8]> {
    let mut values =
        serde_json::Deserializer::from_slice(first_line(text).0).into_iter::<&RawValue>();
    out.push_str(Some(values.next()?.ok()?.get()).filter(|&value| value != "null")?);
    Some(&text[values.byte_offset()..])
}
