//! Writes functions as C.

use super::syntax::{
    Block, Branch, Expression, Function, LOCALS, Operand, Otherwise, Repeat, Statement, Term,
    Update,
};
use crate::generate::source::Source;

const STEPS_PER_LINE: u64 = 10;

/// `after_site` may add lines behind each assignment. It gets the site and the indentation.
pub fn function(
    out: &mut Source,
    function: &Function,
    after_site: impl FnMut(&mut Source, u32, usize),
) {
    out.end("").put("static void f").number(function.number);
    out.end("(struct state *s, u32 a, u32 b, u32 c, u32 d) {");
    let mut printer = Printer { out, after_site };
    printer.block(&function.body, 0).end("}");
}

/// The list of a file's functions, for `run_steps`.
pub fn steps(out: &mut Source, name: &str, functions: u64) -> anyhow::Result<()> {
    out.end("").put("const step ").put(name).end("[] = {");
    for first in (0..functions).step_by(STEPS_PER_LINE as usize) {
        out.put("   ");
        for number in first..functions.min(first + STEPS_PER_LINE) {
            out.put(" f").number(number).put(",");
        }
        out.end("").flush_if_full()?;
    }
    out.end("    0};");
    Ok(())
}

pub fn lines_of_steps(functions: u64) -> u64 {
    3 + functions.div_ceil(STEPS_PER_LINE)
}

struct Printer<'a, F> {
    out: &'a mut Source,
    after_site: F,
}

impl<F: FnMut(&mut Source, u32, usize)> Printer<'_, F> {
    /// Prints the statements, and indents the line that closes them.
    fn block(&mut self, block: &Block, depth: usize) -> &mut Source {
        for statement in block {
            self.out.indent(depth + 1);
            self.statement(statement, depth + 1);
        }
        self.out.indent(depth)
    }

    fn statement(&mut self, statement: &Statement, depth: usize) {
        match statement {
            Statement::Assign { target, update, value, site } => {
                assignment(self.out, *target, *update, value);
                (self.after_site)(self.out, *site, depth);
            }
            Statement::Call { callee, first } => {
                self.out.put("f").number(callee.number).put("(s");
                for nth in 0..LOCALS.len() {
                    self.out.put(", ").put(LOCALS[(first + nth) % LOCALS.len()]);
                }
                self.out.end(");");
            }
            Statement::Digest => _ = self.out.end("s->hash += (a ^ b) + (c ^ d);"),
            Statement::Block(body) => {
                self.out.end("{");
                self.block(body, depth).end("}");
            }
            Statement::If(branch) => self.branch(branch, depth),
            Statement::Switch { local, doubled, arms } => {
                self.switch(*local, *doubled, arms, depth)
            }
            Statement::While(repeat, body) => {
                goes_on(self.out.put("while ("), repeat).end(") {");
                self.block(body, depth).end("}");
            }
            Statement::DoWhile(body, repeat) => {
                self.out.end("do {");
                goes_on(self.block(body, depth).put("} while ("), repeat).end(");");
            }
            Statement::DoBreak(before, repeat, after) => {
                self.out.end("do {");
                goes_on(self.block(before, depth).put("    if (!("), repeat).end(")) break;");
                self.block(after, depth).end("} while (1);");
            }
            &Statement::For { level, local, turns, ref body } => {
                self.out.put("for (u32 n").number(level).put(" = 0; n").number(level).put(" <= ");
                self.out.put(name(local)).put(" % ").number(turns);
                self.out.put("; n").number(level).end("++) {");
                self.block(body, depth).end("}");
            }
        }
    }

    fn branch(&mut self, branch: &Branch, depth: usize) {
        term(self.out.put("if ("), &branch.condition).end(") {");
        self.block(&branch.then, depth);
        match &branch.otherwise {
            Otherwise::Nothing => _ = self.out.end("}"),
            Otherwise::Else(body) => {
                self.out.end("} else {");
                self.block(body, depth).end("}");
            }
            Otherwise::ElseIf(next) => {
                self.out.put("} else ");
                self.branch(next, depth);
            }
        }
    }

    fn switch(&mut self, local: u8, doubled: u32, arms: &[Block], depth: usize) {
        let count = arms.len() as u32;
        self.out.put("switch (").put(name(local)).put(" % ").number(count + doubled).end(") {");
        for (label, arm) in (0..).zip(arms) {
            self.out.indent(depth);
            if label + 1 == count {
                self.out.put("default");
            } else {
                self.out.put("case ").number(label);
            }
            if label < doubled {
                self.out.put(": case ").number(label + count);
            }
            self.out.end(": {");
            self.block(arm, depth).end("} break;");
        }
        self.out.indent(depth).end("}");
    }
}

fn assignment(out: &mut Source, target: Operand, update: Update, value: &Expression) {
    place(out, target);
    match update {
        Update::Add => expression(out.put(" += "), value),
        Update::Subtract => expression(out.put(" -= "), value),
        Update::Xor => expression(out.put(" ^= "), value),
        Update::RotateAndXor => {
            expression(place(out.put(" = ROTATE("), target).put(", 7u) ^ ("), value).put(")")
        }
    }
    .end(";");
}

fn goes_on<'a>(out: &'a mut Source, repeat: &Repeat) -> &'a mut Source {
    out.put("++s->turns[").number(repeat.level).put("] % ").number(repeat.period).put(" != 0");
    match &repeat.unless {
        Some(condition) => term(out.put(" && !("), condition).put(")"),
        None => out,
    }
}

fn expression<'a>(out: &'a mut Source, expression: &Expression) -> &'a mut Source {
    let Some((operator, y)) = expression.then else { return term(out, &expression.first) };
    let [before, between, after] = operator.text;
    term(out.put(before).put("("), &expression.first).put(")").put(between);
    operand(out, y).put(after)
}

fn term<'a>(out: &'a mut Source, term: &Term) -> &'a mut Source {
    let [before, between, after] = term.operator.text;
    operand(operand(out.put(before), term.x).put(between), term.y).put(after)
}

/// As a `u32`. A narrow element would be promoted to `int`, which can overflow.
fn operand(out: &mut Source, operand: Operand) -> &mut Source {
    if matches!(operand, Operand::Half(_) | Operand::Byte(_)) {
        out.put("(u32)");
    }
    place(out, operand)
}

fn place(out: &mut Source, operand: Operand) -> &mut Source {
    match operand {
        Operand::Local(local) => out.put(name(local)),
        Operand::Word(local) => out.put("s->words[").put(name(local)).put(" & 15]"),
        Operand::Half(local) => out.put("s->halves[").put(name(local)).put(" & 15]"),
        Operand::Byte(local) => out.put("s->bytes[").put(name(local)).put(" & 15]"),
        Operand::Index(level) => out.put("n").number(level),
        Operand::Constant(value) => out.number(value).put("u"),
    }
}

fn name(local: u8) -> &'static str {
    LOCALS[usize::from(local)]
}
