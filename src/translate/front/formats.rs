//! Splits constant `printf` and `scanf` formats into calls for their pieces.
//!
//! A device then parses no format, and a program that prints only integers carries no code for
//! floats. A format with anything unusual in it is left to the general function.

use std::fmt::Write;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::bytes::{Captures, Regex};

use super::ir::{Call, Scalar, Signature, Unit};

struct Formatter {
    name: &'static str,
    /// The position of the format among the arguments.
    format_at: usize,
    /// C that defines `stream`, given the arguments `a0`, `a1`...
    open: &'static str,
    close: &'static str,
}

const CLOSE_STRING: &str = "__clc_string_close(stream);";

#[rustfmt::skip]
const FORMATTERS: [Formatter; 7] = [
    Formatter { name: "printf", format_at: 0, open: "FILE *stream = stdout;", close: "" },
    Formatter { name: "fprintf", format_at: 1, open: "FILE *stream = a0;", close: "" },
    Formatter { name: "sprintf", format_at: 1, open: "FILE stream[1]; __clc_string_open(stream, a0, (size_t)-1);", close: CLOSE_STRING },
    Formatter { name: "snprintf", format_at: 2, open: "FILE stream[1]; __clc_string_open(stream, a0, a1);", close: CLOSE_STRING },
    Formatter { name: "scanf", format_at: 0, open: "FILE *stream = stdin;", close: "" },
    Formatter { name: "fscanf", format_at: 1, open: "FILE *stream = a0;", close: "" },
    Formatter { name: "sscanf", format_at: 1, open: "FILE stream[1]; __clc_string_open_read(stream, a0);", close: "" },
];

/// Literal text up to this long is printed byte by byte, which reads no memory.
const SHORT_TEXT: usize = 4;

/// Redirects the calls in `units` to functions whose C is added to `glue`.
pub fn split_constant_formats(units: &mut [Unit], glue: &mut String) {
    let mut functions = IndexSet::new();
    for unit in units {
        let literals = unit.literals();
        let mut declarations = IndexSet::new();
        for at in 0..unit.lines.len() {
            let Some(mut call) = Call::parse(&unit.lines[at]) else { continue };
            let Some(formatter) = FORMATTERS.iter().find(|known| known.name == call.callee) else {
                continue;
            };
            let format = call.arguments.get(formatter.format_at);
            let (Some(format), Scalar::Integer(32)) = (format, call.result) else { continue };
            let Some(choice) = unit.choice_of_literals(at, &format.value) else { continue };
            call.arguments[formatter.format_at] = choice.position.clone();
            let parameters = call.arguments.iter().map(|argument| argument.scalar).collect();
            let signature = Signature { result: call.result, parameters, variadic: false };
            let formats = choice.literals.iter().map(|name| literals.get(name));
            let Some(function) = function_text(formatter, formats, &signature.parameters) else {
                continue;
            };
            call.callee = format!("__clc_format_{}", functions.insert_full(function).0);
            let list = signature.parameter_list();
            declarations.insert(format!("declare i32 @{}({list})", call.callee));
            unit.lines[at] = call.text(&signature);
            if let Some((line, instruction)) = choice.computed_by {
                unit.lines[line].push_str(&instruction);
            }
        }
        unit.lines.extend(declarations);
    }
    for (number, function) in functions.iter().enumerate() {
        let _ =
            writeln!(glue, "__attribute__((always_inline)) int __clc_format_{number}{function}");
    }
}

/// The parameter list and the body. In the format's place comes its position among `formats`.
fn function_text<'a>(
    formatter: &Formatter,
    formats: impl Iterator<Item = Option<&'a Vec<u8>>>,
    parameters: &[Scalar],
) -> Option<String> {
    let declared = parameters.iter().enumerate().map(|(position, scalar)| {
        let c_type = match scalar {
            Scalar::Integer(32) => "int",
            Scalar::Integer(64) => "long",
            Scalar::Pointer => "void *",
            Scalar::Double => "double",
            _ => return None,
        };
        Some(format!("{c_type} a{position}"))
    });
    let declared = declared.collect::<Option<Vec<_>>>()?.join(", ");
    let Formatter { name, format_at, open, close } = formatter;
    let split = if name.ends_with("printf") { printing } else { scanning };
    let branches = formats.enumerate().map(|(position, format)| {
        let pieces = split(format?, &mut Values { parameters, next: format_at + 1 })?;
        Some(format!("if (a{format_at} == {position}) {{\n{pieces}}}\n"))
    });
    let branches: String = branches.collect::<Option<_>>()?;
    Some(format!("({declared}) {{\n{open}\nint count = 0;\n{branches}{close}\nreturn count;\n}}"))
}

/// The arguments that conversions have yet to take.
struct Values<'a> {
    parameters: &'a [Scalar],
    next: usize,
}

impl Values<'_> {
    /// Integers and pointers stand in for each other, as they do in x86-64 registers.
    fn take(&mut self, c_type: &str) -> Option<String> {
        let position = self.next;
        self.next += 1;
        match (self.parameters.get(position)?, c_type) {
            (Scalar::Double, "double") => Some(format!("a{position}")),
            (Scalar::Double, _) | (_, "double") => None,
            (Scalar::Integer(32), _) => {
                Some(format!("({c_type})(unsigned long)(unsigned)a{position}"))
            }
            _ => Some(format!("({c_type})(long)a{position}")),
        }
    }

    /// A width or precision: digits, or `*` for the next argument.
    fn number(&mut self, text: &str) -> Option<String> {
        match text {
            "*" => self.take("int"),
            "" => Some("0".to_owned()),
            digits => Some(digits.parse::<u16>().ok()?.to_string()),
        }
    }
}

