//! Predicts whether each load reads the constants or the arena.
//!
//! A load with a prediction looks in one region only, with no branch. The prediction need not be
//! sound: a wrong one faults, and the case is run again by a build that ignores predictions.

use super::calls::CallGraph;
use crate::translate::code::{Access, Derivation, Function, Instr, Module, Region, Type, Value};

/// A set of the places that a value may come from. A plain number has none.
type Origins = u8;
const CONSTANTS: Origins = 1;
const ARENA: Origins = 2;
/// Loaded from memory, so either an address or a number.
const LOADED: Origins = 4;

#[derive(Clone, PartialEq)]
struct Facts {
    parameters: Vec<Vec<Origins>>,
    results: Vec<Origins>,
    /// What an address in memory may point to.
    stored: Origins,
}

pub fn predict(module: &mut Module, graph: &CallGraph) {
    let words = [&module.memory.constants, &module.memory.data]
        .into_iter()
        .flat_map(|bytes| bytes.as_chunks::<8>().0);
    let mut facts = Facts {
        parameters: module
            .functions
            .iter()
            .map(|function| vec![0; function.parameter_count])
            .collect(),
        results: vec![0; module.functions.len()],
        stored: words.fold(ARENA, |origins, word| origins | of_constant(u64::from_le_bytes(*word))),
    };
    facts.parameters[module.entry][1] = ARENA;
    loop {
        let before = facts.clone();
        for id in graph.functions().rev() {
            propagate(id, &mut module.functions[id], &mut facts);
        }
        if facts == before {
            return;
        }
    }
}

fn propagate(id: usize, function: &mut Function, facts: &mut Facts) {
    let mut at_labels = vec![Vec::new(); function.label_count];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut origins = facts.parameters[id].clone();
        origins.resize(function.variables.len(), 0);
        for instr in &mut function.body {
            if let Instr::Label(label) = instr {
                join(&mut origins, &at_labels[*label]);
            }
            let result = transfer(id, instr, &origins, facts);
            if let Some(target) = instr.target() {
                origins[target] = if function.variables[target] == Type::I64 { result } else { 0 };
            }
            for label in instr.jumps_to() {
                changed |= join(&mut at_labels[label], &origins);
            }
            if !instr.falls_through() {
                origins.fill(0);
            }
        }
    }
}

/// The origins of the instruction's result.
fn transfer(id: usize, instr: &mut Instr, origins: &[Origins], facts: &mut Facts) -> Origins {
    let of = |value: &Value| match *value {
        Value::Var(variable) => origins[variable],
        Value::Const(_, number) => of_constant(number),
    };
    match instr {
        Instr::Compute { derivation, operands, .. } => match derivation {
            Derivation::Number => 0,
            Derivation::Arena => ARENA,
            Derivation::Choice => operands.iter().take(2).fold(0, |all, operand| all | of(operand)),
            Derivation::Sum => sum(of(&operands[0]), of(&operands[1])),
            Derivation::Difference if is_address(of(&operands[1])) => 0,
            Derivation::Difference => of(&operands[0]),
        },
        Instr::Load { access: Access { base, offset, size, .. }, region, .. } => {
            *region = match pointees(sum(of(base), of_constant(*offset)), facts.stored) {
                CONSTANTS => Region::Constants,
                ARENA => Region::Arena,
                _ => Region::Either,
            };
            if *size == 8 { LOADED } else { 0 }
        }
        Instr::Store { value, .. } => {
            facts.stored |= of(value) & CONSTANTS;
            0
        }
        Instr::Call { callee, arguments, .. } => {
            join(&mut facts.parameters[*callee], &arguments.iter().map(of).collect::<Vec<_>>());
            facts.results[*callee]
        }
        Instr::Return(Some(value)) => {
            facts.results[id] |= of(value);
            0
        }
        _ => 0,
    }
}

fn of_constant(number: u64) -> Origins {
    match Region::near(number) {
        Some(Region::Constants) => CONSTANTS,
        Some(_) => ARENA,
        None => 0,
    }
}

fn is_address(origins: Origins) -> bool {
    origins != 0 && origins & LOADED == 0
}

/// What is added to a known address is a number.
fn sum(left: Origins, right: Origins) -> Origins {
    match (is_address(left), is_address(right)) {
        (true, false) => left,
        (false, true) => right,
        _ => left | right,
    }
}

fn pointees(origins: Origins, stored: Origins) -> Origins {
    if origins & LOADED == 0 { origins } else { origins & !LOADED | stored }
}

/// True when `into` grew.
fn join(into: &mut Vec<Origins>, from: &[Origins]) -> bool {
    into.resize(into.len().max(from.len()), 0);
    into.iter_mut().zip(from).fold(false, |grew, (into, from)| {
        let before = std::mem::replace(into, *into | from);
        grew | (before != *into)
    })
}
