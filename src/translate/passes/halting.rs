//! Makes every case end.
//!
//! A case that has gone wrong may run on harmlessly, since its accesses are confined and its
//! first stop is the one that counts. So only loops need a test, of fuel, which halting empties.
//! After `exit` the case's output still matters, so calls that may exit are tested too.

use super::calls::CallGraph;
use crate::translate::code::{Function, Instr, Module};

pub const OUT_OF_FUEL: Instr = Instr::LeaveIf("spend_fuel(c)");

pub fn add_checks(module: &mut Module, graph: &CallGraph) {
    let mut may_exit = vec![false; module.functions.len()];
    for group in &graph.groups {
        let mut instrs = group.members.iter().flat_map(|&id| &module.functions[id].body);
        let exits = instrs.any(|instr| {
            instr.calls_runtime("device_exit") || instr.callee().is_some_and(|id| may_exit[id])
        });
        for &id in &group.members {
            may_exit[id] = exits;
        }
        for &id in &group.members {
            add_checks_in(&mut module.functions[id], &may_exit);
        }
    }
}

fn add_checks_in(function: &mut Function, may_exit: &[bool]) {
    let mut placed = vec![false; function.label_count];
    let mut starts_loop = vec![false; function.label_count];
    for instr in &function.body {
        if let Instr::Label(label) = instr {
            placed[*label] = true;
        }
        for label in instr.jumps_to() {
            starts_loop[label] |= placed[label];
        }
    }
    let checked = std::mem::take(&mut function.body).into_iter().flat_map(|instr| {
        let check = match instr {
            Instr::Label(label) if starts_loop[label] => Some(OUT_OF_FUEL),
            Instr::Call { callee, .. } if may_exit[callee] => Some(Instr::LeaveIf("c->state.stop")),
            _ => None,
        };
        [Some(instr), check]
    });
    function.body = checked.flatten().collect();
}
