//! Adapts register code to a machine without recursion, signals or a way to stop a thread.

mod blocks;
mod calls;
mod converge;
mod counted;
mod dispatch;
mod flow;
mod halting;
mod inlining;
mod loops;
mod nesting;
mod recursion;
mod regions;
mod traps;

use self::calls::CallGraph;
pub use self::calls::callees_first;
pub use self::flow::single_exit;
use super::code::Module;
use super::{Form, Shape};

/// First guesses, in bytes. A case that needs more is run again in a larger arena.
const RECURSION_ALLOWANCE: u32 = 1024;
const HEAP_ALLOWANCE: u32 = 1024;

pub fn adapt(module: &mut Module, form: Form) -> Shape {
    let graph = CallGraph::of(module);
    let shape = shape(module, &graph);
    let is_tuned = matches!(form, Form::Scalar | Form::Lockstep);
    if is_tuned {
        regions::predict(module, &graph);
    }
    for id in graph.functions() {
        traps::soften(&mut module.functions[id]);
        if form == Form::Lockstep {
            nesting::nest_loops(&mut module.functions[id]);
        }
        if is_tuned {
            loops::hoist_checks(&mut module.functions[id]);
        }
    }
    halting::add_checks(module, &graph);
    let largest_frame = recursion::remove(module, &graph, form != Form::Scalar);
    let code_size = inlining::choose_shared(module);
    if matches!(form, Form::Lockstep | Form::General) {
        for id in callees_first(module) {
            converge::route_jumps(&mut module.functions[id]);
        }
    }
    Shape { code_size, working_size: shape.working_size.max(largest_frame), ..shape }
}

fn shape(module: &Module, graph: &CallGraph) -> Shape {
    let uses = |name| {
        let mut instrs = graph.functions().flat_map(|id| &module.functions[id].body);
        instrs.any(|instr| instr.calls_runtime(name))
    };
    let mut stack_sizes = vec![0u32; module.functions.len()];
    for group in &graph.groups {
        let members = || group.members.iter().map(|&id| &module.functions[id]);
        let below = members().flat_map(|member| member.callees()).map(|id| stack_sizes[id]).max();
        let frames = members().map(|member| member.frame_size).max().unwrap_or(0);
        let own = if group.is_recursive {
            frames.saturating_mul(4).saturating_add(RECURSION_ALLOWANCE)
        } else {
            frames
        };
        for &id in &group.members {
            stack_sizes[id] = own.saturating_add(below.unwrap_or(0));
        }
    }
    let has_heap = uses("device_heap_grow");
    let heap = if has_heap { HEAP_ALLOWANCE } else { 0 };
    Shape {
        constants_size: module.memory.constants_size() as u32,
        data_size: module.memory.data_size() as u32,
        globals_size: module.memory.globals_size,
        working_size: stack_sizes[module.entry].saturating_add(heap),
        has_heap,
        opens_files: uses("device_files_size"),
        code_size: 0,
    }
}
