//! A line of shell-quoted words per case, optionally with `< FILE`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use memchr::memchr;

use super::plain::{copy_plain, line_break};
use super::{Form, Step, first_line, refuse_carriage_return};
use crate::cases::draft::{Draft, refuse_nul};

pub struct Words {
    /// What `< FILE` is relative to.
    pub cwd: PathBuf,
}

impl Form for Words {
    #[inline]
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        let args = &mut draft.args;
        let plain = copy_plain(text, b" \t", b"'\"\\<>#", args);
        let Some(ending) = line_break(&text[plain.size..]) else {
            args.clear();
            let (line, size) = first_line(text);
            self.split_quoted(line, draft)?;
            return Ok(Step::case(size));
        };
        if plain.has_gap {
            close_gaps(args);
        }
        if args.last().is_some_and(|&last| last != 0) {
            args.push(0);
        }
        let size = plain.size + ending;
        Ok(if args.is_empty() { Step::blank(size) } else { Step::case(size) })
    }
}

/// Drops each NUL that ends no word, without a branch on the data.
fn close_gaps(args: &mut Vec<u8>) {
    let (mut size, mut previous) = (0, 0);
    for at in 0..args.len() {
        let byte = args[at];
        args[size] = byte;
        size += usize::from(byte | previous != 0);
        previous = byte;
    }
    args.truncate(size);
}

impl Words {
    fn split_quoted(&self, line: &[u8], draft: &mut Draft) -> Result<()> {
        refuse_nul(line)?;
        let mut rest = skip_blanks(line);
        ensure!(
            !matches!(rest, [b'#'] | [b'#', b' ' | b'\t', ..]),
            "every line is a case, and this one looks like a comment; remove it, or quote the `#`"
        );
        let mut has_input = false;
        while let Some(&first) = rest.first() {
            ensure!(first != b'>', "output cannot be redirected; quote `>` to pass it on");
            if first == b'<' {
                ensure!(!has_input, "the case has a second `<`; quote it to pass it on");
                has_input = true;
                rest = self.read_input(skip_blanks(&rest[1..]), draft)?;
            } else {
                rest = read_word(rest, &mut draft.args)?;
                draft.args.push(0);
            }
            rest = skip_blanks(rest);
        }
        Ok(())
    }

    fn read_input<'a>(&self, text: &'a [u8], draft: &mut Draft) -> Result<&'a [u8]> {
        let start = draft.args.len();
        let rest = read_word(text, &mut draft.args)?;
        let name = &draft.args[start..];
        ensure!(!name.is_empty(), "`<` needs the name of a file; quote it to pass it on");
        if name != b"/dev/null" {
            draft.append_input(self.cwd.join(OsStr::from_bytes(name)))?;
        }
        draft.args.truncate(start);
        Ok(rest)
    }
}

fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

/// Appends the word that `text` starts with, and returns what follows it.
fn read_word<'a>(mut text: &'a [u8], word: &mut Vec<u8>) -> Result<&'a [u8]> {
    loop {
        text = match text {
            [] | [b' ' | b'\t' | b'<', ..] => return Ok(text),
            [b'\'', rest @ ..] => {
                let end = memchr(b'\'', rest).context("a ' quote is not closed on its line")?;
                word.extend_from_slice(&rest[..end]);
                &rest[end + 1..]
            }
            [b'"', rest @ ..] => read_double_quoted(rest, b"\"\\$`", word)?,
            [b'\\'] => bail!("the line ends in a backslash, but a case cannot go on to the next"),
            [b'\\', byte, rest @ ..] => {
                word.push(*byte);
                rest
            }
            [byte, rest @ ..] => {
                refuse_carriage_return(*byte)?;
                word.push(*byte);
                rest
            }
        };
    }
}

/// Appends up to the closing quote, and returns what follows it. A backslash stays unless it
/// comes before one of `escapable`.
pub fn read_double_quoted<'a>(
    mut text: &'a [u8],
    escapable: &[u8],
    word: &mut Vec<u8>,
) -> Result<&'a [u8]> {
    loop {
        let (byte, rest) = match text {
            [] => bail!("a \" quote is not closed on its line"),
            [b'"', rest @ ..] => return Ok(rest),
            [b'\\', byte, rest @ ..] if escapable.contains(byte) => (byte, rest),
            [byte, rest @ ..] => (byte, rest),
        };
        word.push(*byte);
        text = rest;
    }
}
