//! Barriers, and the operations in which the lanes of a warp exchange values.

use super::function::Decoder;
use super::modifiers::Modifiers;
use super::operands::exactly;
use super::{Decoded, malformed};
use crate::program::{
    Barrier, BarrierKind, Collective, Exchange, Op, Reduction, Register, Shuffle, Source,
};
use crate::syntax::{Operand, Type};

impl<'a> Decoder<'a, '_> {
    pub fn collective(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        modifiers.one_of(&[("sync", ())])?;
        let ty = if modifiers.name == "elect" { Type::B32 } else { modifiers.ty()? };
        let (exchange, count) = match modifiers.name {
            "shfl" => {
                use Shuffle::{Butterfly, Down, Index, Up};
                let modes = [("up", Up), ("down", Down), ("bfly", Butterfly), ("idx", Index)];
                (Exchange::Shuffle(modifiers.one_of(&modes)?), 3)
            }
            "vote" => {
                use Exchange::{All, Any, Ballot, Uniform};
                let modes = [("all", All), ("any", Any), ("uni", Uniform), ("ballot", Ballot)];
                (modifiers.one_of(&modes)?, 1)
            }
            "match" => {
                let modes = [("any", Exchange::MatchAny(ty)), ("all", Exchange::MatchAll(ty))];
                (modifiers.one_of(&modes)?, 1)
            }
            "redux" if !ty.is_float() => {
                use Reduction::{Add, And, Max, Min, Or, Xor};
                let modes = [
                    ("add", Add),
                    ("min", Min),
                    ("max", Max),
                    ("and", And),
                    ("or", Or),
                    ("xor", Xor),
                ];
                (Exchange::Reduce(modifiers.one_of(&modes)?, ty), 1)
            }
            "elect" => (Exchange::Elect, 0),
            _ => return Err(modifiers.unsupported()),
        };
        if operands.len() != count + 2 {
            return Err(malformed(format!("expected {} operands", count + 2)));
        }
        let input_type = if modifiers.name == "vote" { Type::Pred } else { ty };
        let mut sources = [Source::ZERO; 3];
        for (source, operand) in sources.iter_mut().zip(&operands[1..=count]) {
            *source = self.source(operand, input_type)?;
        }
        let members = self.source(&operands[count + 1], Type::B32)?;
        let results = self.result_pair(&operands[0])?;
        self.emit_collective(exchange, members, sources, results);
        Ok(())
    }

    fn emit_collective(
        &mut self,
        exchange: Exchange,
        members: Source,
        sources: [Source; 3],
        results: [Register; 2],
    ) {
        let collective = Collective { exchange, members, mask_from: None, sources, results };
        self.emit(Op::Collective(Box::new(collective)));
    }

    pub fn barrier(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        if modifiers.take("warp") {
            modifiers.one_of(&[("sync", ())])?;
            let [members] = exactly(operands)?;
            let members = self.source(members, Type::B32)?;
            self.emit_collective(
                Exchange::Nothing,
                members,
                [Source::ZERO; 3],
                [Register::SINK; 2],
            );
            return Ok(());
        }
        modifiers.take("cta");
        let is_aligned = modifiers.take("aligned") || modifiers.name == "bar";
        let (kind, result, predicate, operands) = if modifiers.take("red") {
            use BarrierKind::{All, Any, Count};
            let kind = modifiers.one_of(&[("popc", Count), ("and", All), ("or", Any)])?;
            modifiers.ty()?;
            let [to, operands @ .., predicate] = operands else {
                return Err(malformed("the barrier lacks operands"));
            };
            (kind, self.result(to)?, self.source(predicate, Type::Pred)?, operands)
        } else {
            let kinds = [("sync", BarrierKind::Sync), ("arrive", BarrierKind::Arrive)];
            (modifiers.one_of(&kinds)?, Register::SINK, Source::ZERO, operands)
        };
        modifiers.finish()?;
        let (number, threads) = match operands {
            [number] => (number, None),
            [number, threads] => (number, Some(self.source(threads, Type::B32)?)),
            _ => return Err(malformed("the barrier has the wrong number of operands")),
        };
        let number = self.source(number, Type::B32)?;
        self.emit(Op::Barrier(Box::new(Barrier {
            kind,
            is_aligned,
            number,
            threads,
            predicate,
            result,
        })));
        Ok(())
    }
}
