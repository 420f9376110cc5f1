//! The names at the top level of a module, and the memory behind them.

use std::collections::{BTreeSet, HashMap};

use super::{Decoded, malformed};
use crate::memory::layout::{MOST_SHARED_VARIABLES, shared_address};
use crate::memory::{Memory, Protection};
use crate::program::{Function, Program, SharedVariable, Signature, readable};
use crate::report::{Cause, LoadError};
use crate::syntax::{self, Module, Space, Variable};

#[derive(Clone, Copy)]
pub enum Symbol {
    Function(usize),
    /// A global or constant variable, at this address.
    Variable(u64),
    Shared(usize),
    /// Declared, but defined nowhere.
    External,
}

#[derive(Default)]
pub struct Symbols<'a> {
    /// The unit whose text is being read.
    pub unit: u32,
    pub header: syntax::Header,
    /// The size of an element of each array, for `array[index]`.
    pub element_bytes: HashMap<&'a str, u64>,
    /// A name that only one unit sees comes with that unit's number.
    table: HashMap<(&'a str, Option<u32>), Symbol>,
    undefined: BTreeSet<&'a str>,
    first_undefined_use: Option<u32>,
}

/// How a definition stands among those of its name.
#[derive(Clone, Copy)]
struct Linkage {
    is_exported: bool,
    is_weak: bool,
}

pub fn sizes(signature: &syntax::Signature) -> Signature {
    let sizes = |variables: &[Variable]| variables.iter().map(|variable| variable.size).collect();
    Signature { parameters: sizes(&signature.parameters), results: sizes(&signature.results) }
}

