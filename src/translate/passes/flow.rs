//! The flow of control in a function, and which variables are live where.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::translate::code::{Function, Instr, Label, Type, Value, Var};

pub type Live = BTreeSet<Var>;

pub fn label_positions(body: &[Instr]) -> BTreeMap<Label, usize> {
    let labels = body.iter().enumerate().filter_map(|(at, instr)| match instr {
        Instr::Label(label) => Some((*label, at)),
        _ => None,
    });
    labels.collect()
}

/// In the order of their tops. Each reaches as far as the loops that start in it.
pub fn loops(body: &[Instr], positions: &BTreeMap<Label, usize>) -> Vec<Range<usize>> {
    let mut ends = BTreeMap::new();
    for (at, instr) in body.iter().enumerate() {
        let tops = instr.jumps_to().into_iter().map(|label| positions[&label]);
        ends.extend(tops.filter(|&top| top <= at).map(|top| (top, at + 1)));
    }
    let mut loops: Vec<_> = ends.into_iter().map(|(top, end)| top..end).collect();
    for index in (0..loops.len()).rev() {
        let inner = loops[index + 1..].iter().take_while(|inner| inner.start < loops[index].end);
        loops[index].end = inner.fold(loops[index].end, |end, inner| end.max(inner.end));
    }
    loops
}

/// Turns every way out into a jump to one `Return` at the end.
pub fn single_exit(function: &mut Function) {
    let end = function.new_label();
    let result = function.new_variable(function.result.unwrap_or(Type::I32));
    for instr in std::mem::take(&mut function.body) {
        let (before, condition) = match instr {
            Instr::Return(value) => (value.map(|value| Instr::copy(result, value)), None),
            Instr::Trap => (Some(Instr::compute(None, "halt(c, STOP_TRAPPED)", &[])), None),
            Instr::LeaveIf(template) => {
                let leaves = function.new_variable(Type::I32);
                (Some(Instr::compute(Some(leaves), template, &[])), Some(Value::Var(leaves)))
            }
            other => {
                function.body.push(other);
                continue;
            }
        };
        function.body.extend(before.into_iter().chain([Instr::Jump { to: end, condition }]));
    }
    function.body.extend([Instr::Label(end), Instr::Return(Some(Value::Var(result)))]);
}

pub struct Liveness {
    pub at_entry: Live,
    /// For each call, in order: what is needed after it, its own result aside.
    pub across_calls: Vec<Live>,
}

impl Liveness {
    pub fn of(function: &Function) -> Self {
        let mut at_labels = vec![Live::new(); function.label_count];
        loop {
            let (mut live, mut across_calls, mut changed) = (Live::new(), Vec::new(), false);
            for instr in function.body.iter().rev() {
                if !instr.falls_through() {
                    live.clear();
                }
                for label in instr.jumps_to() {
                    live.extend(&at_labels[label]);
                }
                if let Some(target) = instr.target() {
                    live.remove(&target);
                }
                match instr {
                    Instr::Call { .. } => across_calls.push(live.clone()),
                    Instr::Label(label) if at_labels[*label] != live => {
                        at_labels[*label] = live.clone();
                        changed = true;
                    }
                    _ => {}
                }
                live.extend(instr.operands().into_iter().filter_map(|operand| match operand {
                    Value::Var(variable) => Some(variable),
                    Value::Const(..) => None,
                }));
            }
            if !changed {
                across_calls.reverse();
                return Liveness { at_entry: live, across_calls };
            }
        }
    }
}
