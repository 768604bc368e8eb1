//! Measures the shape of real C. The text is not preprocessed, so both sides of an `#if` count.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tree_sitter::{Node, Parser};

use super::shape::{MAX_DEPTH, Shape, Structure};

pub struct Measured {
    pub shape: Shape,
    /// `FILE:LINE` of the first place in each file that does not parse, as with some macros.
    pub unparsed: Vec<String>,
}

pub fn measure(files: &[PathBuf]) -> Result<Measured> {
    let mut measured = Measured { shape: Shape::default(), unparsed: Vec::new() };
    for path in files {
        let name = path.display();
        let text = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let unparsed =
            measure_text(&text, &mut measured.shape).with_context(|| name.to_string())?;
        measured.unparsed.extend(unparsed.map(|line| format!("{name}:{line}")));
    }
    let names: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    ensure!(
        !measured.shape.depths().0.is_empty(),
        "{}: found no C function with a statement in it",
        names.join(", ")
    );
    Ok(measured)
}

/// Adds to `shape`, and returns the first line that does not parse.
pub(super) fn measure_text(text: &[u8], shape: &mut Shape) -> Result<Option<usize>> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c::LANGUAGE.into())?;
    let tree = parser.parse(text, None).context("the C parser gave up")?;
    let mut walk = Walk { text, shape };
    let mut unvisited = vec![tree.root_node()];
    while let Some(node) = unvisited.pop() {
        match node.child_by_field_name("body").filter(|_| node.kind() == "function_definition") {
            Some(body) => walk.block(body, statements([body]), 0)?,
            None => unvisited.extend(children(node)),
        }
    }
    Ok(first_error(tree.root_node()).map(line_of))
}

struct Walk<'a> {
    text: &'a [u8],
    shape: &'a mut Shape,
}

impl Walk<'_> {
    fn block(&mut self, block: Node, inside: Vec<Node>, level: usize) -> Result<()> {
        let line = line_of(block);
        ensure!(level < MAX_DEPTH, "line {line}: blocks nest deeper than the limit, {MAX_DEPTH}");
        let mut breadth = 0;
        for statement in inside {
            match self.open(statement) {
                Some((structure, inside)) => {
                    if statement.parent().is_none_or(|parent| parent.kind() != "else_clause") {
                        self.shape.count_structure(structure);
                    }
                    self.block(statement, inside, level + 1)?;
                }
                None if self.is_executable(statement) => self.shape.count_terminal(level),
                None => continue,
            }
            breadth += 1;
        }
        self.shape.count_block(level, breadth);
        Ok(())
    }

    /// A control structure's kind, and the statements of all its branches.
    fn open<'t>(&self, node: Node<'t>) -> Option<(Structure, Vec<Node<'t>>)> {
        let structure = match node.kind() {
            "compound_statement" => return Some((Structure::Block, statements([node]))),
            "if_statement" => return Some(open_if(node)),
            "switch_statement" => return Some((Structure::Switch, open_switch(node))),
            "while_statement" => Structure::While,
            "do_statement" => Structure::DoWhile,
            "for_statement" => Structure::For,
            _ => return None,
        };
        let mut inside = statements(node.child_by_field_name("body"));
        match inside.iter().position(|&statement| is_loop_exit(statement)) {
            Some(exit) if self.is_endless(node) => {
                inside.remove(exit);
                Some((Structure::DoBreak, inside))
            }
            _ => Some((structure, inside)),
        }
    }

    fn is_endless(&self, repeat: Node) -> bool {
        let condition = repeat.child_by_field_name("condition");
        condition.is_none_or(|node| matches!(self.text_of(node), b"(1)" | b"(true)"))
    }

    /// A declaration counts only if it sets an automatic variable.
    fn is_executable(&self, node: Node) -> bool {
        let has = |wanted: &dyn Fn(Node) -> bool| children(node).into_iter().any(wanted);
        match node.kind() {
            "declaration" => {
                has(&|part| part.kind() == "init_declarator")
                    && !has(&|part| self.text_of(part) == b"static")
            }
            "expression_statement" => has(&|_| true),
            kind => kind.ends_with("_statement"),
        }
    }

    fn text_of(&self, node: Node) -> &[u8] {
        &self.text[node.byte_range()]
    }
}

