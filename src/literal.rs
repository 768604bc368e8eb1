//! Keeps names and paths from being interpreted.
//!
//! Tokens are replaced before YAML is parsed, and commands are shell text. So that a folder
//! called `it's $HOME` means itself in both, its special characters are moved to a private
//! Unicode range by [`protect`]. They come back at the last moment, through [`reveal`],
//! [`for_shell`], [`for_glob`] or [`for_regex`]. An ordinary path is the same at every step.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

const PROTECTED_BASE: u32 = 0x10_FF00;

/// Whether the character means nothing to a shell.
pub fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/._-+=,:@%".contains(c) || !c.is_ascii()
}

pub fn protect(text: &str) -> String {
    let protect = |c: char| match is_plain(c) && !",:+".contains(c) {
        true => c,
        false => char::from_u32(PROTECTED_BASE + c as u32).expect("ASCII fits in the range"),
    };
    text.chars().map(protect).collect()
}

pub fn protect_path(path: &Path) -> String {
    protect(&path.to_string_lossy())
}

fn original(c: char) -> Option<char> {
    (c as u32).checked_sub(PROTECTED_BASE).filter(|&code| code < 128).and_then(char::from_u32)
}

pub fn is_protected(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|c| original(c).is_some())
}

pub fn reveal(text: &str) -> Cow<'_, str> {
    match is_protected(text) {
        true => text.chars().map(|c| original(c).unwrap_or(c)).collect(),
        false => Cow::Borrowed(text),
    }
}

pub fn reveal_path(text: &str) -> PathBuf {
    Path::new(reveal(text).as_ref()).components().collect()
}

/// A pattern for the `glob` crate, in which each protected character matches only itself.
pub fn for_glob(text: &str) -> String {
    escaped(text, glob::Pattern::escape)
}

/// The same for a regular expression.
pub fn for_regex(text: &str) -> String {
    escaped(text, regex::escape)
}

fn escaped(text: &str, escape: fn(&str) -> String) -> String {
    let escape = |c: char| original(c).map_or_else(|| c.to_string(), |c| escape(&c.to_string()));
    text.chars().map(escape).collect()
}

/// Quotes each protected character to suit the quotes that the text has open around it.
pub fn for_shell(text: String) -> String {
    if !is_protected(&text) {
        return text;
    }
    let mut shell = String::with_capacity(text.len());
    let mut open_quote = None;
    let mut escaped = false;
    for c in text.chars() {
        match (original(c), open_quote) {
            (Some('\''), Some('\'')) => shell.push_str(r"'\''"),
            (Some(c @ ('$' | '`' | '"' | '\\')), Some('"')) => shell.extend(['\\', c]),
            (Some(c), Some(_)) => shell.push(c),
            (Some('\n'), None) => shell.push_str("'\n'"),
            (Some(c), None) => shell.extend(['\\', c]),
            (None, _) => shell.push(c),
        }
        if !escaped && matches!(c, '\'' | '"') && open_quote.is_none_or(|open| open == c) {
            open_quote = open_quote.xor(Some(c));
        }
        escaped = !escaped && c == '\\' && open_quote != Some('\'');
    }
    shell
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn every_ascii_character_reaches_a_program_unchanged_in_any_quotes() {
        let name: String = (1..128u8).map(char::from).collect();
        let protected = protect(&name);
        assert_eq!(reveal(&protected), name);
        let text = format!(r#"printf %s {protected} "\"{protected}" '\{protected}'"#);
        let printed = Command::new("bash").args(["-c", &for_shell(text)]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), format!("{name}\"{name}\\{name}"));
    }
}
