//! Adapts register code to a machine without recursion, signals or a way to stop a thread.

mod calls;
mod counted;
mod flow;
mod halting;
mod inlining;
mod recursion;
mod regions;

use self::calls::CallGraph;
pub use self::calls::callees_first;
use super::Shape;
use super::code::Module;

/// First guesses, in bytes. A case that needs more is run again in a larger arena.
const RECURSION_ALLOWANCE: u32 = 1024;
const HEAP_ALLOWANCE: u32 = 1024;

pub fn adapt(module: &mut Module) -> Shape {
    let graph = CallGraph::of(module);
    let shape = shape(module, &graph);
    regions::predict(module, &graph);
    halting::add_checks(module, &graph);
    recursion::remove(module, &graph);
    Shape { code_size: inlining::choose_shared(module), ..shape }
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
    let heap = if uses("device_heap_grow") { HEAP_ALLOWANCE } else { 0 };
    Shape {
        constants_size: module.memory.constants_size() as u32,
        data_size: module.memory.data_size() as u32,
        globals_size: module.memory.globals_size,
        working_size: stack_sizes[module.entry].saturating_add(heap),
        opens_files: uses("device_files_size"),
        code_size: 0,
    }
}
