//! Regular expressions in Python's syntax, which PCVS suites use.

use std::iter::Peekable;
use std::str::Chars;

/// `$` in Python: the end, or just before a final newline.
pub const END: &str = r"(?=\n?\z)";
/// The same for an engine without look-ahead, where only the fact of a match counts.
pub const END_CONSUMING: &str = r"(?:\n?\z)";

/// Rewrites what the regex crates would read differently. `end` is [`END`] or [`END_CONSUMING`].
pub fn from_python(pattern: &str, end: &str) -> String {
    let flags = pattern.split("(?").skip(1).map(|rest| rest.split([')', ':']).next().unwrap_or(""));
    let is_multi_line =
        flags.into_iter().any(|it| it.contains('m') && it.chars().all(|c| "aimsux".contains(c)));
    let mut rewritten = String::with_capacity(pattern.len() + 8);
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(&mut chars, &mut rewritten),
            '[' => class(&mut chars, &mut rewritten),
            '{' => brace(&mut chars, &mut rewritten),
            '$' if !is_multi_line => rewritten.push_str(end),
            _ => rewritten.push(c),
        }
    }
    rewritten
}

fn escape(chars: &mut Peekable<Chars<'_>>, rewritten: &mut String) {
    match chars.next() {
        Some('Z') => rewritten.push_str(r"\z"),
        Some('0') => {
            let mut digit = || chars.next_if(|c| c.is_digit(8))?.to_digit(8);
            let code = [digit(), digit()].into_iter().flatten().fold(0, |code, it| code * 8 + it);
            rewritten.push_str(&format!(r"\x{code:02x}"));
        }
        Some(c) if c == '<' || c == '>' || !c.is_ascii() => rewritten.push(c),
        other => rewritten.extend(['\\'].into_iter().chain(other)),
    }
}

/// Python has no nested classes or set operators. POSIX names such as `[:digit:]` are kept.
fn class(chars: &mut Peekable<Chars<'_>>, rewritten: &mut String) {
    rewritten.push('[');
    rewritten.extend(chars.next_if_eq(&'^'));
    let start = rewritten.len();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(chars, rewritten),
            ']' if rewritten.len() > start => return rewritten.push(']'),
            '[' if is_posix_name(chars) => {
                rewritten.push('[');
                rewritten.extend(chars.take_while(|&c| c != ']').chain([']']));
            }
            '-' if rewritten.len() == start || rewritten.ends_with('-') => {
                rewritten.push_str(r"\x2d")
            }
            '[' | ']' | '&' | '~' => rewritten.extend(['\\', c]),
            _ => rewritten.push(c),
        }
    }
}

fn is_posix_name(chars: &Peekable<Chars<'_>>) -> bool {
    let inside: String = chars.clone().take_while(|&c| c != ']').collect();
    let name = inside.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
    name.is_some_and(|name| name.len() >= 4 && name.chars().all(|c| c.is_ascii_lowercase()))
}

/// A brace that does not open a count is itself.
fn brace(chars: &mut Peekable<Chars<'_>>, rewritten: &mut String) {
    let mut ahead = chars.clone();
    let count: String =
        std::iter::from_fn(|| ahead.next_if(|c| c.is_ascii_digit() || *c == ',')).collect();
    let is_count =
        ahead.next() == Some('}') && !count.is_empty() && count.matches(',').count() <= 1;
    rewritten.push_str(match is_count {
        true if count.starts_with(',') => "{0",
        true => "{",
        false => r"\{",
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_what_they_match_in_python() {
        for (pattern, text, matches) in [
            ("^42$", "42\n", true),
            ("^42$", "42\n\n", false),
            ("(?m)^b$", "a\nb\nc", true),
            (r"a\Z", "a\n", false),
            (r"vector\<int\>", "vector<int>", true),
            ("struct {", "struct {", true),
            ("^a{,2}b{2}{x}", "bb{x}", true),
            ("^[[]a[]]$", "[a]", true),
            ("^[a&&b~~]+$", "a&~", true),
            ("^[+--]+$", "+,-", true),
            ("^[[:digit:]x]+$", "1x", true),
            (r"\033\[0m", "\x1b[0m", true),
            (r"(?P<n>a)(?P=n)(?!b)", "aab", false),
        ] {
            let regex = fancy_regex::Regex::new(&from_python(pattern, END)).unwrap();
            assert_eq!(regex.is_match(text).unwrap(), matches, "{pattern}");
        }
    }
}
