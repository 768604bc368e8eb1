//! Which variables are live where.

use std::collections::BTreeSet;

use crate::translate::code::{Function, Instr, Value, Var};

pub type Live = BTreeSet<Var>;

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
