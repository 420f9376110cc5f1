//! Refuses what `ptxas` refuses, though the emulator could make sense of it: a name before its
//! declaration, declarations that disagree, and instructions or operands of types that do not go together.

mod beyond;
mod forms;
mod operands;
mod scopes;

use std::collections::HashMap;

use crate::report::{Cause, LoadError};
use crate::syntax::{
    Function, Header, Instruction, Module, Operand, Signature, Space, Statement, Type, Variable,
};
pub use beyond::is_beyond;
use forms::Form;
use operands::Shape;
use scopes::{Meaning, Scopes};

/// The first version of PTX that has each target.
const FIRST_VERSIONS: [(u32, u32); 8] =
    [(70, 60), (75, 63), (80, 70), (86, 71), (87, 74), (89, 78), (100, 86), (120, 87)];

type Checked = Result<(), LoadError>;

fn refuse(line: u32, why: impl Into<String>) -> Checked {
    Err(Cause::Malformed(why.into()).at(line))
}

enum Item<'m, 'a> {
    Variable(&'m Variable<'a>),
    Function(&'m Function<'a>),
}

#[derive(Default)]
struct Checker<'m, 'a> {
    header: Header,
    scopes: Scopes<'a>,
    /// The last declaration of each name of the module's.
    earlier: HashMap<&'a str, Item<'m, 'a>>,
    /// Of the last function or prototype, and the last `.param` variable, of each name.
    signatures: HashMap<&'a str, &'m Signature<'a>>,
    parameters: HashMap<&'a str, &'m Variable<'a>>,
    opcodes: HashMap<&'m str, Option<(Shape, Vec<&'static Form>)>>,
}

pub fn check(module: &Module) -> Checked {
    let header = module.header;
    if let Some((_, version)) = FIRST_VERSIONS
        .iter()
        .rfind(|(target, _)| *target <= header.target)
        .filter(|(_, version)| *version > header.version)
    {
        return refuse(1, format!("the target needs {}", Header { version: *version, ..header }));
    }
    let mut items: Vec<(&str, Item)> =
        module.variables.iter().map(|variable| (variable.name, Item::Variable(variable))).collect();
    items.extend(module.functions.iter().map(|function| (function.name, Item::Function(function))));
    // The names are slices of the text.
    items.sort_by_key(|(name, _)| name.as_ptr());
    let mut checker = Checker { header, ..Checker::default() };
    checker.scopes.enter();
    for (name, item) in items {
        match item {
            Item::Variable(variable) => checker.variable(variable)?,
            Item::Function(function) => checker.function(function)?,
        }
        checker.earlier.insert(name, item);
    }
    Ok(())
}

/// What two declarations of one variable or parameter must agree on.
fn outline(variable: &Variable) -> (Space, Type, u64, u64, bool) {
    (variable.space, variable.ty, variable.size, variable.alignment, variable.is_array)
}

fn agree(one: &Signature, other: &Signature) -> bool {
    let same = |one: &[Variable], other: &[Variable]| {
        one.iter().map(outline).eq(other.iter().map(outline))
    };
    same(&one.results, &other.results)
        && same(&one.parameters, &other.parameters)
        && one.no_return == other.no_return
}

impl<'m, 'a> Checker<'m, 'a> {
    fn variable(&mut self, variable: &Variable<'a>) -> Checked {
        self.initialiser(variable)?;
        let agrees = match self.earlier.get(variable.name) {
            // Only a declaration may leave the size out.
            Some(Item::Variable(old)) if old.external || variable.external => {
                let [old, new] = [*old, variable].map(outline);
                (old.0 == Space::Shared, old.1, old.4) == (new.0 == Space::Shared, new.1, new.4)
                    && (old.2 == new.2 || old.2 == 0 || new.2 == 0)
                    && variable.is_exported
            }
            Some(Item::Variable(_)) => {
                return refuse(variable.line, format!("`{}` is defined twice", variable.name));
            }
            other => other.is_none(),
        };
        if !self.earlier.contains_key(variable.name) {
            self.scopes.declare(variable);
        }
        if agrees {
            Ok(())
        } else {
            refuse(variable.line, format!("`{}` has been declared otherwise", variable.name))
        }
    }