fn branches(node: Node) -> (Option<Node>, Option<Node>) {
    let otherwise = node.child_by_field_name("alternative").and_then(|node| children(node).pop());
    (node.child_by_field_name("consequence"), otherwise)
}

fn open_if(node: Node) -> (Structure, Vec<Node>) {
    let (then, otherwise) = branches(node);
    let structure = match otherwise.map(|node| node.kind()) {
        None => Structure::If,
        Some("if_statement") => Structure::ElseIf,
        Some(_) => Structure::IfElse,
    };
    (structure, statements(then.into_iter().chain(otherwise)))
}

/// The braces around a case, and the `break` that ends it, belong to the `switch`.
fn open_switch(node: Node) -> Vec<Node> {
    let mut inside = Vec::new();
    for case in statements(node.child_by_field_name("body")) {
        let value = case.child_by_field_name("value");
        let mut arm = if case.kind() == "case_statement" { children(case) } else { vec![case] };
        arm.retain(|&part| Some(part) != value);
        arm.pop_if(|last| last.kind() == "break_statement");
        let mut arm = if arm.len() == 1 { statements(arm) } else { unwrapped(arm) };
        arm.pop_if(|last| last.kind() == "break_statement");
        inside.extend(arm);
    }
    inside
}

/// Whether this is `if (...) break;`.
fn is_loop_exit(node: Node) -> bool {
    let (then, None) = branches(node) else { return false };
    matches!(&statements(then)[..], [only] if only.kind() == "break_statement")
}

/// The statements of branches, each of which is one statement or a pair of braces.
fn statements<'t>(frames: impl IntoIterator<Item = Node<'t>>) -> Vec<Node<'t>> {
    let contents = |frame: Node<'t>| match frame.kind() {
        "compound_statement" => children(frame),
        _ => vec![frame],
    };
    unwrapped(frames.into_iter().flat_map(contents).collect())
}

/// Looks through labels, attributes, `#if` and what did not parse.
fn unwrapped(mut nodes: Vec<Node>) -> Vec<Node> {
    let mut found = Vec::new();
    nodes.reverse();
    while let Some(node) = nodes.pop() {
        let kind = node.kind();
        let is_conditional = kind.starts_with("preproc_if") || kind.starts_with("preproc_el");
        if is_conditional || matches!(kind, "labeled_statement" | "attributed_statement" | "ERROR")
        {
            nodes.extend(children(node).into_iter().rev());
        } else {
            found.push(node);
        }
    }
    found
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn first_error(root: Node) -> Option<Node> {
    std::iter::successors(Some(root).filter(Node::has_error), |node| {
        node.children(&mut node.walk()).find(Node::has_error)
    })
    .last()
}

fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(text: &str) -> (Vec<Vec<(u32, u64)>>, Vec<u64>) {
        let mut shape = Shape::default();
        assert_eq!(measure_text(text.as_bytes(), &mut shape).unwrap(), None);
        let levels = shape.levels.into_iter();
        levels.map(|level| (level.blocks_by_breadth.into_iter().collect(), level.terminals)).unzip()
    }

    #[test]
    fn branches_count_together_and_else_if_nests() {
        let (breadths, terminals) = counts(
            "int find(int *v, int n, int x) { int from, to, at; from = 0; to = n - 1;
               while (from <= to) { at = (from + to) / 2; /* a comment */
                 if (x < v[at]) to = at - 1; else if (x > v[at]) from = at + 1; else return at; }
               return -1; }",
        );
        assert_eq!(breadths, [[(4, 1)], [(2, 1)], [(2, 1)], [(2, 1)]]);
        assert_eq!(terminals, [3, 1, 1, 2]);
    }

    #[test]
    fn only_executable_statements_count() {
        let (breadths, terminals) = counts(
            "int f(x) int x; { static int s = 1; int a, b = 2; ;
             #if A
               again: a++;
             #else
               switch (x) { case 1: case 2: a = 1; break; default: { b = 1; b++; break; } }
             #endif
               for (;;) { a--; if (!a) break; b--; } }",
        );
        assert_eq!(breadths, [vec![(4, 1)], vec![(2, 1), (3, 1)]]);
        assert_eq!(terminals, [2, 5]);
    }
}
