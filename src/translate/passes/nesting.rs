//! Lays loops out so that the threads of a warp do their long stretches of work together.
//!
//! clang joins a loop with one at its start, as that of `fgets` in `while (fgets(...))`, and puts
//! the code that follows a `break` inside the loop. Either way, each thread would run the long part
//! alone, on whichever trip it got there. So short ways around a loop become a loop of their own,
//! and what never repeats is moved behind the loop, where `converge` has the threads meet.

use super::blocks::{self, Block, Graph, Members};
use crate::translate::code::{Function, Instr, Type, Value};

/// The longest of a warp's runs of short trips is several times the mean, so waiting for it pays
/// only before something this much longer.
const LONG: f64 = 8.0;
/// Guesses at a loop's trips and at the instructions of a call.
const TRIPS: f64 = 8.0;
const CALL: usize = 64;

pub fn nest_loops(function: &mut Function) {
    let blocks = blocks::split(function);
    let blocks = separate_short_trips(function, blocks);
    let graph = Graph::of(&blocks);
    let mut order = Vec::new();
    place(&graph, (0..blocks.len()).collect(), &mut order);
    function.body = blocks::join(order.into_iter().map(|at| blocks[at].clone()));
}

/// Keeps the order, except that each loop's blocks stand together.
fn place(graph: &Graph, mut left: Members, order: &mut Vec<usize>) {
    while let Some(at) = left.pop_first() {
        order.push(at);
        if let Some(members) = graph.loops.get(&at) {
            place(graph, members.iter().copied().filter(|it| left.remove(it)).collect(), order);
        }
    }
}

fn separate_short_trips(function: &mut Function, mut blocks: Vec<Block>) -> Vec<Block> {
    let work = Work::of(&blocks);
    let mut outer_tops = vec![None; blocks.len()];
    for &top in work.graph.loops.keys() {
        let short = work.short_ways_back(top);
        if short.is_empty() {
            continue;
        }
        let (outer, inner) = (blocks[top].label, function.new_label());
        blocks[top].label = inner;
        short.into_iter().for_each(|at| blocks[at].redirect(outer, inner));
        // A driver would join the loops again if nothing stood between their tops.
        let apart = Instr::compute(None, "spend_fuel(c, $0)", &[Value::Const(Type::I32, 1)]);
        outer_tops[top] = Some(Block { label: outer, code: vec![apart, Instr::jump(inner)] });
    }
    let pairs = outer_tops.into_iter().zip(blocks);
    pairs.flat_map(|(outer_top, block)| outer_top.into_iter().chain([block])).collect()
}

/// A guess at how many instructions each block runs.
struct Work {
    graph: Graph,
    of_blocks: Vec<f64>,
}

impl Work {
    fn of(blocks: &[Block]) -> Self {
        let graph = Graph::of(blocks);
        let size = |instr: &Instr| if instr.callee().is_some() { CALL } else { 1 };
        let sizes = blocks.iter().map(|block| block.code.iter().map(size).sum::<usize>() as f64);
        let mut of_blocks: Vec<_> = sizes.collect();
        graph.loops.values().flatten().for_each(|&at| of_blocks[at] *= TRIPS);
        Work { graph, of_blocks }
    }

    /// Those that a small part of the loop's work leads to.
    fn short_ways_back(&self, top: usize) -> Vec<usize> {
        let mut ends = self.graph.ways_back(top);
        let sum = |members: &Members| members.iter().map(|&at| self.of_blocks[at]).sum::<f64>();
        let most = sum(&self.graph.loops[&top]) / LONG;
        let is_short = |ends: &[usize]| sum(&self.graph.between(top, ends)) <= most;
        ends.retain(|&end| is_short(&[end]));
        if is_short(&ends) { ends } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn branch(to: usize) -> Instr {
        Instr::Jump { to, condition: Some(Value::Var(0)) }
    }

    fn call(callee: usize) -> Instr {
        Instr::Call { target: None, callee, arguments: Vec::new() }
    }

    /// How many loops each call is in, by the order of the text.
    fn depths_of_calls(body: Vec<Instr>) -> Vec<usize> {
        let mut function = Function { body, label_count: 9, ..Function::default() };
        nest_loops(&mut function);
        let body = &function.body;
        let is_around = |label, at: usize| {
            body[..at].iter().any(|it| matches!(it, Instr::Label(top) if *top == label))
                && body[at..].iter().any(|it| it.jumps_to().contains(&label))
        };
        let calls = (0..body.len()).filter(|&at| body[at].callee().is_some());
        let depth = |at| (0..function.label_count).filter(|&label| is_around(label, at)).count();
        calls.map(depth).collect()
    }

    #[test]
    fn a_short_way_back_becomes_a_loop_only_before_a_long_one() {
        let with_long_part = |calls| {
            let mut body = vec![Instr::Label(0), call(0), branch(0)];
            body.extend(vec![call(1); calls].into_iter().chain([branch(0), Instr::Return(None)]));
            depths_of_calls(body)[..2].to_vec()
        };
        assert_eq!([with_long_part(2), with_long_part(20)], [[1, 1], [2, 1]]);
    }

    #[test]
    fn what_follows_a_break_leaves_the_loop() {
        let found = [branch(1), call(1), Instr::jump(2), Instr::Label(1)];
        let end = [branch(0), Instr::Label(2), Instr::Return(None)];
        let body = [&[Instr::Label(0), call(0)], &found[..], &end].concat();
        assert_eq!(depths_of_calls(body), [1, 0]);
    }
}
