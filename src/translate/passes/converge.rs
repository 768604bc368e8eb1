//! Makes the threads of a warp meet again.
//!
//! After a branch, a GPU's threads wait for each other only at a place that all its paths reach.
//! One jump out of a loop, however rare, moves that place past the loop, and each thread then runs
//! the rest of the loop alone. So such a jump notes where it is going and goes to the loop's end,
//! which sends it on. Jumps over other places where paths join are treated alike.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::flow::{label_positions, loops, single_exit};
use crate::translate::code::{Function, Instr, Label, Type, Value, Var};

pub fn route_jumps(function: &mut Function) {
    single_exit(function);
    let latches = add_latches(function);
    label_loop_ends(function);
    let body = std::mem::take(&mut function.body);
    let positions = label_positions(&body);
    let mut meetings = joins(&body, &positions);
    for place in loops(&body, &positions) {
        if let Some(exit) = first_exit(&body, &positions, &place) {
            let from = meetings.entry(exit).or_insert(place.start);
            *from = place.start.min(*from);
        }
    }
    meetings.extend(latches.iter().map(|(latch, top)| (positions[latch], positions[top])));
    let mut router = Router {
        destination: function.new_variable(Type::I32),
        function,
        body: &body,
        meetings,
        passing: BTreeMap::new(),
    };
    for (at, instr) in body.iter().enumerate() {
        match *instr {
            Instr::Label(label) => router.label(at, label, latches.get(&label).copied()),
            Instr::Jump { to, condition } if positions[&to] <= at => {
                router.head_for(0);
                router.function.body.push(Instr::Jump { to, condition });
            }
            Instr::Jump { to, condition } => router.jump(at, positions[&to], condition),
            Instr::Switch { .. } => router.switch(at, instr.clone(), &positions),
            _ => router.function.body.push(instr.clone()),
        }
    }
}

/// Gives each loop with several ways back or out a label at its end, its latch, and sends
/// the jumps back there. In a loop without loops or calls, that costs more than it saves. Returns
/// the top of each latch's loop.
fn add_latches(function: &mut Function) -> BTreeMap<Label, Label> {
    let mut body = std::mem::take(&mut function.body);
    let positions = label_positions(&body);
    let loops = loops(&body, &positions);
    let mut latches = BTreeMap::new();
    let mut endings = BTreeMap::<usize, Vec<Instr>>::new();
    for (index, place) in loops.iter().enumerate().rev() {
        let Instr::Label(top) = body[place.start] else { unreachable!("loops start at labels") };
        let is_outer = loops.get(index + 1).is_some_and(|next| next.start < place.end)
            || body[place.clone()].iter().any(|instr| instr.callee().is_some());
        let targets = body[place.start..place.end - 1].iter().flat_map(Instr::jumps_to);
        let mut targets = targets.filter_map(|label| positions.get(&label));
        if !is_outer || targets.all(|at| (place.start + 1..place.end).contains(at)) {
            continue;
        }
        let (latch, after) = (function.new_label(), function.new_label());
        for instr in &mut body[place.start + 1..place.end] {
            instr
                .labels_mut()
                .into_iter()
                .filter(|label| **label == top)
                .for_each(|label| *label = latch);
        }
        let ending = endings.entry(place.end - 1).or_default();
        ending.extend([Instr::jump(after), Instr::Label(latch), Instr::Label(after)]);
        latches.insert(latch, top);
    }
    for (at, instr) in body.into_iter().enumerate() {
        function.body.push(instr);
        function.body.extend(endings.remove(&at).unwrap_or_default());
    }
    latches
}

/// Puts a label after each loop that has none.
fn label_loop_ends(function: &mut Function) {
    let positions = label_positions(&function.body);
    let ends: BTreeSet<_> = loops(&function.body, &positions).iter().map(|it| it.end).collect();
    for end in ends.into_iter().rev() {
        if !matches!(function.body[end], Instr::Label(_)) {
            let label = function.new_label();
            function.body.insert(end, Instr::Label(label));
        }
    }
}

