//! Splits a row of CSV or TSV into cells.
//!
//! Quoting is strict, where a lenient reader would take the rest of the file into a cell whose
//! quote is left open, and so drop its cases.

use anyhow::{Result, bail};
use memchr::memchr;

use super::{Step, refuse_carriage_return};

#[derive(Clone, Copy, Default)]
pub struct Dialect {
    pub delimiter: u8,
    /// The header has a space after each delimiter, so spaces around cells are layout.
    pub padded: bool,
}

impl Dialect {
    /// Passes each cell of the row that `text` starts with to `take`. `quoted` is scratch space.
    #[inline]
    pub fn split(
        self,
        text: &[u8],
        quoted: &mut Vec<u8>,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Step> {
        let (mut rest, mut spans_lines) = (text, false);
        loop {
            rest = self.skip_padding(rest);
            if let [b'"', inside @ ..] = rest {
                let Some(after) = unquote(inside, quoted) else { return Ok(Step::INCOMPLETE) };
                spans_lines = true;
                take(quoted)?;
                rest = self.skip_padding(after);
            } else {
                let is_end = |&byte: &u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
                let (cell, after) = rest.split_at(rest.iter().position(is_end).unwrap_or(0));
                take(if self.padded { cell.trim_ascii_end() } else { cell })?;
                rest = after;
            }
            match rest {
                [byte, after @ ..] if *byte == self.delimiter => rest = after,
                [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] => {
                    return Ok(Step { spans_lines, ..Step::case(text.len() - after.len()) });
                }
                _ => {
                    refuse_carriage_return(rest[0])?;
                    bail!("text follows a closing quote; write a quote inside a cell as \"\"");
                }
            }
        }
    }

    #[inline]
    fn skip_padding(self, text: &[u8]) -> &[u8] {
        &text[text.iter().take_while(|&&byte| self.padded && byte == b' ').count()..]
    }
}

/// Reads up to the closing quote, if there is one, and returns what follows it.
fn unquote<'a>(mut text: &'a [u8], cell: &mut Vec<u8>) -> Option<&'a [u8]> {
    cell.clear();
    loop {
        let quote = memchr(b'"', text)?;
        let is_doubled = text.get(quote + 1) == Some(&b'"');
        cell.extend_from_slice(&text[..quote + usize::from(is_doubled)]);
        text = &text[quote + 1 + usize::from(is_doubled)..];
        if !is_doubled {
            return Some(text);
        }
    }
}
