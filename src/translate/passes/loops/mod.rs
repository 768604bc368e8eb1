//! Takes the checks out of simple loops, which a compiler can then unroll and vectorise.
//!
//! Where the number of trips is known on entry, the loop pays its fuel in advance, and each address
//! that moves by a fixed step is checked once, at both ends. This speculates: a counter that wraps
//! around, for one, faults, and the general build runs the case again.

mod lines;
mod simple;
mod trips;

use self::lines::{Line, Tracer};
use self::simple::SimpleLoop;
use crate::translate::code::{Access, Function, Instr, Region, Type, Value};

const ZERO: Value = Value::Const(Type::I64, 0);

pub fn hoist_checks(function: &mut Function) {
    let body = std::mem::take(&mut function.body);
    let mut done = 0;
    for found in SimpleLoop::all_in(&body) {
        if let Some(rewritten) = rewrite(function, &found) {
            function.body.extend_from_slice(&body[done..found.place.start]);
            function.body.extend(rewritten);
            function.prepaid_loops.push(found.top);
            done = found.place.end;
        }
    }
    function.body.extend_from_slice(&body[done..]);
}

fn rewrite(function: &mut Function, found: &SimpleLoop) -> Option<Vec<Instr>> {
    // Such a loop is short and cannot be vectorised, so its checks cost less than their hoisting.
    let streams = ["device_input", "device_output"];
    if found.inside.iter().any(|(instr, _)| streams.iter().any(|name| instr.calls_runtime(name))) {
        return None;
    }
    let mut tracer = Tracer::new(function, found);
    let mut strided = Vec::new();
    for (position, &(instr, always_runs)) in found.inside.iter().enumerate() {
        let access = hoistable(instr).filter(|_| always_runs);
        strided.extend(access.and_then(|access| Some((position, tracer.address(access)?))));
        tracer.follow(instr, always_runs);
    }
    let (trips, mut widenings) = trips::count(&mut tracer, found)?;
    let trips = tracer.compute(Type::I64, "prepay(c, $0)", &[trips]);

    widenings.extend(strided.iter().flat_map(|(_, address)| address.widenings.clone()));
    let mut holds = Value::Const(Type::I32, 1);
    let mut require = |tracer: &mut Tracer, template, operands: &[Value]| {
        let condition = tracer.compute(Type::I32, template, operands);
        holds = tracer.compute(Type::I32, "$0 & $1", &[holds, condition]);
    };
    for widening in widenings {
        let operands = [widening.first, widening.step, trips, widening.least];
        require(&mut tracer, "stays_32_bit($0, $1, $2, $3)", &operands);
    }
    for (position, Line { first, step, .. }) in &strided {
        let (size, region) = size_and_region(found.inside[*position].0);
        let operands = [*first, *step, trips, size, region];
        require(&mut tracer, "stays_in_region(c, $0, $1, $2, $3, $4)", &operands);
    }
    let trips = tracer.compute(Type::I64, "trips_if(c, $0, $1)", &[trips, holds]);

    let trip = tracer.function.new_variable(Type::I64);
    let trapped = tracer.function.new_variable(Type::I32);
    let mut body = vec![Instr::Label(found.top)];
    // One branch left in the loop would keep it from being vectorised.
    let accesses =
        found.inside.iter().filter(|it| matches!(it.0, Instr::Load { .. } | Instr::Store { .. }));
    let defers_traps = accesses.count() == strided.len();
    let mut strided = strided.into_iter().peekable();
    for (position, &(instr, _)) in found.inside.iter().enumerate() {
        let mut instr = instr.clone();
        if let Some((_, Line { first, step, .. })) = strided.next_if(|next| next.0 == position) {
            let (size, region) = size_and_region(&instr);
            let start =
                tracer.compute(Type::I64, "offset_in(c, $0, $1, $2)", &[first, size, region]);
            if matches!(instr, Instr::Store { .. }) {
                let operands = [start, step, trips];
                tracer.before.push(Instr::compute(None, "mark_strided(c, $0, $1, $2)", &operands));
            }
            let offset = tracer.function.new_variable(Type::I64);
            body.push(Instr::compute(
                Some(offset),
                "$0 + $1 * $2",
                &[start, step, Value::Var(trip)],
            ));
            if let Instr::Load { access, .. } | Instr::Store { access, .. } = &mut instr {
                *access =
                    Access { base: Value::Var(offset), offset: 0, is_proven: true, ..*access };
            }
        } else if defers_traps && instr.calls_runtime("trap_if") {
            instr = Instr::compute(
                Some(trapped),
                "$0 | $1",
                &[Value::Var(trapped), instr.operands()[0]],
            );
        }
        body.push(instr);
    }
    let repeats = tracer.function.new_variable(Type::I32);
    body.extend([
        Instr::compute(Some(trip), "$0 + 1", &[Value::Var(trip)]),
        Instr::compute(Some(repeats), "$0 != $1", &[Value::Var(trip), trips]),
        Instr::Jump { to: found.top, condition: Some(Value::Var(repeats)) },
        Instr::compute(None, "trap_if(c, $0)", &[Value::Var(trapped)]),
    ]);
    body.extend(found.exit.map(Instr::jump));
    let start = [Instr::copy(trip, ZERO), Instr::copy(trapped, Value::Const(Type::I32, 0))];
    Some([tracer.needed_by(&body), start.to_vec(), body].concat())
}

fn hoistable(instr: &Instr) -> Option<Access> {
    match *instr {
        Instr::Load { region: Region::Either, .. } => None,
        Instr::Load { access, .. } | Instr::Store { access, .. } => {
            (access.alignment == access.size).then_some(access)
        }
        _ => None,
    }
}

fn size_and_region(instr: &Instr) -> (Value, Value) {
    let (size, region) = match *instr {
        Instr::Load { access, region, .. } => (access.size, region),
        Instr::Store { access, .. } => (access.size, Region::Arena),
        _ => unreachable!("only accesses have addresses"),
    };
    (Value::Const(Type::I32, size.into()), Value::Const(Type::I32, region as u64))
}
