//! Finds the innermost loops that run a fixed number of times.
//!
//! Such a loop pays its fuel in advance. With no other test in it, a device's compiler can unroll
//! it and fold its checks away.

use std::collections::HashMap;

use crate::translate::code::{Instr, Label, Type, Value, Var};

const MOST_TRIPS: i64 = 4096;

/// How often each such loop runs, at most, by the label at its top.
pub fn counted_loops(body: &[Instr]) -> HashMap<Label, u32> {
    let mut jump_counts = HashMap::<Label, usize>::new();
    for label in body.iter().flat_map(Instr::jumps_to) {
        *jump_counts.entry(label).or_default() += 1;
    }
    let is_entered =
        |instr: &Instr| matches!(instr, Instr::Label(label) if jump_counts.contains_key(label));
    let mut tops = HashMap::new();
    let mut counted = HashMap::new();
    // The last call or backward jump, which no counted loop may hold.
    let mut obstacle = 0;
    for (at, instr) in body.iter().enumerate() {
        if let Instr::Label(label) = instr {
            tops.insert(*label, at);
        }
        if let Instr::Jump { to, condition: Some(Value::Var(condition)) } = instr
            && let Some(&top) = tops.get(to).filter(|&&top| top >= obstacle && jump_counts[to] == 1)
        {
            let before = body[..top].rsplit(is_entered).next().unwrap_or_default();
            let mut stretches = body[top..at].rsplit(is_entered);
            let always_run = stretches.next().unwrap_or_default();
            counted.extend(
                trips(before, &body[top..at], always_run, *condition).map(|trips| (*to, trips)),
            );
        }
        if instr.callee().is_some() || instr.jumps_to().iter().any(|to| tops.contains_key(to)) {
            obstacle = at;
        }
    }
    counted
}

/// For `counter = start` in `before`, and `counter += step` and then `counter != end` in the part
/// of the loop that is `always_run` ahead of its backward jump.
fn trips(before: &[Instr], whole: &[Instr], always_run: &[Instr], condition: Var) -> Option<u32> {
    let (counter, end) = match computation(always_run.last()?, condition)? {
        ("$0 != $1", &[Value::Var(counter), Value::Const(of, end)]) if counter != condition => {
            (counter, signed(of, end))
        }
        _ => (condition, 0),
    };
    let sets_counter = |instr: &&Instr| instr.target() == Some(counter);
    let ("$0 + $1", &[Value::Var(from), Value::Const(of, step)]) =
        computation(always_run.iter().find(sets_counter)?, counter)?
    else {
        return None;
    };
    let ("$0", &[Value::Const(_, start)]) =
        computation(before.iter().rfind(sets_counter)?, counter)?
    else {
        return None;
    };
    let (distance, step) = (end.checked_sub(signed(of, start))?, signed(of, step));
    let trips = distance.checked_div(step).filter(|trips| trips * step == distance)?;
    let is_only_stepped = from == counter && whole.iter().filter(sets_counter).count() == 1;
    (is_only_stepped && (1..=MOST_TRIPS).contains(&trips)).then_some(trips as u32)
}

fn computation(instr: &Instr, of: Var) -> Option<(&'static str, &[Value])> {
    match instr {
        Instr::Compute { target, template, operands, .. } if *target == Some(of) => {
            Some((template, operands))
        }
        _ => None,
    }
}

fn signed(of: Type, bits: u64) -> i64 {
    if of == Type::I32 { (bits as i32).into() } else { bits as i64 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trips_of(start: i32, step: i32, end: i32) -> Option<u32> {
        let number = |value: i32| Value::Const(Type::I32, (value as u32).into());
        let body = [
            Instr::copy(0, number(start)),
            Instr::Label(0),
            Instr::compute(Some(0), "$0 + $1", &[Value::Var(0), number(step)]),
            Instr::compute(Some(1), "$0 != $1", &[Value::Var(0), number(end)]),
            Instr::Jump { to: 0, condition: Some(Value::Var(1)) },
        ];
        counted_loops(&body).get(&0).copied()
    }

    #[test]
    fn only_a_counter_that_meets_its_end_is_counted() {
        assert_eq!([trips_of(0, 4, 64), trips_of(5, -1, -5)], [Some(16), Some(10)]);
        assert_eq!(
            [trips_of(0, 2, 7), trips_of(0, 0, 7), trips_of(3, 1, 3), trips_of(0, -1, 7)],
            [None; 4]
        );
    }
}
