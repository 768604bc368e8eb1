//! ParTeCL's test file: an id, the inputs' fields and pieces of standard input on each line.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Config;
use crate::cases::draft::{Draft, refuse_nul};
use crate::cases::forms::{Form, Step, first_line, read_double_quoted, refuse_carriage_return};

pub struct Tests {
    config: Config,
    /// What `<name` is relative to.
    folder: PathBuf,
    /// The fields come in the order that the program takes them in.
    in_argv_order: bool,
}

impl Form for Tests {
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step> {
        let (line, size) = first_line(text);
        if line.trim_ascii().is_empty() {
            return Ok(Step::blank(size));
        }
        refuse_nul(line)?;
        let mut rest = read_field(line.trim_ascii(), &mut draft.id)?;
        let digits = draft.id.strip_prefix(b"-").unwrap_or(&draft.id);
        ensure!(
            digits.iter().all(u8::is_ascii_digit),
            "a test starts with its number, not `{}`",
            String::from_utf8_lossy(&draft.id)
        );
        while !rest.is_empty() {
            if let [b'<', piece @ ..] = rest {
                rest = self.read_piece(piece.trim_ascii_start(), draft)?;
            } else {
                rest = read_field(rest, &mut draft.args)?;
                draft.args.push(0);
            }
        }
        if !self.in_argv_order {
            draft.args = self.arrange(&draft.args)?;
        }
        Ok(Step::case(size))
    }
}

impl Tests {
    pub fn new(config: Config, path: &Path) -> Self {
        let in_argv_order =
            (1..).zip(&config.inputs).all(|(at, input)| input.argv_index == Some(at));
        Tests { config, folder: path.parent().unwrap_or(path).to_owned(), in_argv_order }
    }

    /// Each piece becomes a line, so that one call of `fgets` or `scanf` takes it.
    fn read_piece<'a>(&self, text: &'a [u8], draft: &mut Draft) -> Result<&'a [u8]> {
        ensure!(!text.is_empty(), "`<` needs quoted text or the name of a file");
        let start = draft.stdin.len();
        let rest = read_field(text, &mut draft.stdin)?;
        if text[0] != b'"' {
            let name = draft.stdin.split_off(start);
            draft.append_input(self.folder.join(OsStr::from_bytes(&name)))?;
        }
        if !draft.stdin[start..].ends_with(b"\n") {
            draft.stdin.push(b'\n');
        }
        Ok(rest)
    }

    /// Puts each scalar at its place in `argv`, and then the arrays and any further fields.
    fn arrange(&self, args: &[u8]) -> Result<Vec<u8>> {
        let mut fields = args.split_inclusive(|&byte| byte == 0);
        let mut argv: Vec<&[u8]> = vec![b"\0"; self.config.last_scalar_index()];
        for input in &self.config.inputs {
            let name = &input.declared.name;
            let mut next = || fields.next().with_context(|| format!("too few fields for `{name}`"));
            if let Some(index) = input.argv_index {
                argv[index - 1] = next()?;
            } else if let Some(size) = &input.declared.size {
                for _ in 0..self.array_size(size, &argv)? {
                    argv.push(next()?);
                }
            }
        }
        argv.extend(fields);
        Ok(argv.concat())
    }

    fn array_size(&self, size: &str, argv: &[&[u8]]) -> Result<usize> {
        let text = match self.config.argv_index_of(size) {
            Some(index) => String::from_utf8_lossy(argv[index - 1]),
            None => size.into(),
        };
        let text = text.trim_end_matches('\0');
        text.parse().ok().with_context(|| format!("`{size}` is `{text}`, not the size of an array"))
    }
}

/// Appends the field that `text` starts with, and returns the text from the next field on.
fn read_field<'a>(text: &'a [u8], field: &mut Vec<u8>) -> Result<&'a [u8]> {
    let after = if let [b'"', inside @ ..] = text {
        read_double_quoted(inside, b"\"\\", field)?
    } else {
        let size = text.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        field.extend_from_slice(&text[..size]);
        &text[size..]
    };
    let mut gap = after.iter().copied().take_while(u8::is_ascii_whitespace);
    gap.try_for_each(refuse_carriage_return)?;
    Ok(after.trim_ascii_start())
}