impl<'a> Symbols<'a> {
    pub fn new(
        units: &[Module<'a>],
        program: &mut Program,
        memory: &mut Memory,
    ) -> Result<Symbols<'a>, LoadError> {
        let mut symbols = Symbols::default();
        let mut weak: Vec<(&'a str, Symbol)> = Vec::new();
        for (unit, module) in (0..).zip(units) {
            symbols.unit = unit;
            symbols.add_functions(module, program, &mut weak)?;
        }
        for (name, symbol) in weak {
            symbols
                .define(name, symbol, Linkage { is_exported: true, is_weak: true })
                .map_err(|cause| cause.at(1))?;
        }
        let mut variables: Vec<(u32, &Variable<'a>)> = (0..)
            .zip(units)
            .flat_map(|(unit, module)| {
                module.variables.iter().map(move |variable| (unit, variable))
            })
            .collect();
        variables.sort_by_key(|(_, variable)| variable.is_weak);
        let mut initialised = Vec::new();
        for (unit, variable) in variables {
            symbols.unit = unit;
            let address = symbols.add_variable(variable, program, memory);
            let address = address.map_err(|cause| cause.at(variable.line))?;
            initialised.extend(address.map(|address| (unit, variable, address)));
        }
        for (unit, variable, address) in initialised {
            symbols.unit = unit;
            (symbols.initialise(variable, address, program, memory))
                .map_err(|cause| cause.at(variable.line))?;
        }
        Ok(symbols)
    }

    /// The `weak` definitions wait until every unit's others are known.
    fn add_functions(
        &mut self,
        module: &Module<'a>,
        program: &mut Program,
        weak: &mut Vec<(&'a str, Symbol)>,
    ) -> Result<(), LoadError> {
        for function in module.functions.iter().flat_map(|function| function.with_declarations()) {
            let mut symbol = Symbol::External;
            if function.body.is_some() {
                symbol = Symbol::Function(program.functions.len());
                program.functions.push(Function {
                    name: function.name.to_owned(),
                    is_kernel: function.is_kernel,
                    signature: sizes(&function.signature),
                    no_return: function.signature.no_return,
                    bounds: function.bounds,
                    ..Function::default()
                });
            }
            if function.external && function.body.is_some() {
                weak.push((function.name, symbol));
                continue;
            }
            let linkage = Linkage { is_exported: function.is_exported, is_weak: false };
            self.define(function.name, symbol, linkage).map_err(|cause| cause.at(function.line))?;
        }
        for alias in &module.aliases {
            let linkage = Linkage {
                is_exported: !self.table.contains_key(&(alias.name, Some(self.unit))),
                is_weak: false,
            };
            let symbol = self.find(alias.target, alias.line);
            (symbol.and_then(|symbol| self.define(alias.name, symbol, linkage)))
                .map_err(|cause| cause.at(alias.line))?;
        }
        Ok(())
    }

    /// Returns its address, if it is one in global memory that this defines.
    fn add_variable(
        &mut self,
        variable: &Variable<'a>,
        program: &mut Program,
        memory: &mut Memory,
    ) -> Decoded<Option<u64>> {
        let Variable { name, is_exported, is_weak, external, .. } = *variable;
        self.element_bytes.insert(name, variable.ty.bytes());
        let is_defined = !matches!(self.table.get(&(name, None)), None | Some(Symbol::External));
        if (is_weak || external) && is_defined {
            return Ok(None);
        }
        let symbol = create(variable, program, memory)?;
        self.define(name, symbol, Linkage { is_exported, is_weak })?;
        let Symbol::Variable(address) = symbol else { return Ok(None) };
        program.variables.insert(name.to_owned(), address..address + variable.size);
        Ok(Some(address))
    }

    fn define(&mut self, name: &'a str, symbol: Symbol, linkage: Linkage) -> Decoded {
        let key = (name, (!linkage.is_exported).then_some(self.unit));
        match (self.table.get(&key), symbol) {
            (None | Some(Symbol::External), _) => drop(self.table.insert(key, symbol)),
            (_, Symbol::External) => {}
            _ if linkage.is_weak => {}
            _ => return Err(malformed(format!("`{name}` is defined twice"))),
        }
        Ok(())
    }

    /// Looks up a name that is used on `line`.
    pub fn find(&mut self, name: &'a str, line: u32) -> Decoded<Symbol> {
        let undeclared = || malformed(format!("`{name}` is not declared"));
        let own = self.table.get(&(name, Some(self.unit)));
        let symbol = *own.or_else(|| self.table.get(&(name, None))).ok_or_else(undeclared)?;
        if let Symbol::External = symbol {
            self.undefined.insert(name);
            self.first_undefined_use.get_or_insert(line);
        }
        Ok(symbol)
    }

    pub fn initialise(
        &mut self,
        variable: &Variable<'a>,
        address: u64,
        program: &mut Program,
        memory: &mut Memory,
    ) -> Decoded {
        let mut write = |offset: u64, bytes: &[u8]| {
            memory.write(address + offset, bytes).map_err(|error| malformed(error.to_string()))
        };
        write(0, &variable.bytes)?;
        for relocation in &variable.relocations {
            let target = self.find(relocation.symbol, variable.line)?.take_address(program);
            let value = target.wrapping_add(relocation.addend) & relocation.mask;
            let bytes = (value >> relocation.mask.trailing_zeros()).to_le_bytes();
            write(relocation.offset, &bytes[..variable.ty.bytes().min(8) as usize])?;
        }
        Ok(())
    }

    pub fn check_defined(&self) -> Result<(), LoadError> {
        let names = || self.undefined.iter().map(|&name| name.to_owned()).collect();
        self.first_undefined_use.map_or(Ok(()), |line| Err(Cause::Undefined(names()).at(line)))
    }
}

impl Symbol {
    /// The address in the symbol's own state space.
    pub fn take_address(self, program: &mut Program) -> u64 {
        match self {
            Symbol::Function(index) => {
                program.functions[index].address_taken = true;
                program.function_address(index)
            }
            Symbol::Variable(address) => address,
            Symbol::Shared(index) => shared_address(index),
            Symbol::External => 0,
        }
    }
}

/// Whether clang or `nvcc` calls a string literal so.
fn is_a_string_literal(name: &str) -> bool {
    let number: Option<&str> = name.strip_prefix("_$_str").or(name.strip_prefix("$str"));
    number.is_some_and(|number| number.bytes().all(|byte| b"_$0123456789".contains(&byte)))
}

/// Makes room for a global, constant or shared variable.
pub fn create(variable: &Variable, program: &mut Program, memory: &mut Memory) -> Decoded<Symbol> {
    let Variable { name, size, alignment, external, .. } = *variable;
    let protection = match variable.space {
        Space::Shared if program.shared_variables.len() == MOST_SHARED_VARIABLES => {
            return Err(Cause::TooLarge(format!("over {MOST_SHARED_VARIABLES} shared variables")));
        }
        Space::Shared => {
            let size = (!external).then_some(size);
            program.shared_variables.push(SharedVariable {
                name: name.to_owned(),
                size,
                alignment,
            });
            return Ok(Symbol::Shared(program.shared_variables.len() - 1));
        }
        _ if external => return Ok(Symbol::External),
        Space::Global => Protection::Writable,
        Space::Const => Protection::Constant,
        _ => return Err(Cause::Unsupported(format!("the state space of `{name}` at this level"))),
    };
    let description: String = format!("variable `{}`", readable(name));
    let address = if variable.is_managed {
        memory.allocate_managed(size)
    } else if program.is_checked && is_a_string_literal(name) {
        // A GPU has them in global memory, where a write goes unnoticed.
        memory.create(size, Protection::Constant, "a string literal".to_owned())
    } else {
        memory.create(size, protection, description)
    };
    let address = address.map_err(|error| Cause::TooLarge(format!("`{name}`: {error}")))?;
    if protection == Protection::Constant {
        program.constant_variables.push(address..address + size);
    }
    Ok(Symbol::Variable(address))
}
