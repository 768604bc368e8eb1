//! Spells out `strcmp` with a short literal, byte by byte.
//!
//! A chain of such tests is how programs tell commands and options apart. Each is then a load and
//! a branch for the first byte, in place of a loop over two strings.

use std::fmt::Write;

use indexmap::IndexSet;

use super::ir::{Call, Scalar, Signature, Unit};

const LONGEST_LITERAL: usize = 12;

/// Redirects the calls in `units` to functions whose C is added to `glue`.
pub fn spell_out_comparisons(units: &mut [Unit], glue: &mut String) {
    let signature = Signature {
        result: Scalar::Integer(32),
        parameters: vec![Scalar::Pointer],
        variadic: false,
    };
    let mut words = IndexSet::new();
    for unit in units {
        let literals = unit.literals();
        let mut declarations = IndexSet::new();
        for line in unit.lines.iter_mut().filter(|line| line.contains("@strcmp(")) {
            let Some(mut call) = Call::parse(line) else { continue };
            let [text, literal] = &call.arguments[..] else { continue };
            let word = literals.get(&literal.value).filter(|word| word.len() <= LONGEST_LITERAL);
            let (Some(word), Scalar::Pointer, Scalar::Integer(32)) =
                (word, text.scalar, call.result)
            else {
                continue;
            };
            call.callee = format!("__clc_compare_{}", words.insert_full(word.clone()).0);
            call.arguments.pop();
            let list = signature.parameter_list();
            declarations.insert(format!("declare i32 @{}({list})", call.callee));
            *line = call.text(&signature);
        }
        unit.lines.extend(declarations);
    }
    for (number, word) in words.iter().enumerate() {
        let test = |(at, byte)| format!("if (text[{at}] != {byte}) return text[{at}] - {byte};\n");
        let tests: String = word.iter().enumerate().map(test).collect();
        let _ = writeln!(
            glue,
            "int __clc_compare_{number}(const unsigned char *text) {{\n{tests}return text[{}];\n}}",
            word.len()
        );
    }
}
