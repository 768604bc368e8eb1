//! Marks the places in a copy of a program where ParTeCL's results and array inputs are.

use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::bytes::Regex;
use tree_sitter::Node;

use super::keep::{self, Keeper};
use super::syntax::{Syntax, children, find, parameters};
use super::wrapped::{OWN_MAIN, SUPPORT_HEADER, Wrapped, c_files, quoted};
use crate::cases::partecl::{Config, Probe};
use crate::program::Program;

const HEADER: &str = include_str!("../../templates/harness/partecl.h");
const RESULTS: &str = include_str!("../../templates/harness/partecl.c");

const PRINTS: [&str; 4] = ["printf", "vprintf", "puts", "putchar"];
const PRINTS_TO_STREAM: [&str; 6] = ["fprintf", "vfprintf", "fputs", "fputc", "putc", "fwrite"];

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*("([^"\n]+)")"#).expect("a valid pattern")
});

pub fn wrap(program: &Program, config: &Config, out_dir: &Path) -> Result<Program> {
    if config.results.is_empty() && config.inputs.iter().all(|input| input.argv_index.is_some()) {
        return Ok(program.clone());
    }
    let keepers = Keeper::all(config)?;
    let mut wrapped = Wrapped::new(program, out_dir)?;
    wrapped.add("results.c", [SUPPORT_HEADER, HEADER, RESULTS].concat().as_bytes())?;
    let (mut has_main, mut marked) = (false, Vec::new());
    for (index, path) in c_files(program) {
        let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let syntax = Syntax::parse(&text)?;
        let mut file = Marking {
            syntax: &syntax,
            config,
            keepers: &keepers,
            edits: Vec::new(),
            marked: &mut marked,
        };
        let folder = path.parent().unwrap_or(path);
        file.anchor_includes(folder)?;
        file.mark_calls()?;
        if let Some(main) = syntax.definition("main") {
            has_main = true;
            file.mark_main(main).with_context(|| format!("`main` in {}", path.display()))?;
        }
        let front = format!("{SUPPORT_HEADER}{HEADER}#line 1 {}\n", quoted(path)?);
        wrapped.replace(index, &[front.as_bytes(), &file.edited()].concat())?;
        // For a header that is named by a macro.
        wrapped.program.cflags.push(format!("-idirafter{}", folder.display()));
    }
    ensure!(has_main, "no C file of the program defines `main`");
    for keeper in &keepers {
        if let Some(function) = keeper.function() {
            ensure!(marked.contains(&keeper.index), "the program never calls `{function}`");
        }
    }
    Ok(wrapped.program)
}

struct Marking<'a> {
    syntax: &'a Syntax,
    config: &'a Config,
    keepers: &'a [Keeper<'a>],
    /// What replaces each range. Edits stay on their lines, so that the compiler's messages hold.
    edits: Vec<(Range<usize>, String)>,
    /// The results for which a call was found.
    marked: &'a mut Vec<usize>,
}

impl<'a> Marking<'a> {
    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    fn edited(mut self) -> Vec<u8> {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (Vec::new(), 0);
        for (range, replacement) in self.edits {
            text.extend([&self.syntax.text[copied..range.start], replacement.as_bytes()].concat());
            copied = range.end;
        }
        [&text, &self.syntax.text[copied..]].concat()
    }

    /// The copy must find the headers that the original has beside it, and no other folder's.
    fn anchor_includes(&mut self, folder: &Path) -> Result<()> {
        for include in INCLUDE.captures_iter(&self.syntax.text) {
            let header = folder.join(OsStr::from_bytes(&include[2]));
            if let Some(name) = include.get(1).filter(|_| header.is_file()) {
                self.edits.push((name.range(), quoted(&header)?));
            }
        }
        Ok(())
    }

    fn mark_calls(&mut self) -> Result<()> {
        for call in find(self.syntax.root(), "call_expression", |_| false) {
            let (Some(callee), Some(list)) = (call.child(0), call.child_by_field_name("arguments"))
            else {
                continue;
            };
            let name = self.syntax.spell(callee);
            let arguments: Vec<_> =
                children(list).into_iter().map(|node| self.syntax.spell(node)).collect();
            let keepers: Vec<_> =
                self.keepers.iter().filter(|keeper| keeper.function() == Some(&name)).collect();
            self.marked.extend(keepers.iter().map(|keeper| keeper.index));
            let prints = PRINTS.contains(&&*name)
                || (PRINTS_TO_STREAM.contains(&&*name)
                    && arguments.iter().any(|one| one == "stdout"));
            // Where the config names results, they are the whole output.
            let stand_in = match keepers[..] {
                [keeper] if name == "fputc" => Some(("gpubench_keep_char", keeper.index)),
                _ if prints && !self.keepers.is_empty() => Some(("gpubench_mute", 0)),
                _ => None,
            };
            if !keepers.is_empty() && name != "fputc" {
                self.keep_after(call, &keepers, &arguments).with_context(|| format!("`{name}`"))?;
            }
            if let Some((function, first_argument)) = stand_in {
                self.edits.push((callee.byte_range(), function.into()));
                self.insert(list.start_byte() + 1, format!("{first_argument}, "));
            }
        }
        Ok(())
    }