/// The nearest place that a loop is left for. Threads that leave it for others wait there too.
fn first_exit(
    body: &[Instr],
    positions: &BTreeMap<Label, usize>,
    place: &Range<usize>,
) -> Option<usize> {
    let targets = body[place.clone()].iter().flat_map(Instr::jumps_to);
    let onward = body[place.end - 1].falls_through().then_some(place.end);
    targets.map(|label| positions[&label]).chain(onward).filter(|&at| at >= place.end).min()
}

/// Each label that several forward paths reach, with the branch where they parted.
fn joins(body: &[Instr], positions: &BTreeMap<Label, usize>) -> BTreeMap<usize, usize> {
    let mut dominators = vec![None; body.len() + 1];
    dominators[0] = Some(0);
    let mut joins = BTreeMap::new();
    for (at, instr) in body.iter().enumerate() {
        if dominators[at].is_none() {
            continue;
        }
        let targets = instr.jumps_to().into_iter().map(|label| positions[&label]);
        let next: BTreeSet<_> = targets.chain(instr.falls_through().then_some(at + 1)).collect();
        for &next in next.range(at + 1..) {
            let mut common = at;
            if let Some(mut other) = dominators[next] {
                while common != other {
                    (common, other) =
                        (common.min(other), dominators[common.max(other)].unwrap_or(0));
                }
                joins.insert(next, common);
            }
            dominators[next] = Some(common);
        }
    }
    joins
}

struct Router<'a> {
    function: &'a mut Function,
    body: &'a [Instr],
    /// Holds a position in `body` that the thread is on its way to, or else one behind it.
    destination: Var,
    /// Where threads meet, with the position from which they are expected there.
    meetings: BTreeMap<usize, usize>,
    /// For each of those places, the destinations of the threads that only pass through.
    passing: BTreeMap<usize, BTreeSet<usize>>,
}

impl Router<'_> {
    fn label(&mut self, at: usize, label: Label, top: Option<Label>) {
        self.function.body.push(Instr::Label(label));
        let onward = self.passing.remove(&at).map(|passing| self.next_stop(at, passing));
        if let Some(to) = onward {
            let passes = self.function.new_variable(Type::I32);
            let operands = [Value::Var(self.destination), Value::Const(Type::I32, at as u64)];
            self.function.body.extend([
                Instr::compute(Some(passes), "opaque($0) > $1", &operands),
                Instr::Jump { to, condition: Some(Value::Var(passes)) },
            ]);
        }
        if let Some(top) = top {
            self.head_for(0);
            self.function.body.push(Instr::jump(top));
        }
    }

    fn jump(&mut self, at: usize, destination: usize, condition: Option<Value>) {
        let to = self.next_stop(at, BTreeSet::from([destination]));
        let is_direct = to == self.label_at(destination);
        if !is_direct {
            self.head_for(destination);
        }
        self.function.body.push(Instr::Jump { to, condition });
        if !is_direct && condition.is_some() {
            self.head_for(0);
        }
    }

    fn switch(&mut self, at: usize, mut instr: Instr, positions: &BTreeMap<Label, usize>) {
        let mut stubs = BTreeMap::new();
        for label in instr.labels_mut() {
            *label = *stubs.entry(positions[label]).or_insert_with(|| self.function.new_label());
        }
        self.function.body.push(instr);
        for (destination, stub) in stubs {
            self.function.body.push(Instr::Label(stub));
            self.jump(at, destination, None);
        }
    }

    fn next_stop(&mut self, at: usize, mut destinations: BTreeSet<usize>) -> Label {
        let nearest = *destinations.first().expect("there is a destination");
        let meeting = self.meetings.range(at + 1..nearest).find(|meeting| *meeting.1 <= at);
        let stop = meeting.map_or(nearest, |meeting| *meeting.0);
        destinations.remove(&stop);
        if !destinations.is_empty() {
            self.passing.entry(stop).or_default().extend(destinations);
        }
        self.label_at(stop)
    }

    fn label_at(&self, position: usize) -> Label {
        let Instr::Label(label) = self.body[position] else { unreachable!("jumps go to labels") };
        label
    }

    fn head_for(&mut self, position: usize) {
        let position = Value::Const(Type::I32, position as u64);
        self.function.body.push(Instr::copy(self.destination, position));
    }
}
