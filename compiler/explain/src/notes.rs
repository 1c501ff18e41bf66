//! The guards and slow paths of one version of a function, in words.

use std::collections::{HashMap, HashSet};

use php_aot_ir::helper::{Effect, Helper, Parameter};
use php_aot_ir::{Cfg, Change, Function, Instruction, Op, Terminator, Value, attempt};
use php_aot_semantic::Type;
use php_aot_syntax::ast::BinaryOperator as B;

use crate::variables;

/// How many instructions are followed back to name a value.
const DEEPEST_SPELLING: usize = 6;

pub struct Notes<'a> {
    function: &'a Function,
    sources: HashMap<Value, &'a Instruction>,
}

impl<'a> Notes<'a> {
    pub fn of(function: &'a Function) -> Self {
        Self { function, sources: function.instructions().filter_map(|it| Some((it.result?, it))).collect() }
    }

    /// What has to hold for the version to go on.
    pub fn guards(&self) -> Vec<String> {
        let attempts = self
            .function
            .instructions()
            .filter(|it| it.may_give_up() && !it.calls(&[attempt::WIDEN_ARGUMENT]));
        let attempts = attempts.map(|it| (it.line, self.guard(it)));
        let (cfg, blocks) = (Cfg::of(self.function), &self.function.blocks);
        let dead_ends =
            cfg.order.iter().filter(|&&block| matches!(blocks[block].terminator, Terminator::GiveUp));
        let dead_ends = dead_ends.filter_map(|&block| {
            let mut near = [block].into_iter().chain(cfg.predecessors[block].iter().copied());
            let line = near.find_map(|block| blocks[block].instructions.iter().rfind(|it| it.line > 0))?.line;
            Some((line, "a path from here, which is left to the general version, is not taken".into()))
        });
        by_line(attempts.chain(dead_ends))
    }

    /// Where it may have to call into Zend.
    pub fn slow_paths(&self) -> Vec<String> {
        let unsure = self.function.instructions().filter(|it| self.function.can_throw(it));
        by_line(unsure.filter_map(|it| Some((it.line, self.slow_path(it)?))))
    }

    fn guard(&self, instruction: &Instruction) -> String {
        let operand = |index: usize| self.name(instruction.operands[index]);
        let helper = match instruction.op {
            Op::Helper(helper) => helper.name().replace("attempt::", ""),
            Op::TryBinary(operator) => {
                let hope = match operator {
                    B::Divide | B::Modulo => "does not divide by zero or overflow",
                    B::ShiftLeft | B::ShiftRight => "has a count in range",
                    B::Add | B::Subtract | B::Multiply | B::Power => "does not overflow",
                    _ => "needs no conversion",
                };
                return format!("{} {} {} {hope}", operand(0), symbol(operator), operand(1));
            }
            _ => return "the callee's shortcut passes its own guards".into(),
        };
        let ty = instruction.result.map(|result| self.function.ty(result) - Type::END).unwrap_or(Type::NEVER);
        let (is, and_is) = match ty {
            Type::ANY | Type::ADDRESS | Type::NEVER => ("is set".into(), String::new()),
            ty => (format!("is {ty}"), format!(" and is {ty}")),
        };
        match helper.as_str() {
            "check" | "read" | "read_place" | "number_at" => format!("{} {is}", operand(0)),
            "assume" => "a condition comes out as guessed".into(),
            "poll_interrupt" => "no signal or time limit is pending".into(),
            "is_accepted" | "is_of_called_class" => {
                format!("{} has the declared type, with no conversion", operand(0))
            }
            "next_value" => format!("the loop is over an array, whose next value {is}"),
            "read_element" | "read_element_in" | "element_place" | "element_in" => {
                format!("{}[{}] exists{and_is}", operand(0), operand(1))
            }
            "peek_element" | "peek_element_in" => {
                format!("{}[{}] is plain to read{and_is}", operand(0), operand(1))
            }
            "instantiate" => "the class is the one seen last, and is as this file declares it".into(),
            "own_array" => format!("{} is an array that nothing shares", operand(0)),
            "element_to_fill" | "element_to_fill_in" => {
                format!("{} is an array that can be written in place", operand(0))
            }
            name if name.starts_with("receive") => {
                format!("{} needs no conversion", self.argument(instruction))
            }
            name if name.contains("property") => {
                format!("{} is a plain property of the class seen last{and_is}", self.property(instruction))
            }
            name if name.contains("constant") => format!("the constant has been looked up before{and_is}"),
            name if name.contains("find_") || name.contains("method") => {
                format!("{} is the one found last", self.callee(instruction))
            }
            name => format!("{} is a common case{and_is}", words(name)),
        }
    }

