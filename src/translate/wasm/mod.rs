//! Reads a WebAssembly module into register code.

mod lower;
mod operators;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, FuncType, FunctionBody, KnownCustom, Name,
    Operator, Parser, Payload, TypeRef, ValType, Validator,
};

use super::code::{Function, FunctionId, Instr, Memory, Module, Type, Value};
use super::layout::{ARENA_BASE, CONSTANTS_BASE, REGION_LIMIT};

/// What the code section refers to.
#[derive(Default)]
struct Declarations<'a> {
    types: Vec<FuncType>,
    /// The type of each function, imports first.
    function_types: Vec<u32>,
    imports: Vec<&'a str>,
    /// The functions whose address is taken, by that address.
    table: Vec<(u32, FunctionId)>,
    globals: Vec<u64>,
    exports: HashMap<&'a str, usize>,
    names: HashMap<FunctionId, &'a str>,
}

impl Declarations<'_> {
    fn signature(&self, function: FunctionId) -> &FuncType {
        &self.types[self.function_types[function] as usize]
    }

    fn export(&self, name: &str) -> Result<usize> {
        self.exports.get(name).copied().with_context(|| format!("the module lacks {name}"))
    }
}

pub fn read(bytes: &[u8]) -> Result<Module> {
    Validator::new().validate_all(bytes)?;
    let mut declarations = Declarations::default();
    let mut bodies = Vec::new();
    let mut memory = Memory::default();
    for payload in Parser::new(0).parse_all(bytes) {
        read_section(payload?, &mut declarations, &mut bodies, &mut memory)?;
    }

    let address_of = |name| declarations.export(name).map(|global| declarations.globals[global]);
    let globals_size = address_of("__data_end")?.saturating_sub(ARENA_BASE);
    let anchored = address_of("__clc_arena_anchor")? == ARENA_BASE;
    ensure!(
        anchored && globals_size < REGION_LIMIT / 2,
        "its static data exceeds {} MiB",
        REGION_LIMIT >> 21
    );
    memory.globals_size = (globals_size as u32).next_multiple_of(16);

    let mut functions = vec![Function::default(); declarations.imports.len()];
    for body in bodies {
        functions.push(lower::function(&declarations, functions.len(), &body)?);
    }
    functions.push(entry(&declarations)?);
    Ok(Module { entry: functions.len() - 1, functions, memory })
}

fn read_section<'a>(
    payload: Payload<'a>,
    declarations: &mut Declarations<'a>,
    bodies: &mut Vec<FunctionBody<'a>>,
    memory: &mut Memory,
) -> Result<()> {
    match payload {
        Payload::TypeSection(types) => {
            declarations.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?
        }
        Payload::ImportSection(imports) => {
            for import in imports.into_imports() {
                let import = import?;
                let TypeRef::Func(signature) = import.ty else {
                    bail!("it imports {}", import.name)
                };
                declarations.imports.push(import.name);
                declarations.function_types.push(signature);
            }
        }
        Payload::FunctionSection(types) => {
            for signature in types {
                declarations.function_types.push(signature?);
            }
        }
        Payload::GlobalSection(globals) => {
            for global in globals {
                declarations.globals.push(constant(&global?.init_expr)?);
            }
        }
        Payload::ExportSection(exports) => {
            for export in exports {
                let export = export?;
                declarations.exports.insert(export.name, export.index as usize);
            }
        }
        Payload::ElementSection(elements) => {
            for element in elements {
                let element = element?;
                if let (
                    ElementKind::Active { offset_expr, .. },
                    ElementItems::Functions(functions),
                ) = (element.kind, element.items)
                {
                    for (address, function) in (constant(&offset_expr)? as u32..).zip(functions) {
                        declarations.table.push((address, function? as usize));
                    }
                }
            }
        }
        Payload::DataSection(segments) => {
            for segment in segments {
                let segment = segment?;
                let DataKind::Active { offset_expr, .. } = segment.kind else {
                    bail!("it has thread-local data")
                };
                place(memory, constant(&offset_expr)?, segment.data)?;
            }
        }
        Payload::CodeSectionEntry(body) => bodies.push(body),
        Payload::CustomSection(section) => {
            let KnownCustom::Name(names) = section.as_known() else { return Ok(()) };
            for name in names {
                if let Name::Function(map) = name? {
                    declarations.names.extend(
                        map.into_iter()
                            .flatten()
                            .map(|naming| (naming.index as usize, naming.name)),
                    );
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn place(memory: &mut Memory, address: u64, bytes: &[u8]) -> Result<()> {
    let (region, offset) = match address.checked_sub(ARENA_BASE) {
        Some(offset) => (&mut memory.data, offset),
        None => (&mut memory.constants, address.wrapping_sub(CONSTANTS_BASE)),
    };
    ensure!(offset < REGION_LIMIT, "the linker placed data at {address:#x}");
    region.resize(offset as usize, 0);
    region.extend(bytes);
    Ok(())
}

/// Runs the constructors and then clclibc's start-up.
fn entry(declarations: &Declarations) -> Result<Function> {
    let (argc, argv, status) = (Value::Var(0), Value::Var(1), 2);
    let body = vec![
        Instr::Call {
            target: None,
            callee: declarations.export("__wasm_call_ctors")?,
            arguments: Vec::new(),
        },
        Instr::Call {
            target: Some(status),
            callee: declarations.export("__clc_start")?,
            arguments: vec![argc, argv],
        },
        Instr::Return(Some(Value::Var(status))),
    ];
    Ok(Function {
        name: "start".to_owned(),
        parameter_count: 2,
        variables: vec![Type::I32, Type::I64, Type::I32],
        result: Some(Type::I32),
        body,
        ..Function::default()
    })
}

fn constant(expression: &ConstExpr) -> Result<u64> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(u64::from(value as u32)),
        Operator::I64Const { value } => Ok(value as u64),
        other => bail!("it has a constant that uses {other:?}"),
    }
}

fn scalar(of: ValType) -> Result<Type> {
    Ok(match of {
        ValType::I32 => Type::I32,
        ValType::I64 => Type::I64,
        ValType::F32 => Type::F32,
        ValType::F64 => Type::F64,
        other => bail!("it uses values of type {other}"),
    })
}
