//! The little of LLVM's textual IR that linking reads and edits: symbols, strings and calls.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

/// What is defined, by name. Variables, and functions that take or return aggregates, have no
/// signature.
pub type Symbols = HashMap<String, Option<Signature>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    Void,
    Integer(u32),
    Pointer,
    Float,
    Double,
}

impl Scalar {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "void" => Scalar::Void,
            "ptr" => Scalar::Pointer,
            "float" => Scalar::Float,
            "double" => Scalar::Double,
            _ => Scalar::Integer(word.strip_prefix('i')?.parse().ok()?),
        })
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Scalar::Void => f.write_str("void"),
            Scalar::Integer(bits) => write!(f, "i{bits}"),
            Scalar::Pointer => f.write_str("ptr"),
            Scalar::Float => f.write_str("float"),
            Scalar::Double => f.write_str("double"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub result: Scalar,
    pub parameters: Vec<Scalar>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub scalar: Scalar,
    pub value: String,
}

/// A direct call whose arguments and result are all scalars.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub target: Option<String>,
    pub result: Scalar,
    pub callee: String,
    pub arguments: Vec<Operand>,
    pub variadic: bool,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^  (?:(%\S+) = )?(?:(?:no)?tail )?call [^@%]*?(\w+) (\([^()]*\) )?@([\w.$]+)\((.*)$")
});
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^define ([^@]*?)(\S+) @([\w.$]+)\((.*)$"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"^@([\w.$]+) = (\w+)"));
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^(@\.str[.\d]*) = private unnamed_addr constant (\[\d+ x i8\] c"(.*)"), (align \d+)$"#)
});
static NAMED_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^@([\w.]+) = (internal |hidden )constant (.*), (align \d+)$"));
static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?:select i1 [%\w.]+(?:, ptr @[\w.]+){2}|phi ptr(?:,? \[ @[\w.]+, %[\w.]+ \])+)$")
});
/// A quoted text, which is passed over, or a global's name.
static GLOBAL_NAME: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"]*"|@([\w.$]+)"#));

impl Call {
    pub fn parse(line: &str) -> Option<Self> {
        let parts = CALL.captures(line)?;
        let arguments = list_items(&parts[5]).into_iter().map(operand);
        Some(Call {
            target: parts.get(1).map(|name| name.as_str().to_owned()),
            result: Scalar::parse(&parts[2])?,
            callee: parts[4].to_owned(),
            arguments: arguments.collect::<Option<_>>()?,
            variadic: parts.get(3).is_some(),
        })
    }

    /// The instruction, for a callee with this signature.
    pub fn text(&self, signature: &Signature) -> String {
        let target = self.target.as_ref().map(|name| format!("{name} = ")).unwrap_or_default();
        let arguments =
            self.arguments.iter().map(|argument| format!("{} {}", argument.scalar, argument.value));
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        format!(
            "  {target}call {} ({}) @{}({arguments})",
            self.result,
            signature.parameter_list(),
            self.callee
        )
    }
}

impl Signature {
    pub fn parameter_list(&self) -> String {
        let parameters = self.parameters.iter().map(Scalar::to_string);
        parameters.chain(self.variadic.then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
    }

    fn parse(result: &str, list: &str) -> Option<Self> {
        let mut items = list_items(list);
        let variadic = items.pop_if(|item| *item == "...").is_some();
        let parameters = items.into_iter().map(|item| Some(operand(item)?.scalar));
        Some(Signature {
            result: Scalar::parse(result)?,
            parameters: parameters.collect::<Option<_>>()?,
            variadic,
        })
    }
}

/// The comma-separated items before the parenthesis that closes the list.
fn list_items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                items.push(text[start..at].trim());
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            _ => {}
        }
    }
    items.retain(|item| !item.is_empty());
    items
}

fn operand(text: &str) -> Option<Operand> {
    let (scalar, mut value) = text.split_once(' ')?;
    if value.contains("byval(") || value.contains("sret(") {
        return None;
    }
    for attribute in ["noalias ", "noundef ", "nonnull ", "signext ", "zeroext "] {
        value = value.strip_prefix(attribute).unwrap_or(value);
    }
    Some(Operand { scalar: Scalar::parse(scalar)?, value: value.to_owned() })
}

/// The string literals that an operand may be, as in `printf(first ? "%d" : " %d", n)`.
pub struct Choice {
    pub literals: Vec<String>,
    /// Which of them it is.
    pub position: Operand,
    /// A line, and the instruction to add to it for `position` to exist.
    pub computed_by: Option<(usize, String)>,
}

/// The IR of one source file.
pub struct Unit {
    pub lines: Vec<String>,
}

