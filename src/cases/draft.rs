//! The case being read, and the rules that it meets on its way into a block.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::files::{Attacher, append_file};
use super::limits::{ALL_ARGS_BYTES, ARG_BYTES, ARG_COUNT, MIB, STREAM_BYTES};
use super::{Block, Expected, Record};

/// Buffers that are filled anew for each case. An empty `id` or `meta` is an absent one.
#[derive(Debug, Default, PartialEq)]
pub struct Draft {
    pub id: Vec<u8>,
    /// Each argument ends in NUL.
    pub args: Vec<u8>,
    pub stdin: Vec<u8>,
    pub stdout: Vec<u8>,
    pub has_stdout: bool,
    pub exit: Option<u8>,
    pub meta: String,
    /// For a form's own use.
    pub scratch: Vec<u8>,
    files: Vec<u8>,
    /// The files that standard input came from.
    input_paths: Vec<PathBuf>,
}

impl Draft {
    #[inline]
    pub fn clear(&mut self) {
        self.id.clear();
        self.args.clear();
        self.stdin.clear();
        self.stdout.clear();
        self.has_stdout = false;
        self.exit = None;
        self.meta.clear();
        self.files.clear();
        self.input_paths.clear();
    }

    pub fn append_input(&mut self, path: PathBuf) -> Result<()> {
        append_file(&path, &mut self.stdin)?;
        self.input_paths.push(path);
        Ok(())
    }

    #[inline]
    pub fn push_arg(&mut self, arg: &[u8]) -> Result<()> {
        refuse_nul(arg)?;
        self.args.extend_from_slice(arg);
        self.args.push(0);
        Ok(())
    }

    pub fn set_exit(&mut self, text: &str) -> Result<()> {
        // Data frames write a column with gaps as floats.
        let exit = text.strip_suffix(".0").unwrap_or(text).parse().ok().with_context(|| {
            format!(
                "`exit` is `{text}`, not a status from 0 to 255 (a crash is 128 plus the signal)"
            )
        })?;
        self.exit = Some(exit);
        Ok(())
    }
}

#[inline]
pub fn refuse_nul(arg: &[u8]) -> Result<()> {
    ensure!(!arg.contains(&0), "an argument cannot hold a NUL byte");
    Ok(())
}

/// What holds for all the cases of a source.
pub struct Rules {
    pub has_oracle: bool,
    pub loose_newlines: bool,
    pub attacher: Option<Attacher>,
    /// When present, the files that cases name are gathered here in place of being attached.
    pub named_files: Option<Mutex<BTreeSet<PathBuf>>>,
}

impl Rules {
    /// Checks the draft and adds it to the block.
    #[inline(always)]
    pub fn admit(&self, draft: &mut Draft, block: &mut Block) -> Result<()> {
        ensure!(
            self.has_oracle || draft.has_stdout || draft.exit.is_some(),
            "the case expects nothing; give it `stdout` or `exit` (`gpubench record` writes them), \
             or set `validate.reference` or `validate.expect_exit`"
        );
        if draft.args.len() > ARG_COUNT {
            check_arg_sizes(draft.args.split_inclusive(|&byte| byte == 0).map(<[u8]>::len))?;
        }
        check_stream_size("standard input", draft.stdin.len())?;
        check_stream_size("expected output", draft.stdout.len())?;
        match (&self.attacher, &self.named_files) {
            (Some(attacher), Some(named)) => {
                let paths = draft.input_paths.drain(..).chain(attacher.candidates(&draft.args));
                named.lock().expect("no panic while locked").extend(paths);
            }
            (Some(attacher), None) => attacher.attach(&draft.args, &mut draft.files),
            (None, _) => {}
        }
        let stdout = match self.loose_newlines {
            true => Expected::plain_newlines(&draft.stdout),
            false => Cow::Borrowed(&draft.stdout[..]),
        };
        let record = Record {
            args: &draft.args,
            stdin: &draft.stdin,
            stdout: draft.has_stdout.then_some(&stdout),
            loose_newlines: self.loose_newlines,
            exit: draft.exit,
            files: &draft.files,
        };
        let id = (!draft.id.is_empty()).then(|| {
            str::from_utf8(&draft.id)
                .map_or_else(|_| String::from_utf8_lossy(&draft.id), Cow::Borrowed)
        });
        block.push(record, id.as_deref(), (!draft.meta.is_empty()).then_some(&draft.meta));
        Ok(())
    }
}

/// Each size counts the argument's NUL.
pub fn check_arg_sizes(sizes: impl Iterator<Item = usize>) -> Result<()> {
    let mut total = 0;
    for (number, size) in (1..).zip(sizes) {
        total += size;
        ensure!(size <= ARG_BYTES + 1, "argument {number} is over the limit of {ARG_BYTES} bytes");
        ensure!(number <= ARG_COUNT, "the case is over the limit of {ARG_COUNT} arguments");
        ensure!(
            total <= ALL_ARGS_BYTES,
            "the arguments are over the limit of {} MiB",
            ALL_ARGS_BYTES / MIB
        );
    }
    Ok(())
}

#[inline]
pub fn check_stream_size(what: &str, size: usize) -> Result<()> {
    ensure!(size <= STREAM_BYTES, "{what} is over the limit of {} MiB", STREAM_BYTES / MIB);
    Ok(())
}