fn part<'a>(piece: &'a Captures, name: &str) -> Option<&'a str> {
    std::str::from_utf8(piece.name(name)?.as_bytes()).ok()
}

/// The C type of an integer with this length modifier.
fn integer_type(length: &str) -> &'static str {
    match length {
        "hh" => "char",
        "h" => "short",
        "" => "int",
        _ => "long",
    }
}

fn printing(format: &[u8], values: &mut Values) -> Option<String> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let conversion = r"%(?<flags>[-+ #0]*)(?<width>\*|\d*)(?:\.(?<precision>\*|\d*))?(?<length>hh|h|ll|[lzjt]|)(?<letter>.?)";
        Regex::new(&format!("(?s-u)(?<text>[^%]+)|%(?<percent>%)|{conversion}"))
            .expect("the pattern is valid")
    });
    let mut text = String::new();
    if matches!(format, b"%s" | b"%s\n") {
        // gcc calls puts or fputs here, which die of a null pointer where printf does not.
        let _ = writeln!(text, "if (!a{}) __device_crash();", values.next);
    }
    for piece in PIECE.captures_iter(format) {
        let calls = match piece.name("text").or(piece.name("percent")) {
            Some(literal) => print_literal(literal.as_bytes()),
            None => vec![print_conversion(&piece, values)?],
        };
        for call in calls {
            let _ = writeln!(text, "count += __clc_print_{call};");
        }
    }
    Some(text)
}

fn print_literal(bytes: &[u8]) -> Vec<String> {
    if bytes.len() <= SHORT_TEXT {
        return bytes.iter().map(|byte| format!("byte(stream, {byte})")).collect();
    }
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
    vec![format!("text(stream, \"{escaped}\", {})", bytes.len())]
}

fn print_conversion(piece: &Captures, values: &mut Values) -> Option<String> {
    let flag_bit = |flag| "-+ #0".find(flag).map_or(0, |position| 1 << position);
    let flags = part(piece, "flags")?.chars().fold(0, |bits, flag| bits | flag_bit(flag));
    let width = values.number(part(piece, "width")?)?;
    let precision =
        part(piece, "precision").map_or(Some("-1".to_owned()), |text| values.number(text))?;
    let (length, letter) = (part(piece, "length")?, part(piece, "letter")?);
    let (function, c_type) = match (letter, length) {
        ("d" | "i", _) => ("signed", format!("signed {}", integer_type(length))),
        ("u" | "o" | "x" | "X", _) => ("unsigned", format!("unsigned {}", integer_type(length))),
        ("f" | "F" | "e" | "E" | "g" | "G" | "a" | "A", "" | "l") => {
            ("double", "double".to_owned())
        }
        ("c", "") => ("char", "int".to_owned()),
        ("s", "") => ("string", "char *".to_owned()),
        ("p", "") => ("pointer", "void *".to_owned()),
        _ => return None,
    };
    let value = values.take(&c_type)?;
    Some(format!("{function}(stream, {value}, '{letter}', {flags}, {width}, {precision})"))
}

fn scanning(format: &[u8], values: &mut Values) -> Option<String> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let conversion = r"%(?<skip>\*)?(?<width>\d*)(?<length>hh|h|ll|[lzjt]|)(?<letter>.?)";
        Regex::new(&format!(r"(?s-u)(?<space>\s+)|(?<byte>[^%])|{conversion}"))
            .expect("the pattern is valid")
    });
    let mut text = "int outcome;\n".to_owned();
    for piece in PIECE.captures_iter(format) {
        if piece.name("space").is_some() {
            text.push_str("__clc_scan_space(stream);\n");
            continue;
        }
        let (call, assigns) = match piece.name("byte") {
            Some(byte) => (format!("byte(stream, {})", byte.as_bytes()[0]), false),
            None => (scan_conversion(&piece, values)?, piece.name("skip").is_none()),
        };
        let _ = writeln!(
            text,
            "if ((outcome = __clc_scan_{call}) <= 0) return outcome < 0 && !count ? EOF : count;"
        );
        text.push_str(if assigns { "count++;\n" } else { "" });
    }
    Some(text)
}

fn scan_conversion(piece: &Captures, values: &mut Values) -> Option<String> {
    let width = values.number(part(piece, "width")?)?;
    let (length, letter) = (part(piece, "length")?, part(piece, "letter")?);
    let (function, c_type) = match (letter, length) {
        ("d" | "i" | "u" | "o" | "x" | "X", _) => ("integer", integer_type(length)),
        ("f" | "F" | "e" | "E" | "g" | "G" | "a" | "A", "") => ("float", "float"),
        ("f" | "F" | "e" | "E" | "g" | "G" | "a" | "A", "l") => ("float", "double"),
        ("s", "") => ("string", "char"),
        ("c", "") => ("chars", "char"),
        _ => return None,
    };
    // A null target means "skip" to clclibc, whereas the native program would die of it.
    let target = match piece.name("skip") {
        Some(_) => "0".to_owned(),
        None => format!("{} ?: (void *)1", values.take("void *")?),
    };
    Some(format!("{function}(stream, {target}, '{letter}', {width}, sizeof({c_type}))"))
}