    /// `None` for the chores that any code has.
    fn slow_path(&self, instruction: &Instruction) -> Option<String> {
        let operand = |index: usize| self.name(instruction.operands[index]);
        let ty = |index: usize| self.function.ty(instruction.operands[index]);
        let operation = |operator: B| {
            let types = format!("{} and {}", ty(0), ty(1));
            let reason = match ty(0).is(Type::NUMBER) && ty(1).is(Type::NUMBER) {
                true => format!("it can warn or throw on {types}"),
                false => format!("the operands are {types}, so their types are tested as it runs"),
            };
            format!("{} {} {}: {reason}", operand(0), symbol(operator), operand(1))
        };
        Some(match instruction.op {
            Op::Read { .. } => format!("{}: it may be undefined", operand(0)),
            Op::Binary(operator) => operation(operator),
            Op::Define(_, Change::Update(operator)) => operation(operator.arithmetic()),
            Op::Define(variable, _) => {
                format!(
                    "assigning to {}: its old value may have a destructor",
                    variables::name(self.function, variable)?
                )
            }
            Op::VerifyReturn(_) => {
                format!("the result: it is {}, so it is checked against the declared type", ty(0))
            }
            Op::Call { target: None, .. } => {
                let callee =
                    self.sources.get(&instruction.operands[0]).map_or("a call".into(), |it| self.callee(it));
                format!("{callee}: the callee is not certain, so it is called through a pointer")
            }
            Op::Helper(helper) => self.slow_helper(instruction, helper)?,
            _ => return None,
        })
    }

    fn slow_helper(&self, instruction: &Instruction, helper: &Helper) -> Option<String> {
        let name = helper.name();
        if let Effect::ThrowsUnless(safe) = helper.effect {
            let mut operands = helper.explicit_parameters().zip(&instruction.operands);
            let (_, &unsure) = operands
                .find(|(kind, value)| *kind != Parameter::Plain && !self.function.ty(**value).is(safe))?;
            let (value, ty) = (self.name(unsure), self.function.ty(unsure));
            return Some(format!("{}: {value} is {ty}, and only {safe} is sure to be quick", words(&name)));
        }
        Some(match name.as_str() {
            "poll_interrupt" | "constructed" => return None,
            "read_element" => {
                format!("{}: the key may be missing, or the base no array", self.name(instruction.result?))
            }
            "next_value" => "foreach: an object's iterator runs through Zend".into(),
            name if name.starts_with("receive") => {
                format!(
                    "{}: if it is missing or needs a conversion, that goes to Zend",
                    self.argument(instruction)
                )
            }
            name if name.contains("property") => format!(
                "{}: another class than the one seen last, or a magic property, needs a look-up",
                self.property(instruction)
            ),
            name if name.contains("element") => {
                format!("{}: a missing or unusual key, or anything but an array, goes to Zend", words(name))
            }
            name if name.starts_with("find_") => {
                format!("{}: it is looked up by name, unless the cache has it", self.callee(instruction))
            }
            name if name.ends_with("constant") || name == "named_class" => {
                format!("{}: it is looked up by name the first time", words(name))
            }
            name => format!("{}: it can warn, throw or run other code", words(name)),
        })
    }