    fn initialiser(&self, variable: &Variable) -> Checked {
        let Variable { name, line, .. } = *variable;
        if !variable.bytes.is_empty()
            && (variable.external || !matches!(variable.space, Space::Global | Space::Const))
        {
            return refuse(line, format!("`{name}` cannot have an initial value"));
        } else if variable.size == 0 && !variable.external && variable.space != Space::Param {
            return refuse(line, format!("`{name}` has no size"));
        } else if variable.ty == Type::Pred && variable.space != Space::Register {
            return refuse(line, format!("`{name}` is a predicate, but no register"));
        }
        for relocation in &variable.relocations {
            let symbol = relocation.symbol;
            match self.scopes.find(symbol) {
                None => {
                    return refuse(
                        line,
                        format!("`{symbol}` is not declared before the initial value of `{name}`"),
                    );
                }
                _ if variable.ty.bits() < 32 && relocation.mask == u64::MAX
                    || variable.ty.is_float() =>
                {
                    return refuse(line, format!("an element of `{name}` cannot hold an address"));
                }
                Some(Meaning::Function | Meaning::Variable(Space::Global | Space::Const)) => {}
                Some(_) => {
                    return refuse(
                        line,
                        format!("the address of `{symbol}` cannot be an initial value"),
                    );
                }
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &'m Function<'a>) -> Checked {
        let Function { name, line, ref signature, .. } = *function;
        match self.earlier.get(name) {
            Some(Item::Function(old))
                if old.is_kernel == function.is_kernel
                    && old.is_exported == function.is_exported
                    && agree(&old.signature, signature) => {}
            Some(_) => return refuse(line, format!("`{name}` has been declared otherwise")),
            None => {}
        }
        self.scopes.add(name, Meaning::Function);
        self.signatures.insert(name, signature);
        let Some(body) = &function.body else { return Ok(()) };
        if signature.no_return && !signature.results.is_empty()
            || function.is_kernel && !signature.results.is_empty()
        {
            return refuse(line, format!("`{name}` cannot have a result"));
        }
        self.scopes.enter();
        signature
            .results
            .iter()
            .chain(&signature.parameters)
            .try_for_each(|parameter| self.local(parameter))?;
        self.statements(function, body)?;
        self.scopes.leave();
        Ok(())
    }

    fn local(&mut self, variable: &'m Variable<'a>) -> Checked {
        self.initialiser(variable)?;
        if variable.space == Space::Param {
            self.parameters.insert(variable.name, variable);
        } else {
            self.parameters.remove(variable.name);
        }
        match self.scopes.declare(variable) {
            true => Ok(()),
            false => refuse(variable.line, format!("`{}` is defined twice", variable.name)),
        }
    }

    fn statements(&mut self, function: &Function<'a>, statements: &'m [Statement<'a>]) -> Checked {
        for statement in statements {
            if let Statement::Prototype { name, signature } = statement {
                self.signatures.insert(name, signature);
            }
            match statement {
                Statement::Variable(variable) => self.local(variable)?,
                Statement::Declaration(declared) => self.function(declared)?,
                Statement::Label { name, .. }
                | Statement::Prototype { name, .. }
                | Statement::Targets { name, .. } => {
                    if !self.scopes.add(name, Meaning::Label) {
                        let line = if let Statement::Label { line, .. } = statement {
                            *line
                        } else {
                            function.line
                        };
                        return refuse(line, format!("the label `{name}` is defined twice"));
                    }
                }
                Statement::Scope(inner) => {
                    self.scopes.enter();
                    self.statements(function, inner)?;
                    self.scopes.leave();
                }
                Statement::Instruction(instruction) => {
                    self.instruction(function, instruction)
                        .or_else(|why| refuse(instruction.line, why))?;
                }
                Statement::Source(_) => {}
            }
        }
        Ok(())
    }

    /// A variable that is passed must have its parameter's size, and an array its alignment too.
    fn call(&self, operands: &[Operand]) -> Result<(), String> {
        let signature = |operand: &Operand| match *operand {
            Operand::Name(name, _) => self.signatures.get(name),
            _ => None,
        };
        let arguments = operands.iter().skip(1).find_map(|operand| match operand {
            Operand::List(arguments) => Some(arguments),
            _ => None,
        });
        let Some((signature, arguments)) = operands.iter().find_map(signature).zip(arguments)
        else {
            return Ok(());
        };
        for (argument, wanted) in arguments.iter().zip(&signature.parameters) {
            let Operand::Name(name, _) = *argument else { continue };
            let Some(given) = self.parameters.get(name) else { continue };
            if wanted.is_array && given.is_array && given.alignment != wanted.alignment {
                return Err(format!("`{name}` is not aligned as the parameter is"));
            } else if !wanted.is_array && !given.is_array && given.size != wanted.size {
                return Err(format!("`{name}` has not the size of the parameter"));
            }
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        function: &Function<'a>,
        instruction: &'m Instruction<'a>,
    ) -> Result<(), String> {
        let Instruction { ref opcode, ref operands, guard, .. } = *instruction;
        let opcode: &str = opcode;
        if let Some((name, _)) = guard.filter(|(name, _)| {
            !matches!(self.scopes.find(name), Some(Meaning::Register(Type::Pred, _)))
        }) {
            return Err(format!("`{name}` is not a predicate"));
        }
        if let [Operand::Other(error)] = &operands[..] {
            return match is_beyond(opcode, self.header) {
                true => Ok(()),
                false => Err(format!("an operand of `{opcode}` is malformed: {}", error.cause)),
            };
        }
        self.names(opcode, operands)?;
        parameter_access(function, opcode, operands)?;
        if is_beyond(opcode, self.header) {
            return Ok(());
        } else if opcode.starts_with("call") {
            return self.call(operands);
        }
        if !self.opcodes.contains_key(opcode) {
            let forms = forms::of(opcode, self.header).transpose()?;
            self.opcodes.insert(opcode, forms.map(|forms| (Shape::of(opcode), forms)));
        }
        let Some((shape, forms)) = &self.opcodes[opcode] else { return Ok(()) };
        let outcomes =
            forms.iter().map(|form| operands::fit(&self.scopes, shape, &form.operands, operands));
        match outcomes.map(|outcome| outcome.err().unwrap_or(usize::MAX)).max() {
            Some(0) => Err(format!("`{opcode}` does not take {} operands", operands.len())),
            Some(usize::MAX) | None => Ok(()),
            Some(number) => Err(match operands[number - 1] {
                Operand::Name(name, _) if self.scopes.find(name).is_none() && name != "_" => {
                    format!("`{name}` is not declared, or cannot be operand {number} of `{opcode}`")
                }
                _ => format!(
                    "operand {number} of `{opcode}` is malformed, or of the wrong kind or size"
                ),
            }),
        }
    }

    /// Only a label, and a special register, may be named with no declaration before.
    fn names(&self, opcode: &str, operands: &[Operand]) -> Result<(), String> {
        for operand in operands
            .iter()
            .filter(|_| !opcode.starts_with("bra") && !opcode.starts_with("emulator."))
        {
            match *operand {
                Operand::List(ref inner) | Operand::Vector(ref inner) => {
                    self.names(opcode, inner)?
                }
                Operand::Name(name, _) | Operand::Address(Some(name), _)
                    if self.scopes.find(name).is_none()
                        && !name.starts_with('%')
                        && !["_", "WARP_SZ"].contains(&name) =>
                {
                    return Err(format!("`{name}` is not declared"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A function only reads its parameters, and only writes its result.
fn parameter_access(function: &Function, opcode: &str, operands: &[Operand]) -> Result<(), String> {
    let (forbidden, address) = match operands {
        [address, _] if opcode.starts_with("st.param") => (&function.signature.parameters, address),
        [_, address] if opcode.starts_with("ld.param") => (&function.signature.results, address),
        _ => return Ok(()),
    };
    match address {
        Operand::Address(Some(name), _)
            if forbidden.iter().any(|variable| variable.name == *name) =>
        {
            Err(format!("`{opcode}` cannot use `{name}`"))
        }
        _ => Ok(()),
    }
}
