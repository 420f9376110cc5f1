//! The top level of a module: its header, functions and directives.

use std::collections::HashSet;

use super::cursor::{Cursor, Parsed};
use super::lexer::Token;
use super::{Alias, Function, Header, LaunchBounds, Module, Signature, Variable};
use crate::report::Cause;

/// Parses a whole module.
pub fn parse(text: &str) -> Parsed<Module<'_>> {
    let mut cursor = Cursor::new(text)?;
    cursor.expect(".version")?;
    let version = cursor.take(Token::Number, "a version")?;
    cursor.expect(".target")?;
    let target = cursor
        .separated(Cursor::name)?
        .into_iter()
        .find_map(|name| name.strip_prefix("sm_").or(name.strip_prefix("compute_")));
    while cursor.accept(".target")? {
        cursor.separated(Cursor::name)?;
    }
    let header = target.and_then(|target| Header::new(target, version));
    let header =
        header.ok_or_else(|| cursor.malformed("`.version` or `.target` names none that exists"))?;
    let address_bits = if cursor.accept(".address_size")? { cursor.integer()? } else { 32 };
    let mut module = Module { header, address_bits, ..Module::default() };
    while cursor.token != Token::End {
        cursor.item(&mut module)?;
    }
    check_complete(&module)?;
    Ok(module)
}

/// Text that is cut between two functions still parses, but leaves a declaration without a body.
fn check_complete(module: &Module) -> Parsed<()> {
    let bodies = module.functions.iter().filter(|function| function.body.is_some());
    let aliases = module.aliases.iter().map(|alias| alias.name);
    let defined: HashSet<_> = bodies.map(|function| function.name).chain(aliases).collect();
    let mut promised = module.functions.iter().filter(|function| !function.external);
    match promised.find(|function| !defined.contains(function.name)) {
        Some(Function { name, line, .. }) => {
            Err(Cause::Malformed(format!("`{name}` is declared but has no body")).at(*line))
        }
        None => Ok(()),
    }
}

impl<'a> Cursor<'a> {
    fn item(&mut self, module: &mut Module<'a>) -> Parsed<()> {
        let line = self.line;
        if self.accept(".file")? {
            let number = self.integer()? as u32;
            module.files.insert(number, self.file_name()?);
        } else if self.accept(".section")? {
            self.advance()?;
            self.expect("{")?;
            self.skip_through("}")?;
        } else if self.accept(".pragma")? {
            self.skip_through(";")?;
        } else if self.accept(".alias")? {
            let name = self.name()?;
            self.expect(",")?;
            module.aliases.push(Alias { line, name, target: self.name()? });
            self.expect(";")?;
        } else {
            self.declaration(module)?;
        }
        Ok(())
    }

    fn declaration(&mut self, module: &mut Module<'a>) -> Parsed<()> {
        let (mut external, mut weak, mut is_exported) = (false, false, false);
        while matches!(self.text, ".extern" | ".visible" | ".weak" | ".common") {
            is_exported = true;
            external |= self.text == ".extern";
            weak |= self.advance()? == ".weak";
        }
        if matches!(self.text, ".func" | ".entry") {
            // A weak function need not be defined here.
            let function = Function { is_exported, ..self.function(external || weak)? };
            if external && function.body.is_some() {
                return Err(Cause::Malformed(format!(
                    "`{}` is `.extern`, but has a body",
                    function.name
                ))
                .at(function.line));
            }
            module.functions.push(function);
        } else if self.is_at_opaque_variable()? {
            // It is a handle, to the instructions that take one. Its initialiser has named fields.
            let mut handle: Variable = self.parameter()?;
            (handle.is_exported, handle.is_weak, handle.is_opaque) = (is_exported, weak, true);
            module.variables.push(handle);
            self.skip_through(";")?;
        } else {
            module.variables.extend(
                self.variables(external)?.into_iter().map(|variable| Variable {
                    is_exported,
                    is_weak: weak,
                    ..variable
                }),
            );
        }
        Ok(())
    }

    /// Textures, samplers and surfaces have no size or address.
    fn is_at_opaque_variable(&self) -> Parsed<bool> {
        let mut ahead = self.clone();
        Ok(ahead.accept(".global")? && matches!(ahead.text, ".texref" | ".samplerref" | ".surfref"))
    }

    /// `"path"` or `"directory" "name"`, then perhaps a time stamp and a size.
    fn file_name(&mut self) -> Parsed<String> {
        let mut path = self.take(Token::String, "a file name")?.trim_matches('"').to_owned();
        if self.token == Token::String {
            path = format!("{path}/{}", self.advance()?.trim_matches('"'));
        }
        while self.accept(",")? {
            self.integer()?;
        }
        Ok(path)
    }

    /// That of a function, in another's body.
    pub(super) fn inner_declaration(&mut self) -> Parsed<Function<'a>> {
        let (line, external) = (self.line, self.accept(".extern")?);
        self.expect(".func")?;
        let (name, signature) = self.signature()?;
        self.expect(";")?;
        Ok(Function {
            line,
            name,
            is_kernel: false,
            external,
            is_exported: external,
            signature,
            bounds: LaunchBounds::default(),
            body: None,
        })
    }

    fn function(&mut self, external: bool) -> Parsed<Function<'a>> {
        let line = self.line;
        let is_kernel = self.advance()? == ".entry";
        self.attribute()?;
        let (name, mut signature) = self.signature()?;
        let mut bounds = LaunchBounds::default();
        while self.token == Token::Directive {
            match self.advance()? {
                ".noreturn" => signature.no_return = true,
                ".pragma" => self.skip_through(";")?,
                ".maxntid" => {
                    bounds.most_threads = self.extent()?.into_iter().reduce(u64::saturating_mul);
                }
                ".reqntid" => bounds.required_threads = Some(self.extent()?),
                // The others are hints to the register allocator and the block scheduler.
                _ if self.token == Token::Number => drop(self.extent()?),
                _ => {}
            }
        }
        let body = if self.accept(";")? { None } else { Some(self.scope(0)?) };
        Ok(Function {
            line,
            name,
            is_kernel,
            external,
            is_exported: false,
            signature,
            bounds,
            body,
        })
    }

    fn extent(&mut self) -> Parsed<[u64; 3]> {
        let given = self.separated(Cursor::integer)?;
        Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
    }

    /// `(results) name (parameters) .noreturn`, where only the name is required.
    pub(super) fn signature(&mut self) -> Parsed<(&'a str, Signature<'a>)> {
        let results = self.parameters()?;
        let name = self.name()?;
        let parameters = self.parameters()?;
        Ok((name, Signature { results, parameters, no_return: self.accept(".noreturn")? }))
    }
}