impl Unit {
    pub fn parse(text: &str) -> Self {
        Unit { lines: text.lines().map(str::to_owned).collect() }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Gives it to every function.
    pub fn add_attribute(&mut self, attribute: &str) {
        for line in self.lines.iter_mut().filter(|line| line.starts_with("attributes #")) {
            line.insert_str(line.len() - 1, &format!("{attribute} "));
        }
    }

    /// Makes constants variables in read-only memory, because LLVM would delete a store to a
    /// constant rather than let it fault. It makes a named one constant again if nothing stores to it.
    pub fn protect_constants(&mut self) {
        let literal = r#"$1 = private unnamed_addr externally_initialized global $2, section ".rodata$1", $4"#;
        let named = r#"@$1 = ${2}global $3, section ".rodata.$1", $4"#;
        for line in self
            .lines
            .iter_mut()
            .filter(|line| line.starts_with('@') && !line.contains(", section "))
        {
            *line = NAMED_CONSTANT.replace(&LITERAL.replace(line, literal), named).into_owned();
        }
    }

    pub fn uses_long_double(&self) -> bool {
        let instructions = self.lines.iter().filter(|line| line.starts_with("  "));
        instructions.flat_map(|line| line.split([' ', ','])).any(|word| word == "fp128")
    }

    /// The definitions that other units can see.
    pub fn exported(&self) -> Symbols {
        self.definitions(|linkage| {
            !["internal", "private", "external", "extern_weak", "available_externally"]
                .iter()
                .any(|hidden| linkage.starts_with(hidden))
        })
    }

    pub fn defined(&self) -> Symbols {
        self.definitions(|linkage| !linkage.starts_with("extern"))
    }

    fn definitions(&self, wanted: impl Fn(&str) -> bool) -> Symbols {
        let definition = |line: &String| {
            if let Some(parts) = FUNCTION.captures(line) {
                let signature = Signature::parse(&parts[2], &parts[4]);
                return wanted(&parts[1]).then(|| (parts[3].to_owned(), signature));
            }
            let parts = VARIABLE.captures(line)?;
            wanted(&parts[2]).then(|| (parts[1].to_owned(), None))
        };
        self.lines.iter().filter(|line| !line.starts_with(' ')).filter_map(definition).collect()
    }

    /// String literals by operand (`@.str.1`), up to their first NUL.
    pub fn literals(&self) -> HashMap<String, Vec<u8>> {
        let literals = self.lines.iter().filter_map(|line| LITERAL.captures(line));
        literals.map(|parts| (parts[1].to_owned(), unescape(&parts[3]))).collect()
    }

    /// For an operand of the instruction on line `at`.
    pub fn choice_of_literals(&self, at: usize, operand: &str) -> Option<Choice> {
        let integer = |value| Operand { scalar: Scalar::Integer(32), value };
        if operand.starts_with('@') {
            let literals = vec![operand.to_owned()];
            return Some(Choice { literals, position: integer("0".to_owned()), computed_by: None });
        }
        let start = format!("  {operand} = ");
        let mut function =
            (0..at).rev().take_while(|&line| !self.lines[line].starts_with("define"));
        let line = function.find(|&line| self.lines[line].starts_with(&start))?;
        let instruction = &CHOICE.captures(&self.lines[line][start.len()..])?[0];
        let mut literals = Vec::new();
        let numbered = GLOBAL_NAME.replace_all(instruction, |name: &Captures| {
            literals.push(name[0].to_owned());
            (literals.len() - 1).to_string()
        });
        let position = format!("%choice{at}");
        let added = format!("\n  {position} = {}", numbered.replace("ptr ", "i32 "));
        Some(Choice { literals, position: integer(position), computed_by: Some((line, added)) })
    }

    pub fn rename(&mut self, new_names: &HashMap<String, String>) {
        for line in self.lines.iter_mut().filter(|line| line.contains('@')) {
            let renamed = GLOBAL_NAME.replace_all(line, |parts: &Captures| {
                let new_name = parts.get(1).and_then(|name| new_names.get(name.as_str()));
                new_name.map_or_else(|| parts[0].to_owned(), |name| format!("@{name}"))
            });
            *line = renamed.into_owned();
        }
    }
}

fn unescape(text: &str) -> Vec<u8> {
    let escaped = text.replace("\\\\", "\\5C").replace('%', "%25").replace('\\', "%");
    percent_encoding::percent_decode_str(&escaped).take_while(|&byte| byte != 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_keeps_nested_operands_whole() {
        let line = "  %4 = call i32 (ptr, ...) @printf(ptr noundef @.str, ptr noundef getelementptr inbounds ([2 x i8], ptr @b, i64 0, i64 1)) #3";
        let call = Call::parse(line).unwrap();
        assert_eq!((call.callee.as_str(), call.variadic), ("printf", true));
        assert_eq!(
            call.arguments[1].value,
            "getelementptr inbounds ([2 x i8], ptr @b, i64 0, i64 1)"
        );
    }

    #[test]
    fn literals_are_unescaped_and_never_renamed() {
        let mut unit = Unit::parse(
            r#"@.str = private unnamed_addr constant [9 x i8] c"@f %41\\\0A\00", align 1"#,
        );
        unit.rename(&HashMap::from([("f".to_owned(), "g".to_owned())]));
        assert_eq!(unit.literals()["@.str"], b"@f %41\\\n");
    }
}