    fn argument(&self, instruction: &Instruction) -> String {
        let position = instruction
            .operands
            .first()
            .and_then(|&it| self.function.constant(it)?.to_string().parse::<usize>().ok());
        let name = position.and_then(|position| variables::name(self.function, position.into()));
        name.map_or("an argument".into(), |name| format!("the argument {name}"))
    }

    fn property(&self, instruction: &Instruction) -> String {
        self.written_name(instruction).map_or("->{…}".into(), |name| format!("->{name}"))
    }

    fn callee(&self, instruction: &Instruction) -> String {
        self.written_name(instruction).map_or("the callee".into(), |name| format!("{name}()"))
    }

    fn written_name(&self, instruction: &Instruction) -> Option<String> {
        instruction
            .operands
            .iter()
            .find_map(|&it| self.function.string(it))
            .map(|name| String::from_utf8_lossy(name).escape_debug().to_string().replace("\\\\", "\\"))
    }

    /// The PHP that gives the value, as far as the IR tells.
    fn name(&self, value: Value) -> String {
        self.spell(value, DEEPEST_SPELLING).unwrap_or_else(|| "…".into())
    }

    fn spell(&self, value: Value, depth: usize) -> Option<String> {
        if let Some(literal) = self.function.constant(value).filter(|it| it.ty().is(Type::SCALAR)) {
            return Some(literal.to_string());
        }
        if let Some(home) = self.function.values[value].home {
            return variables::name(self.function, home);
        }
        let (source, depth) = (self.sources.get(&value)?, depth.checked_sub(1)?);
        let part = |index: usize| self.spell(source.operands[index], depth).unwrap_or_else(|| "…".into());
        Some(match source.op {
            Op::Read { .. } | Op::Copy | Op::Refine | Op::Address(_) => part(0),
            Op::Binary(operator) | Op::TryBinary(operator) => {
                format!("({} {} {})", part(0), symbol(operator), part(1))
            }
            Op::Call { .. } | Op::TryCall { .. } => self.callee(self.sources.get(&source.operands[0])?),
            Op::Helper(helper) => match helper.name().trim_start_matches("attempt::") {
                "read" | "check" | "read_place" | "number_at" | "own_array" | "view_of" => part(0),
                "this_object" | "checked_this" => "$this".into(),
                "read_element" | "read_element_in" | "peek_element" | "peek_element_in" | "element_place"
                | "element_in" => {
                    format!("{}[{}]", part(0), part(1))
                }
                "read_property" | "peek_property" | "property_place" => part(0) + &self.property(source),
                "global_constant" | "class_constant" => self.written_name(source)?,
                name if name.starts_with("builtin_") => words(name),
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// A peeled loop says some things twice.
fn by_line(notes: impl Iterator<Item = (u32, String)>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut notes: Vec<_> = notes.filter(|note| seen.insert(note.clone())).collect();
    notes.sort_by_key(|note| note.0);
    notes.into_iter().map(|(line, text)| format!("line {line}: {text}")).collect()
}

fn words(helper: &str) -> String {
    helper
        .strip_prefix("builtin_")
        .map_or_else(|| helper.replace('_', " "), |function| format!("{function}()"))
}

fn symbol(operator: B) -> &'static str {
    match operator {
        B::Add => "+",
        B::Subtract => "-",
        B::Multiply => "*",
        B::Divide => "/",
        B::Modulo => "%",
        B::Power => "**",
        B::Concat => ".",
        B::ShiftLeft => "<<",
        B::ShiftRight => ">>",
        B::BitAnd => "&",
        B::BitOr => "|",
        B::BitXor => "^",
        B::Xor => "xor",
        B::Equal => "==",
        B::NotEqual => "!=",
        B::Identical => "===",
        B::NotIdentical => "!==",
        B::Less => "<",
        B::LessOrEqual => "<=",
        B::Greater => ">",
        B::GreaterOrEqual => ">=",
        B::Spaceship => "<=>",
    }
}
