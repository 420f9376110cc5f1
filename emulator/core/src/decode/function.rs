//! The decoding of one function: its scopes, declarations and labels.

use std::collections::HashMap;

use super::effort::Effort;
use super::modifiers::Modifiers;
use super::registers;
use super::symbols::{self, Symbol, Symbols};
use super::{Decoded, flow, loops, malformed, masks, updates, vectors};
use crate::conform;
use crate::memory::{Memory, layout};
use crate::program::{
    Access, Instruction, Op, Operation, Origin, Pc, Program, Register, Rejoin, Source,
};
use crate::report::{Cause, LoadError, short};
use crate::syntax::{self, Operand, Signature, Space, Statement, Variable};

const MOST_REGISTERS: u64 = 1 << 22;
const MOST_INSTRUCTIONS: usize = 1 << 23;

/// What a name in a function stands for.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A register. The high half of a `.b128` one is its successor.
    Register {
        first: Register,
        size: u64,
    },
    /// A vector register, with one register for each element of `size` bytes.
    Vector {
        first: Register,
        size: u64,
        length: u32,
    },
    /// A parameter of a device function or a call, in successive registers of eight bytes.
    Parameter {
        first: Register,
        size: u64,
    },
    /// A parameter of a kernel, at this address.
    KernelParameter(u64),
    /// A local variable, at this offset in the frame.
    Local(u64),
    /// An index into the function's labels.
    Label(Pc),
    Prototype(&'a Signature<'a>),
    Targets(&'a [&'a str]),
    Symbol(Symbol),
}

#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, Binding<'a>>,
    /// The declarations of the form `name<count>`: the first of them, and the count.
    families: HashMap<&'a str, (Binding<'a>, u64)>,
}

pub struct Decoder<'a, 'm> {
    pub program: &'m mut Program,
    symbols: &'m mut Symbols<'a>,
    memory: &'m mut Memory,
    pub effort: &'m mut Effort,
    /// The function's index in the program.
    pub index: usize,
    scopes: Vec<Scope<'a>>,
    /// Where each label is. Until the end of the function, jumps hold indices into this.
    labels: Vec<Pc>,
    register_count: u32,
    origin: Origin,
    /// Whether the next operation begins a PTX instruction.
    pub counted: bool,
    /// The words that a `ret` hands back.
    pub results: Vec<Source>,
    /// The flag of `add.cc` and its kin.
    pub carry: Register,
    /// The prototype that the source has for the next call, if a hook has told it.
    pub next_call: Option<Box<crate::program::Signature>>,
    pub next_load_is_of_a_string: bool,
    pub has_vectors: bool,
}

/// Appends the code of `function`, which is number `index` of the program.
pub fn decode<'a>(
    function: &'a syntax::Function<'a>,
    index: usize,
    program: &mut Program,
    symbols: &mut Symbols<'a>,
    memory: &mut Memory,
    effort: &mut Effort,
) -> Result<(), LoadError> {
    let entry = program.code.len() as Pc;
    program.functions[index].entry = entry;
    program.functions[index].frame_alignment = 16;
    let mut decoder = Decoder {
        program,
        symbols,
        memory,
        effort,
        index,
        scopes: vec![Scope::default()],
        labels: Vec::new(),
        register_count: Register::RESERVED + 1,
        origin: Origin { ptx_line: function.line, ..Origin::default() },
        counted: false,
        results: Vec::new(),
        carry: Register(Register::RESERVED),
        next_call: None,
        next_load_is_of_a_string: false,
        has_vectors: false,
    };
    let outcome = decoder.function(function);
    outcome.map_err(|cause| cause.at(decoder.origin.ptx_line))?;
    let Decoder { labels, register_count, .. } = decoder;
    let code = &mut program.code[entry as usize..];
    for target in code.iter_mut().flat_map(|instruction| instruction.op.targets()) {
        *target = labels[*target as usize];
    }
    loops::excuse_first_guesses(code);
    if program.is_checked {
        updates::mark(code);
    }
    if program.is_checked && !function.is_kernel {
        masks::mark(code, entry);
    }
    let graph = flow::Graph::new(code, entry);
    (graph.mark_rejoins(code, effort))
        .and_then(|()| {
            registers::allocate(code, &graph, register_count, &mut program.functions[index], effort)
        })
        .map_err(|cause| cause.at(function.line))?;
    program.functions[index].idlers = loops::find_idlers(code, entry);
    Ok(())
}

