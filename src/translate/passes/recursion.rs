//! Removes recursion, which OpenCL forbids.
//!
//! The functions of a cycle become one. A call among them pushes a frame with its site's number
//! and the live variables, and jumps; a return switches over the sites. With `dispatches`, the
//! result is then made one loop, as `dispatch` explains.

use std::collections::HashMap;

use super::calls::CallGraph;
use super::dispatch::Dispatcher;
use super::flow::{Live, Liveness, label_positions, loops};
use crate::translate::code::{Function, FunctionId, Instr, Label, Module, Type, Value, Var};

/// Returns the size of the largest frame.
pub fn remove(module: &mut Module, graph: &CallGraph, dispatches: bool) -> u32 {
    let mut largest_frame = 0;
    for group in graph.groups.iter().filter(|group| group.is_recursive) {
        // Cycles are merged callees first, so each caller is still as the graph has it.
        let outsiders = graph.functions().filter(|id| !group.members.contains(id));
        let mut entries: Vec<_> = outsiders.flat_map(|id| module.functions[id].callees()).collect();
        entries.retain(|id| group.members.contains(id));
        entries.sort_unstable();
        entries.dedup();

        let merged = Merger::merge(&module.functions, &group.members, &entries, dispatches);
        largest_frame = largest_frame.max(merged.frame_size);
        let merged_id = module.functions.len();
        let mut first_parameter = 1;
        for (number, &id) in entries.iter().enumerate() {
            let entry = &mut module.functions[id];
            forward(entry, number, first_parameter, merged_id, &merged);
            first_parameter += entry.parameter_count;
        }
        module.functions.push(merged);
    }
    largest_frame
}

/// Replaces an entry's body by a call of the merged function.
fn forward(
    entry: &mut Function,
    number: usize,
    first_parameter: Var,
    callee: FunctionId,
    merged: &Function,
) {
    let parameters = &merged.variables[..merged.parameter_count];
    let mut arguments: Vec<_> = parameters.iter().map(|&of| Value::Const(of, 0)).collect();
    arguments[0] = small(number);
    for parameter in 0..entry.parameter_count {
        arguments[first_parameter + parameter] = Value::Var(parameter);
    }
    entry.variables.truncate(entry.parameter_count);
    let bits = entry.new_variable(Type::I64);
    entry.body = vec![Instr::Call { target: Some(bits), callee, arguments }];
    let result = entry.result.map(|of| {
        let result = entry.new_variable(of);
        entry.body.push(Instr::compute(Some(result), of.of_bits(), &[Value::Var(bits)]));
        Value::Var(result)
    });
    entry.body.push(Instr::Return(result));
}

fn small(number: usize) -> Value {
    Value::Const(Type::I32, number as u64)
}

/// Where one function of the cycle lies in the merged one.
struct Member<'a> {
    function: &'a Function,
    first_variable: Var,
    first_label: Label,
    start: Label,
    leave: Label,
    /// The sites that call it.
    sites: Vec<(u32, Label)>,
}

struct Merger<'a> {
    merged: Function,
    members: HashMap<FunctionId, Member<'a>>,
    /// The bits of what was last returned.
    result: Var,
    /// How many frames are on the stack.
    depth: Var,
    /// It numbers the sites, whether or not the function `dispatches`.
    dispatcher: Dispatcher,
    dispatches: bool,
}

impl<'a> Merger<'a> {
    /// The merged function takes the entry's number, then the parameters of each entry in turn.
    fn merge(
        functions: &'a [Function],
        ids: &[FunctionId],
        entries: &[FunctionId],
        dispatches: bool,
    ) -> Function {
        let mut merged = Function {
            name: format!("{}_cycle", functions[entries[0]].name),
            variables: vec![Type::I32],
            result: Some(Type::I64),
            ..Function::default()
        };
        for entry in entries.iter().map(|&id| &functions[id]) {
            merged.variables.extend(&entry.variables[..entry.parameter_count]);
        }
        merged.parameter_count = merged.variables.len();
        let (result, depth) = (merged.new_variable(Type::I64), merged.new_variable(Type::I32));
        let (members, dispatcher) = (HashMap::new(), Dispatcher::new(&mut merged));
        let mut merger = Merger { merged, members, result, depth, dispatcher, dispatches };
        for &id in ids {
            merger.admit(id, &functions[id]);
        }
        for &id in ids {
            merger.copy_body(id);
        }
        for &id in ids {
            merger.leave(id);
        }
        let inside = std::mem::take(&mut merger.merged.body);
        merger.enter_from_outside(entries);
        let Merger { mut merged, mut dispatcher, .. } = merger;
        let way_in = std::mem::replace(&mut merged.body, inside);
        if dispatches {
            dispatcher.enclose(&mut merged);
        }
        merged.body.splice(..0, way_in);
        merged
    }

