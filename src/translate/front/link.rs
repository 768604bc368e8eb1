//! What native linking forgives and WebAssembly does not: a program's own `getline`, and calls
//! that do not match the callee's definition.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::ir::{Call, Operand, Scalar, Signature, Symbols, Unit};

const PROGRAM_MAIN: &str = "__clc_program_main";

/// [`match_calls`] fits this call to the `main` that the program has.
pub const MAIN_GLUE: &str = "\
#include <stdio.h>
#include \"device.h\"
#include \"format.h\"
int __clc_program_main(int, char **, char **);
int __clc_main(int argc, char **argv, char **environment) {
    return __clc_program_main(argc, argv, environment);
}
";

/// Renames `main`, and whatever else the program defines that clclibc does too. The library then
/// keeps calling its own functions, as glibc does.
pub fn separate_names(units: &mut [Unit], libc: &Symbols) -> Result<()> {
    let new_names = |symbols: Symbols| -> HashMap<String, String> {
        let clashing = symbols.into_keys().filter(|name| libc.contains_key(name));
        clashing.map(|name| (name.clone(), format!("{name}.program"))).collect()
    };
    let exported: Symbols = units.iter().flat_map(Unit::exported).collect();
    let mains = ["main", "__main_argc_argv"];
    ensure!(mains.iter().any(|name| exported.contains_key(*name)), "it has no main");
    let mut shared = new_names(exported);
    shared.extend(mains.map(|name| (name.to_owned(), PROGRAM_MAIN.to_owned())));
    for unit in units {
        unit.lines.retain(|line| !line.starts_with("@__main_void ="));
        let mut names = new_names(unit.defined());
        names.extend(shared.clone());
        unit.rename(&names);
    }
    Ok(())
}

/// Converts the arguments and results of old-style calls as registers would. A mismatch that
/// gives garbage natively, such as an integer for a `double`, is left to trap.
pub fn match_calls(units: &mut [Unit], libc: &Symbols) {
    let exported: Symbols = units.iter().flat_map(Unit::exported).collect();
    for unit in units {
        let own = unit.defined();
        for (number, line) in unit.lines.iter_mut().enumerate() {
            let Some(call) = Call::parse(line) else { continue };
            let definition =
                [&own, &exported, libc].into_iter().find_map(|symbols| symbols.get(&call.callee));
            if let Some(Some(signature)) = definition
                && !matches(&call, signature)
                && let Some(text) = fitted(call, signature, &format!("%fit{number}"))
            {
                *line = text;
            }
        }
    }
}

fn matches(call: &Call, signature: &Signature) -> bool {
    let passed: Vec<_> = call.arguments.iter().map(|argument| argument.scalar).collect();
    call.result == signature.result
        && call.variadic == signature.variadic
        && passed.starts_with(&signature.parameters)
        && (call.variadic || passed.len() == signature.parameters.len())
}

fn fitted(mut call: Call, signature: &Signature, prefix: &str) -> Option<String> {
    let mut lines = Vec::new();
    let mut passed = std::mem::take(&mut call.arguments).into_iter();
    for (position, &scalar) in signature.parameters.iter().enumerate() {
        let value = format!("{prefix}.{position}");
        lines.push(conversion(&value, passed.next(), scalar)?);
        call.arguments.push(Operand { scalar, value });
    }
    call.arguments.extend(passed.filter(|_| signature.variadic));
    let returned = (signature.result != Scalar::Void)
        .then(|| Operand { scalar: signature.result, value: prefix.to_owned() });
    let wanted = std::mem::replace(&mut call.result, signature.result);
    let target = std::mem::replace(&mut call.target, returned.clone().map(|result| result.value));
    lines.push(call.text(signature));
    if let Some(target) = target {
        lines.push(conversion(&target, returned, wanted)?);
    }
    Some(lines.join("\n"))
}

/// An instruction that gives `name` the value of `from`, or zero.
fn conversion(name: &str, from: Option<Operand>, to: Scalar) -> Option<String> {
    let from = from.unwrap_or(Operand { scalar: to, value: "zeroinitializer".to_owned() });
    let operation = match (from.scalar, to) {
        (from, to) if from == to => "bitcast",
        (Scalar::Integer(from), Scalar::Integer(to)) if from < to => "zext",
        (Scalar::Integer(_), Scalar::Integer(_)) => "trunc",
        (Scalar::Integer(_), Scalar::Pointer) => "inttoptr",
        (Scalar::Pointer, Scalar::Integer(_)) => "ptrtoint",
        _ => return None,
    };
    Some(format!("  {name} = {operation} {} {} to {to}", from.scalar, from.value))
}
