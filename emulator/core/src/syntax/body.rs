//! The body of a function: scopes, labels, instructions and their operands.

use std::borrow::Cow;

use super::cursor::{Cursor, Parsed};
use super::lexer::Token;
use super::{Instruction, Operand, SourceLine, Statement, Subscript};

const MOST_NESTING: usize = 64;

impl<'a> Cursor<'a> {
    /// `{ statements }`
    pub(super) fn scope(&mut self, depth: usize) -> Parsed<Vec<Statement<'a>>> {
        if depth == MOST_NESTING {
            return Err(self.too_large(format!("scopes nest more than {MOST_NESTING} deep")));
        }
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}")? {
            if self.text == "{" {
                statements.push(Statement::Scope(self.scope(depth + 1)?));
            } else if self.accept(".loc")? {
                statements.push(Statement::Source(self.source_line()?));
            } else if self.accept(".pragma")? {
                self.skip_through(";")?;
            } else if matches!(self.text, ".extern" | ".func") {
                statements.push(Statement::Declaration(Box::new(self.inner_declaration()?)));
            } else if self.token == Token::Directive {
                let variables = self.variables(false)?.into_iter();
                statements.extend(variables.map(Box::new).map(Statement::Variable));
            } else if !self.accept(";")? {
                statements.push(self.label_or_instruction()?);
            }
        }
        Ok(statements)
    }

    /// `file line column`, then perhaps `, function_name label, inlined_at file line column`.
    fn source_line(&mut self) -> Parsed<SourceLine> {
        let place = SourceLine { file: self.integer()? as u32, line: self.integer()? as u32 };
        self.integer()?;
        while self.accept(",")? {
            if self.accept("function_name")? {
                self.advance()?;
                self.offset()?;
            } else {
                self.expect("inlined_at")?;
                for _ in 0..3 {
                    self.integer()?;
                }
            }
        }
        Ok(place)
    }

    fn label_or_instruction(&mut self) -> Parsed<Statement<'a>> {
        let line = self.line;
        let mut guard = None;
        if self.accept("@")? {
            let negated = self.accept("!")?;
            guard = Some((self.name()?, !negated));
        }
        let word = self.take(Token::Word, "an instruction")?;
        if guard.is_none() && self.accept(":")? {
            return self.labelled(line, word);
        }
        // There may be spaces between the modifiers.
        let mut opcode: Cow<str> = word.into();
        while self.token == Token::Directive {
            opcode.to_mut().push_str(self.advance()?);
        }
        let (start, has_lists) =
            (self.clone(), word.starts_with("call") || word.starts_with("emulator."));
        let operands = match self.list(";", |cursor| cursor.operand(has_lists)) {
            Ok(operands) => operands,
            Err(error) if self.line > start.line => return Err(error),
            Err(error) => {
                // PTX has more forms of operand than the emulator runs. They must not keep a
                // module from a real GPU, so one line of well-bracketed text passes.
                *self = start;
                let mut ahead = self.clone();
                while ahead.text != ";" && ahead.token != Token::End {
                    ahead.advance()?;
                }
                if ahead.line > self.line {
                    return Err(error);
                }
                self.skip_through(";")?;
                vec![Operand::Other(Box::new(error))]
            }
        };
        Ok(Statement::Instruction(Instruction { line, guard, opcode, operands }))
    }

    fn labelled(&mut self, line: u32, name: &'a str) -> Parsed<Statement<'a>> {
        if self.accept(".callprototype")? {
            let (_, signature) = self.signature()?;
            self.skip_through(";")?;
            Ok(Statement::Prototype { name, signature: Box::new(signature) })
        } else if self.accept(".branchtargets")? || self.accept(".calltargets")? {
            Ok(Statement::Targets { name, targets: self.list(";", Cursor::name)? })
        } else {
            Ok(Statement::Label { line, name })
        }
    }

    fn operand(&mut self, has_lists: bool) -> Parsed<Operand<'a>> {
        if self.accept("{")? {
            self.list("}", Cursor::scalar).map(Operand::Vector)
        } else if has_lists && self.accept("(")? {
            self.list(")", Cursor::scalar).map(Operand::List)
        } else if self.accept("[")? {
            let address = match self.token {
                Token::Word => Operand::Address(Some(self.name()?), self.offset()?),
                _ => Operand::Address(None, self.integer_expression()?),
            };
            self.expect("]")?;
            Ok(address)
        } else {
            self.scalar()
        }
    }

    fn is_at_expression(&self) -> Parsed<bool> {
        if !matches!(self.text, "!" | "WARP_SZ") {
            return Ok(self.token == Token::Number || matches!(self.text, "(" | "+" | "-" | "~"));
        }
        let mut ahead = self.clone();
        Ok(if ahead.advance()? == "!" {
            ahead.token != Token::Word
        } else {
            ahead.is_at_operator()
        })
    }

    fn scalar(&mut self) -> Parsed<Operand<'a>> {
        if self.is_at_expression()? {
            return self.expression().map(Operand::Literal);
        } else if self.accept("!")? {
            return self.name().map(Operand::Not);
        }
        let name = self.take(Token::Word, "an operand")?;
        if self.accept("[")? {
            let register = (self.token == Token::Word).then(|| self.name()).transpose()?;
            let constant =
                if register.is_some() { self.offset() } else { self.integer_expression() }?;
            self.expect("]")?;
            Ok(Operand::Subscript(Box::new(Subscript { array: name, register, constant })))
        } else if self.accept("|")? {
            Ok(Operand::Pair(name, self.name()?))
        } else {
            Ok(Operand::Name(name, self.offset()?))
        }
    }
}