    fn admit(&mut self, id: FunctionId, function: &'a Function) {
        let (start, leave) = (self.merged.new_label(), self.merged.new_label());
        let (first_variable, first_label) = (self.merged.variables.len(), self.merged.label_count);
        self.merged.variables.extend(&function.variables);
        self.merged.label_count += function.label_count;
        self.members.insert(
            id,
            Member { function, first_variable, first_label, start, leave, sites: Vec::new() },
        );
    }

    fn enter_from_outside(&mut self, entries: &[FunctionId]) {
        let cases: Vec<_> =
            (0..entries.len() as u32).map(|number| (number, self.merged.new_label())).collect();
        self.emit(Instr::Switch { on: Value::Var(0), default: cases[0].1, cases: cases.clone() });
        let mut parameters = (1..).map(Value::Var);
        for (&id, (_, label)) in entries.iter().zip(cases) {
            self.emit(Instr::Label(label));
            let arguments: Vec<_> =
                parameters.by_ref().take(self.members[&id].function.parameter_count).collect();
            let mut to = self.pass(id, &arguments);
            if self.dispatches {
                self.merged.body.push(self.dispatcher.head_for(to));
                to = self.dispatcher.top;
            }
            self.emit(Instr::jump(to));
        }
    }

    fn copy_body(&mut self, id: FunctionId) {
        let Member { function, first_variable, first_label, start, leave, .. } = self.members[&id];
        let liveness = Liveness::of(function);
        self.emit(Instr::Label(start));
        if !self.dispatches {
            self.emit(Instr::LeaveIf("!may_repeat(c, 1)"));
        }
        for &local in liveness.at_entry.range(function.parameter_count..) {
            self.emit(Instr::copy(
                first_variable + local,
                Value::Const(function.variables[local], 0),
            ));
        }
        let mut across_calls = liveness.across_calls.into_iter();
        let recurses =
            |instr: &Instr| instr.callee().is_some_and(|id| self.members.contains_key(&id));
        let positions = label_positions(&function.body);
        let mut plain = loops(&function.body, &positions);
        plain.retain(|place| !function.body[place.clone()].iter().any(recurses));
        let tops = positions.iter().filter(|(_, at)| plain.iter().any(|place| place.start == **at));
        self.dispatcher.plain_loops.extend(tops.map(|(label, _)| first_label + label));
        for instr in &function.body {
            let live = instr.callee().and_then(|_| across_calls.next()).unwrap_or_default();
            match moved(instr, first_variable, first_label) {
                Instr::Call { target, callee, arguments } if self.members.contains_key(&callee) => {
                    let live = live.iter().map(|variable| first_variable + variable).collect();
                    self.call(target, callee, &arguments, &live);
                }
                Instr::Return(value) => {
                    if let Some(value) = value {
                        self.emit(Instr::compute(
                            Some(self.result),
                            self.merged.type_of(value).to_bits(),
                            &[value],
                        ));
                    }
                    self.emit(Instr::jump(leave));
                }
                other => self.emit(other),
            }
        }
    }

