//! One test case, and what it expects.

use std::borrow::Cow;

/// The `argv[0]` of every case on every device.
pub const PROGRAM_NAME: &str = "program";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub id: String,
    pub args: Vec<Vec<u8>>,
    pub stdin: Vec<u8>,
    pub expected: Expected,
    /// The JSON text of the case's `meta`, which `record` carries along.
    pub meta: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expected {
    pub stdout: Option<Vec<u8>>,
    /// CRLF equals LF and one final newline is ignored. `stdout` is already in that plain form.
    pub loose_newlines: bool,
    pub exit: Option<u8>,
}

impl Expected {
    pub fn accepts_output(&self, actual: &[u8]) -> bool {
        match &self.stdout {
            None => true,
            Some(expected) if self.loose_newlines => *expected == *Self::plain_newlines(actual),
            Some(expected) => expected == actual,
        }
    }

    /// Turns CRLF into LF and drops one final newline.
    #[inline]
    pub fn plain_newlines(text: &[u8]) -> Cow<'_, [u8]> {
        let text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
        if memchr::memchr(b'\r', text).is_none() {
            return Cow::Borrowed(text);
        }
        let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
        Cow::Owned(kept.map(|at| text[at]).collect())
    }
}