    fn keep_after(
        &mut self,
        call: Node<'a>,
        keepers: &[&Keeper<'_>],
        arguments: &[String],
    ) -> Result<()> {
        let mut has_value =
            call.parent().is_some_and(|parent| parent.kind() != "expression_statement");
        let mut keep = String::new();
        for keeper in keepers {
            keep += &match keeper.probe {
                Probe::Argument { position, .. } => keeper.keep(
                    arguments
                        .get(position - 1)
                        .with_context(|| format!("it has no argument {position}"))?,
                ),
                _ => {
                    has_value = true;
                    keeper.keep("gpubench_returned")
                }
            };
        }
        let (take, give) = if has_value {
            ("__auto_type gpubench_returned =", "gpubench_returned;")
        } else {
            ("", "")
        };
        self.insert(call.start_byte(), format!("({{ {take} "));
        self.insert(call.end_byte(), format!("; {keep} {give} }})"));
        Ok(())
    }

    /// The declaration of `name` in the outermost block of `main`.
    fn local(&self, body: Node<'a>, name: &str) -> Option<(Node<'a>, Node<'a>)> {
        let mut declarations =
            children(body).into_iter().filter(|node| node.kind() == "declaration");
        declarations.find_map(|node| Some((node, self.syntax.declarator_of(node, name)?)))
    }

    fn check_global(&self, name: &str) -> Result<()> {
        let declares = |node: Node<'_>| self.syntax.declarator_of(node, name).is_some();
        let in_inner_block = || {
            let main = self.syntax.definition("main");
            main.is_some_and(|main| find(main, "declaration", |_| false).into_iter().any(declares))
        };
        // A header may declare it, and otherwise the compiler says that none does.
        ensure!(
            self.syntax.top_level("declaration").into_iter().any(declares) || !in_inner_block(),
            "`{name}` belongs to an inner block, and is gone by the end"
        );
        Ok(())
    }

    fn mark_main(&mut self, main: Node<'a>) -> Result<()> {
        let body = main.child_by_field_name("body").context("it has no body")?;
        let mut keep_globals = String::new();
        let mut locals = Vec::new();
        for keeper in self.keepers {
            let Probe::Variable(name) = keeper.probe else { continue };
            if let Some((declaration, declarator)) = self.local(body, name) {
                // An early return must not find it undefined.
                let zero = format!(" __builtin_memset((void *)&{name}, 0, sizeof {name});");
                if declarator.kind() != "init_declarator" {
                    self.insert(declaration.end_byte(), zero);
                }
                locals.push((declaration.end_byte(), keeper.keep(name)));
            } else {
                self.check_global(name)?;
                keep_globals += &keeper.keep(name);
            }
        }
        self.fill_arrays(body)?;
        let is_void =
            main.child_by_field_name("type").is_some_and(|node| self.syntax.spell(node) == "void");
        self.keep_at_exits(body, &locals, is_void);
        self.insert(0, format!("\n#define main {OWN_MAIN}\n#line 1\n"));
        let arguments = ["argc", "argv", "environment"][..parameters(main).len().min(3)].join(", ");
        let (results, status) = (self.keepers.len(), if is_void { ", 0" } else { "" });
        let new_main = format!(
            "\n#undef main\nvoid gpubench_keep_globals(void) {{ {keep_globals} }}\n\
             int main(int argc, char **argv, char **environment) {{\n    \
             gpubench_begin(argc, argv, {results});\n    return {OWN_MAIN}({arguments}){status};\n}}\n"
        );
        self.insert(self.syntax.text.len(), new_main);
        Ok(())
    }

    fn fill_arrays(&mut self, body: Node<'a>) -> Result<()> {
        for (name, fill) in keep::array_inputs(self.config) {
            let declared = self.local(body, name).map(|(declaration, _)| declaration.end_byte());
            if declared.is_none() {
                self.check_global(name)?;
            }
            self.insert(declared.unwrap_or(body.start_byte() + 1), fill);
        }
        Ok(())
    }

    /// Each local comes with where its declaration ends, and the statement that keeps it.
    fn keep_at_exits(&mut self, body: Node<'a>, locals: &[(usize, String)], is_void: bool) {
        let keep_at = |at: usize| {
            locals
                .iter()
                .filter(|(declared, _)| *declared <= at)
                .map(|(_, keep)| keep.as_str())
                .collect::<String>()
        };
        let calls_exit = |statement: &Node<'_>| {
            let callee = statement.child(0).and_then(|call| call.child_by_field_name("function"));
            callee.is_some_and(|callee| self.syntax.spell(callee) == "exit")
        };
        let mut exits = find(body, "return_statement", |_| false);
        exits.extend(find(body, "expression_statement", |_| false).into_iter().filter(calls_exit));
        for exit in exits {
            self.insert(exit.start_byte(), format!("{{ {} ", keep_at(exit.start_byte())));
            // Before anything that is inserted in front of what follows.
            self.edits.push((closer(exit), "; }".into()));
        }
        let end = closer(body).start;
        self.insert(end, keep_at(end) + if is_void { "" } else { " return 0;" });
    }
}

/// The `;` or `}` that ends a statement. It is empty where faulty C lacks one.
fn closer(statement: Node<'_>) -> Range<usize> {
    statement.children(&mut statement.walk()).last().unwrap_or(statement).byte_range()
}