    fn call(&mut self, target: Option<Var>, callee: FunctionId, arguments: &[Value], live: &Live) {
        let (places, frame_size) = self.frame_layout(live);
        let resume = self.merged.new_label();
        let site = self.dispatcher.number_of(resume);
        self.members.get_mut(&callee).expect("it is a member").sites.push((site, resume));

        self.merged.frame_size = self.merged.frame_size.max(frame_size as u32);
        let [frame, at, bits] = [Type::I64; 3].map(|of| self.merged.new_variable(of));
        let find =
            |offset| Instr::compute(Some(at), "$0 + $1", &[Value::Var(frame), small(offset)]);
        self.emit(Instr::compute(
            Some(frame),
            "push_frame(c, $0, $1)",
            &[small(frame_size), small(site as usize)],
        ));
        for &(variable, offset, of) in &places {
            self.emit(find(offset));
            self.emit(Instr::compute(Some(bits), of.to_bits(), &[Value::Var(variable)]));
            let operands = [Value::Var(at), small(of.size().into()), Value::Var(bits)];
            self.emit(Instr::compute(None, "arena_write(c, $0, $1, $2)", &operands));
        }
        self.emit(Instr::compute(Some(self.depth), "$0 + 1", &[Value::Var(self.depth)]));
        let start = self.pass(callee, arguments);
        self.merged.body.extend([Instr::jump(start), Instr::Label(resume)]);
        self.emit(Instr::compute(Some(frame), "pop_frame(c, $0)", &[small(frame_size)]));
        for &(variable, offset, of) in &places {
            self.emit(find(offset));
            let operands = [Value::Var(at), small(of.size().into())];
            self.emit(Instr::compute(Some(bits), "arena_read(c, $0, $1)", &operands));
            self.emit(Instr::compute(Some(variable), of.of_bits(), &[Value::Var(bits)]));
        }
        if let Some(target) = target {
            self.emit(Instr::compute(
                Some(target),
                self.merged.variables[target].of_bits(),
                &[Value::Var(self.result)],
            ));
        }
    }

    /// Each variable's offset, after the site's number, and the size of the frame.
    fn frame_layout(&self, live: &Live) -> (Vec<(Var, usize, Type)>, usize) {
        let mut places: Vec<_> =
            live.iter().map(|&variable| (variable, 0, self.merged.variables[variable])).collect();
        places.sort_by_key(|place| place.2.size());
        let mut end = 4usize;
        for (_, offset, of) in &mut places {
            *offset = end.next_multiple_of(of.size().into());
            end = *offset + usize::from(of.size());
        }
        (places, end.next_multiple_of(16))
    }

    /// Returns where the function starts.
    fn pass(&mut self, id: FunctionId, arguments: &[Value]) -> Label {
        // Through copies, since the arguments may be the parameters in another order.
        let copies: Vec<_> = arguments
            .iter()
            .map(|&argument| self.merged.new_variable(self.merged.type_of(argument)))
            .collect();
        let Member { first_variable, start, .. } = self.members[&id];
        let body = &mut self.merged.body;
        body.extend(
            copies.iter().zip(arguments).map(|(&copy, &argument)| Instr::copy(copy, argument)),
        );
        body.extend(
            (first_variable..)
                .zip(copies)
                .map(|(parameter, copy)| Instr::copy(parameter, Value::Var(copy))),
        );
        start
    }

    fn leave(&mut self, id: FunctionId) {
        let (nested, corrupt) = (self.merged.new_label(), self.merged.new_label());
        let member = &self.members[&id];
        let (cases, next) = (member.sites.clone(), self.dispatcher.next);
        self.merged.body.extend([
            Instr::Label(member.leave),
            Instr::Jump { to: nested, condition: Some(Value::Var(self.depth)) },
            Instr::Return(Some(Value::Var(self.result))),
            Instr::Label(nested),
            Instr::compute(Some(self.depth), "$0 - 1", &[Value::Var(self.depth)]),
            Instr::compute(Some(next), "site_of_frame(c)", &[]),
        ]);
        if self.dispatches {
            return self.emit(Instr::jump(self.dispatcher.end));
        }
        self.merged.body.extend([
            Instr::Switch { on: Value::Var(next), cases, default: corrupt },
            Instr::Label(corrupt),
            Instr::Trap,
        ]);
    }

    fn emit(&mut self, instr: Instr) {
        self.merged.body.push(instr);
    }
}

/// The instruction with its variables and labels renumbered.
fn moved(instr: &Instr, first_variable: Var, first_label: Label) -> Instr {
    let mut instr = instr.clone();
    for operand in instr.operands_mut() {
        if let Value::Var(variable) = operand {
            *variable += first_variable;
        }
    }
    if let Some(target) = instr.target_mut() {
        *target += first_variable;
    }
    for label in instr.labels_mut() {
        *label += first_label;
    }
    instr
}