/// Adds the names whose address a `mov` or `cvta` takes.
fn find_moved<'a>(statements: &[Statement<'a>], names: &mut Vec<&'a str>) {
    for statement in statements {
        match statement {
            Statement::Scope(inner) => find_moved(inner, names),
            Statement::Instruction(syntax::Instruction { opcode, operands, .. }) => {
                if let [_, Operand::Name(name, _)] = operands[..]
                    && (opcode.starts_with("mov.") || opcode.starts_with("cvta."))
                {
                    names.push(name);
                }
            }
            _ => {}
        }
    }
}

impl<'a> Decoder<'a, '_> {
    fn function(&mut self, function: &'a syntax::Function<'a>) -> Decoded {
        let body = function.body.as_deref().unwrap_or_default();
        if function.is_kernel {
            self.kernel_parameters(&function.signature.parameters)?;
        } else {
            self.device_parameters(&function.signature, body)?;
        }
        self.scope(body)?;
        self.leave()
    }

    fn kernel_parameters(&mut self, parameters: &[Variable<'a>]) -> Decoded {
        let mut end = 0u64;
        for parameter in parameters {
            let offset = end.next_multiple_of(parameter.alignment);
            end = offset + parameter.size;
            if end > layout::MOST_PARAMETER_BYTES {
                return Err(Cause::TooLarge("a kernel's parameters are over 32,764 bytes".into()));
            }
            self.program.functions[self.index].parameter_offsets.push(offset);
            self.bind(parameter.name, Binding::KernelParameter(layout::PARAMETERS + offset));
        }
        Ok(())
    }

    fn device_parameters(&mut self, signature: &Signature<'a>, body: &[Statement<'a>]) -> Decoded {
        let mut moved = Vec::new();
        find_moved(body, &mut moved);
        moved.sort_unstable();
        for result in &signature.results {
            let words = self.declare_words(result)?;
            self.results.extend(words.map(Source::from));
        }
        for parameter in &signature.parameters {
            if parameter.size == 0 {
                // An array of no size holds variadic arguments. They stay in the caller's frame.
                let first = self.registers(1)?;
                self.bind(parameter.name, Binding::Register { first, size: 8 });
                self.program.functions[self.index].parameters.push(first);
                continue;
            }
            let words = self.declare_words(parameter)?;
            self.program.functions[self.index].parameters.extend(words.clone());
            if parameter.space == Space::Param && moved.binary_search(&parameter.name).is_ok() {
                // A parameter whose address is taken moves to the stack.
                let size = parameter.size.next_multiple_of(8);
                let offset =
                    self.declare_local(parameter.name, size, parameter.alignment.max(8))?;
                self.store_in_frame(words, offset);
            }
        }
        Ok(())
    }

    pub fn store_in_frame(&mut self, words: impl Iterator<Item = Register>, offset: u64) {
        for (word, offset) in words.zip((offset..).step_by(8)) {
            let address = Source::from(Register::FRAME).plus(offset);
            self.emit(Op::Store(Access::weak(address, Space::Local, 8), word.into()));
        }
    }

    fn scope(&mut self, statements: &'a [Statement<'a>]) -> Decoded {
        self.scopes.push(Scope::default());
        for statement in statements {
            match statement {
                Statement::Label { name, .. } => {
                    let label = self.new_label();
                    self.bind(name, Binding::Label(label));
                }
                Statement::Prototype { name, signature } => {
                    self.bind(name, Binding::Prototype(signature));
                }
                Statement::Targets { name, targets } => self.bind(name, Binding::Targets(targets)),
                _ => {}
            }
        }
        for statement in statements {
            match statement {
                Statement::Variable(variable) => self.declare(variable)?,
                Statement::Label { line, name } => {
                    self.origin.ptx_line = *line;
                    let label = self.label(name)?;
                    if self.labels[label as usize] != Pc::MAX {
                        return Err(malformed(format!("the label `{name}` is defined twice")));
                    }
                    self.place(label);
                }
                Statement::Source(source) => {
                    self.origin.source = syntax::SourceLine {
                        file: super::file_number(self.symbols.unit, source.file),
                        ..*source
                    };
                }
                Statement::Scope(inner) => self.scope(inner)?,
                Statement::Instruction(instruction) => self.instruction(instruction)?,
                Statement::Prototype { .. }
                | Statement::Targets { .. }
                | Statement::Declaration(_) => {}
            }
            if self.program.code.len() > MOST_INSTRUCTIONS {
                return Err(Cause::TooLarge(format!("over {MOST_INSTRUCTIONS} operations")));
            }
        }
        self.scopes.pop();
        Ok(())
    }

    fn instruction(&mut self, instruction: &'a syntax::Instruction<'a>) -> Decoded {
        (self.origin.ptx_line, self.counted) = (instruction.line, true);
        let (opcode, operands) = super::hook::unwrapped(instruction);
        let operands: &[Operand] = &self.spelled_out(operands);
        let mut modifiers = Modifiers::new(opcode);
        let guard = match instruction.guard {
            Some((name, runs_if)) => {
                Some(Source::from(self.register(name)?).plus((!runs_if).into()))
            }
            None => None,
        };
        if modifiers.name == "bra" {
            self.branch(&mut modifiers, operands, guard)?;
        } else if let Some(guard) = guard {
            let target = self.new_label();
            self.emit(Op::Branch { predicate: guard.plus(1), target, rejoin: Rejoin::Never });
            self.operation(&mut modifiers, operands)?;
            self.place(target);
        } else {
            self.operation(&mut modifiers, operands)?;
        }
        modifiers.finish()
    }

    fn operation(&mut self, modifiers: &mut Modifiers<'a>, operands: &[Operand<'a>]) -> Decoded {
        let name = modifiers.name;
        match name {
            _ if conform::is_beyond(modifiers.opcode, self.symbols.header) => {
                self.emit(Op::Unsupported(short(modifiers.opcode).into()));
                *modifiers = Modifiers::new(name);
                Ok(())
            }
            "ld" if std::mem::take(&mut self.next_load_is_of_a_string) => {
                self.string_word(modifiers, operands)
            }
            "ld" | "ldu" => self.load(modifiers, operands),
            "st" => self.store(modifiers, operands),
            "atom" | "red" => self.atomic(modifiers, operands),
            "cvta" | "isspacep" => self.address_space(modifiers, operands),
            "call" => self.call(modifiers, operands),
            "bar" | "barrier" => self.barrier(modifiers, operands),
            "shfl" | "vote" | "match" | "redux" | "elect" => self.collective(modifiers, operands),
            "brx" | "ret" | "exit" | "trap" | "brkpt" | "fence" | "membar" | "nanosleep"
            | "activemask" | "alloca" | "stacksave" | "stackrestore" | "prefetch" | "prefetchu"
            | "pmevent" => self.control(modifiers, operands),
            "emulator" => self.hook(modifiers, operands),
            "mov" => self.movement(modifiers, operands),
            "cvt" => self.conversion(modifiers, operands),
            "setp" | "set" | "selp" | "slct" => self.comparison(modifiers, operands),
            _ if modifiers.has_float_type() => self.real(modifiers, operands),
            _ => self.integer(modifiers, operands),
        }
    }

    fn declare(&mut self, variable: &Variable<'a>) -> Decoded {
        self.origin.ptx_line = variable.line;
        let Variable { name, size, alignment, .. } = *variable;
        if variable.is_array && variable.space != Space::Param {
            self.symbols.element_bytes.insert(name, variable.ty.bytes());
        }
        match (variable.space, variable.count) {
            (Space::Register, count) if size != variable.ty.bytes() && !variable.is_array => {
                let (length, size) = (size / variable.ty.bytes(), variable.ty.bytes());
                let first = self.registers(count.unwrap_or(1).saturating_mul(length))?;
                let vector = Binding::Vector { first, size, length: length as u32 };
                match count {
                    Some(count) => drop(self.innermost().families.insert(name, (vector, count))),
                    None => self.bind(name, vector),
                }
                self.has_vectors = true;
            }
            (Space::Register | Space::Param, Some(count)) => {
                let first = self.registers(count.saturating_mul(size.div_ceil(8)))?;
                self.innermost().families.insert(name, (Binding::Register { first, size }, count));
            }
            (_, Some(_)) => return Err(Cause::Unsupported(format!("`{name}<>` in memory"))),
            (Space::Register | Space::Param, None) => {
                let words = self.declare_words(variable)?;
                // An aggregate is filled piece by piece, which would keep it alive from the entry.
                if variable.space == Space::Param && size > variable.ty.bytes() {
                    words.for_each(|word| self.emit(Op::Undefine(word)));
                }
            }
            (Space::Local, None) => drop(self.declare_local(name, size, alignment)?),
            _ => {
                let symbol = symbols::create(variable, self.program, self.memory)?;
                if let Symbol::Variable(address) = symbol {
                    self.symbols.initialise(variable, address, self.program, self.memory)?;
                }
                self.bind(name, Binding::Symbol(symbol));
            }
        }
        Ok(())
    }

    fn declare_words(
        &mut self,
        variable: &Variable<'a>,
    ) -> Decoded<impl Iterator<Item = Register> + Clone + use<>> {
        let size = variable.size;
        let first = self.registers(size.div_ceil(8).max(1))?;
        let binding = match variable.space {
            Space::Register if size != variable.ty.bytes() => {
                return Err(Cause::Unsupported(format!("the vector register `{}`", variable.name)));
            }
            Space::Register => Binding::Register { first, size },
            _ => Binding::Parameter { first, size },
        };
        self.bind(variable.name, binding);
        Ok(first.words(size))
    }

    fn declare_local(&mut self, name: &'a str, size: u64, alignment: u64) -> Decoded<u64> {
        let offset = self.grow_frame(size, alignment)?;
        self.bind(name, Binding::Local(offset));
        Ok(offset)
    }

    pub fn grow_frame(&mut self, size: u64, alignment: u64) -> Decoded<u64> {
        let function = &mut self.program.functions[self.index];
        let offset = function.frame_bytes.next_multiple_of(alignment);
        function.frame_bytes = offset + size;
        function.frame_alignment = function.frame_alignment.max(alignment);
        if function.frame_bytes > layout::MOST_STACK_BYTES {
            return Err(Cause::TooLarge("a function has over 1 GiB of local variables".into()));
        }
        Ok(offset)
    }

    fn innermost(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the scope of the parameters stays open")
    }

    fn bind(&mut self, name: &'a str, binding: Binding<'a>) {
        self.innermost().names.insert(name, binding);
    }

    /// What `name` stands for, if the function declares it.
    pub fn find_local(&self, name: &str) -> Option<Binding<'a>> {
        if self.has_vectors
            && let Some((vector, suffix)) = name.split_once('.')
            && let Some(Binding::Vector { size, .. }) = self.find_local(vector)
        {
            let first = self.element(vector, vectors::element_number(suffix)?).ok()?;
            return Some(Binding::Register { first, size });
        }
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[stem.len()..].parse::<u64>().ok();
        self.scopes.iter().rev().find_map(|scope| {
            let member = || {
                let &(mut binding, count) = scope.families.get(stem)?;
                let number = number.filter(|&number| number < count)? as u32;
                match &mut binding {
                    Binding::Register { first, size } => {
                        first.0 += number * size.div_ceil(8) as u32
                    }
                    Binding::Vector { first, length, .. } => first.0 += number * *length,
                    _ => {}
                }
                Some(binding)
            };
            member().or_else(|| scope.names.get(name).copied())
        })
    }

    pub fn find(&mut self, name: &'a str) -> Decoded<Binding<'a>> {
        match self.find_local(name) {
            Some(binding) => Ok(binding),
            None => self.symbols.find(name, self.origin.ptx_line).map(Binding::Symbol),
        }
    }

    pub fn element_bytes(&self, array: &str) -> Decoded<u64> {
        let size: Option<u64> = self.symbols.element_bytes.get(array).copied();
        size.ok_or_else(|| malformed(format!("`{array}` is not an array")))
    }

    pub fn label(&self, name: &str) -> Decoded<Pc> {
        match self.find_local(name) {
            Some(Binding::Label(label)) => Ok(label),
            _ => Err(malformed(format!("`{name}` is not a label"))),
        }
    }

    pub fn new_label(&mut self) -> Pc {
        self.labels.push(Pc::MAX);
        self.labels.len() as Pc - 1
    }

    pub fn place(&mut self, label: Pc) {
        self.labels[label as usize] = self.program.code.len() as Pc;
    }

    /// The first of `count` new registers.
    pub fn registers(&mut self, count: u64) -> Decoded<Register> {
        let first = self.register_count;
        self.effort.spend(count.min(MOST_REGISTERS) as usize * 8)?;
        if count > MOST_REGISTERS - u64::from(first) {
            return Err(Cause::TooLarge(format!("a function has over {MOST_REGISTERS} registers")));
        }
        self.register_count += count as u32;
        Ok(Register(first))
    }

    pub fn emit(&mut self, op: Op) {
        self.program.uses_block_scope |= op.scope() == Some(crate::program::Scope::Block);
        self.program.code.push(Instruction { op, counted: std::mem::take(&mut self.counted) });
        self.program.origins.push(self.origin);
    }

    pub fn compute(&mut self, result: Register, operation: Operation, inputs: &[Source]) {
        let sources = std::array::from_fn(|index| *inputs.get(index).unwrap_or(&Source::ZERO));
        self.emit(Op::Compute { result, sources, operation });
    }

    /// Computes into a new register.
    pub fn temporary(&mut self, operation: Operation, inputs: &[Source]) -> Decoded<Source> {
        let result = self.registers(1)?;
        self.compute(result, operation, inputs);
        Ok(result.into())
    }

    /// Ends the function.
    pub fn leave(&mut self) -> Decoded {
        self.effort.spend(self.results.len() * 8)?;
        let is_kernel = self.program.functions[self.index].is_kernel;
        self.emit(if is_kernel { Op::Exit } else { Op::Return(self.results[..].into()) });
        Ok(())
    }
}
