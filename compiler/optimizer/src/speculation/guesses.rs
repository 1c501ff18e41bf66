//! Guesses the types in a file, by following its values through variables, calls, properties and elements.
//!
//! It takes no account of order, goes by the names of properties and methods, and knows nothing of other files.

use std::collections::HashMap;

use php_aot_ir::helper::{self as h};
use php_aot_ir::{Cfg, Change, Function, Instruction, Literal, Op, Table, Terminator, Value, Variable};
use php_aot_semantic::outline::{BodyId, BodyKind};
use php_aot_semantic::{Constant, DocComment, Documented, Evaluator, Type};
use php_aot_syntax::ast::BinaryOperator as B;

use super::guess::Guess;

/// A guess that has not arrived after this many rounds is left out.
const MOST_ROUNDS: usize = 12;

/// Where values gather.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Store<'a> {
    Variable(BodyId, Variable),
    Parameter(BodyId, usize),
    Result(BodyId),
    Property(&'a [u8]),
    /// The elements of all arrays that have this key.
    Field(&'a [u8]),
    /// An array that is being made.
    Literal(BodyId, Value),
}

/// A store, and how many arrays deep in it.
type Location<'a> = (Store<'a>, usize);

pub struct Guesses {
    values: Vec<Table<Value, Guess>>,
    some_number: Type,
    is_script: bool,
}

#[derive(Clone, Copy)]
pub struct BodyGuesses<'a> {
    pub values: &'a Table<Value, Guess>,
    /// What an operand of arithmetic is taken to be if nothing says: an integer, unless the file has floats.
    pub some_number: Type,
    pub is_script: bool,
}

impl Guesses {
    pub fn of(file: &Evaluator, functions: &[Option<&Function>]) -> Self {
        let has_floats = functions.iter().flatten().any(|function| {
            function.values.iter().any(|(_, value)| value.ty == Type::FLOAT)
                || function.instructions().any(|it| it.op == Op::Binary(B::Divide))
        });
        let properties = file.properties();
        let mut flow = Flow {
            stores: HashMap::new(),
            documented: HashMap::new(),
            locations: HashMap::new(),
            values: functions
                .iter()
                .map(|it| it.map(|it| it.values.parallel(Guess::NOTHING)).unwrap_or_default())
                .collect(),
            some_number: Type::INT | Type::FLOAT.when(has_floats),
            is_settled: false,
            has_changed: false,
        };
        for property in &properties {
            let default = property.default.as_ref().map_or(Guess::NOTHING, Guess::of_constant);
            flow.add(
                (Store::Property(&property.name), 0),
                default | Guess::empty(property.hint.unwrap_or(Type::NEVER)),
            );
        }
        flow.documented
            .extend(properties.iter().map(|it| (Store::Property(&it.name), it.documented.clone())));
        for (body, function) in
            file.outline.bodies.iter().enumerate().filter_map(|(id, body)| Some((id, body.function?)))
        {
            let (comment, parameters) =
                (DocComment::of_function(file.source, function), function.parameters.iter().enumerate());
            flow.documented.extend(
                parameters.map(|(at, it)| (Store::Parameter(body, at), comment.parameter(&it.name.text))),
            );
            flow.documented.insert(Store::Result(body), comment.result());
        }
        // Other files call a library, with who knows what.
        for (id, body) in file.outline.bodies.iter().enumerate().filter(|_| !file.outline.is_script) {
            let count = body
                .function
                .filter(|_| body.kind != BodyKind::Method || !body.modifiers().is_private)
                .map_or(0, |it| it.parameters.len());
            (0..count)
                .for_each(|position| flow.add((Store::Parameter(id, position), 0), Guess::of(Type::ANY)));
        }
        for is_settled in [false, true] {
            flow.is_settled = is_settled;
            for _ in 0..MOST_ROUNDS {
                functions
                    .iter()
                    .enumerate()
                    .for_each(|(body, it)| it.iter().for_each(|it| flow.follow(body, it)));
                if !std::mem::take(&mut flow.has_changed) {
                    break;
                }
            }
        }
        Self { values: flow.values, some_number: flow.some_number, is_script: file.outline.is_script }
    }

    pub fn of_body(&self, body: BodyId) -> BodyGuesses<'_> {
        BodyGuesses { values: &self.values[body], some_number: self.some_number, is_script: self.is_script }
    }
}

struct Flow<'a> {
    stores: HashMap<Store<'a>, Guess>,
    documented: HashMap<Store<'a>, Documented>,
    /// What each address or reference points to.
    locations: HashMap<(BodyId, Value), Location<'a>>,
    values: Vec<Table<Value, Guess>>,
    some_number: Type,
    /// Once all that the file shows has been followed, what is still empty is filled from elsewhere.
    is_settled: bool,
    has_changed: bool,
}

impl<'a> Flow<'a> {
    fn add(&mut self, (store, depth): Location<'a>, guess: Guess) {
        let held = self.stores.entry(store).or_insert(Guess::NOTHING);
        let grown = *held | (0..depth).fold(guess, |inner, _| inner.in_array());
        self.has_changed |= std::mem::replace(held, grown) != grown;
    }

    fn at(&self, (store, depth): Location<'a>) -> Guess {
        let held = self.stores.get(&store).copied().unwrap_or(Guess::NOTHING);
        let held = self.documented.get(&store).map_or(held, |documented| held.or_documented(documented));
        (0..depth).fold(held, |outer, _| outer.element())
    }

    /// For what is read from a store.
    fn or_anything(&self, guess: Guess) -> Guess {
        if self.is_settled && guess.ty().is_never() { Guess::of(Type::ANY) } else { guess }
    }

    fn follow(&mut self, body: BodyId, function: &'a Function) {
        let mut visit = Visit { flow: self, body, function, models: HashMap::new() };
        for block in Cfg::of(function).order {
            let block = &function.blocks[block];
            block.parameters.iter().for_each(|&parameter| visit.learn(parameter, Guess::NOTHING));
            for instruction in &block.instructions {
                let guess = visit.instruction(instruction);
                instruction
                    .result
                    .inspect(|&result| visit.learn(result, guess.unwrap_or(Guess::of(Type::ANY))));
            }
            match &block.terminator {
                Terminator::Return(value) if !function.is_generator => {
                    visit.store((Store::Result(body), 0), *value)
                }
                Terminator::Jump { target, arguments } => {
                    for (&parameter, &argument) in function.blocks[*target].parameters.iter().zip(arguments) {
                        visit.learn(parameter, visit.guess(argument));
                    }
                }
                _ => {}
            }
        }
    }
}

struct Visit<'f, 'a> {
    flow: &'f mut Flow<'a>,
    body: BodyId,
    function: &'a Function,
    /// The constant array that each record is a copy of.
    models: HashMap<Value, Value>,
}

impl<'a> Visit<'_, 'a> {
    fn guess(&self, value: Value) -> Guess {
        match &self.function.values[value].literal {
            Some(Literal::Constant(constant)) => Guess::of_constant(constant),
            Some(_) => Guess::NOTHING,
            None => self.flow.values[self.body][value],
        }
    }

    fn learn(&mut self, value: Value, guess: Guess) {
        let data = &self.function.values[value];
        let guess =
            data.home.map_or(guess, |variable| self.flow.at((Store::Variable(self.body, variable), 0)));
        let guess = self.as_seen(value, guess);
        let held = &mut self.flow.values[self.body][value];
        let grown = *held
            | if data.ty.is_never() || data.ty.may_be(Type::ADDRESS) { guess } else { guess.within(data.ty) };
        self.flow.has_changed |= std::mem::replace(held, grown) != grown;
    }

    /// What training has shown counts for more than any guess.
    fn as_seen(&self, value: Value, guess: Guess) -> Guess {
        self.function.seen.as_ref().and_then(|seen| seen.ty(value)).map_or(guess, |ty| guess.with_type(ty))
    }

    fn store(&mut self, location: Location<'a>, value: Value) {
        self.flow.add(location, self.guess(value));
    }

    fn load(&self, location: Location<'a>) -> Guess {
        self.flow.or_anything(self.flow.at(location))
    }

    /// An early round does not know the elements yet.
    fn keys_of(&self, container: Guess) -> Guess {
        if self.flow.is_settled { container.key() } else { Guess::NOTHING }
    }

    fn location(&self, place: Value) -> Option<Location<'a>> {
        self.flow.locations.get(&(self.body, place)).copied()
    }

    fn element_location(&mut self, container: Option<Location<'a>>, key: Value) -> Option<Location<'a>> {
        container
            .filter(|_| self.guess(key).ty().may_be(Type::STRING))
            .inspect(|&container| self.flow.add(container, Guess::NAMED));
        let element = container.map(|(store, depth)| (store, depth + 1));
        let Some(name) = self.function.string(key) else { return element };
        element.inspect(|&element| self.flow.add(element, Guess::of(Type::ANY)));
        Some((Store::Field(name), 0))
    }

    /// What the instruction writes to, or gives the address of.
    fn target(&mut self, instruction: &Instruction) -> Option<Location<'a>> {
        let operands = &instruction.operands[usize::from(is_update(instruction))..];
        match instruction.op {
            Op::Address(variable) => Some((Store::Variable(self.body, variable), 0)),
            _ if instruction.calls(&[h::ELEMENT_PLACE, h::ASSIGN_ELEMENT, h::UPDATE_ELEMENT]) => {
                self.element_location(self.location(operands[0]), operands[1])
            }
            _ if instruction.calls(&[h::ARRAY_ADD]) => {
                self.element_location(Some((Store::Literal(self.body, operands[0]), 0)), operands[1])
            }
            _ if instruction.calls(&[h::ARRAY_PUSH, h::SET_ELEMENT]) => {
                Some((Store::Literal(self.body, operands[0]), 1))
            }
            _ if instruction.calls(&[h::MAKE_REFERENCE, h::UPDATE_PLACE]) => self.location(operands[0]),
            _ if instruction.calls(&[h::PASS_VARIABLE]) => self.location(operands[2]),
            _ if instruction.calls(&[h::PROPERTY_PLACE, h::ASSIGN_PROPERTY, h::UPDATE_PROPERTY])
                || instruction.calls(&[
                    h::STATIC_PROPERTY_PLACE,
                    h::ASSIGN_STATIC_PROPERTY,
                    h::UPDATE_STATIC_PROPERTY,
                ]) =>
            {
                Some((Store::Property(self.function.string(operands[1])?), 0))
            }
            _ => None,
        }
    }

    /// Gives the guess for its result, unless that may be anything.
    fn instruction(&mut self, instruction: &'a Instruction) -> Option<Guess> {
        if let Some(target) = self.target(instruction) {
            return Some(self.access(instruction, target));
        }
        let operands = &instruction.operands;
        let first = operands.first().map_or(Guess::NOTHING, |&first| self.guess(first));
        Some(match instruction.op {
            Op::Define(variable, change) => {
                let guess = match change {
                    Change::Assign | Change::Bind => self.guess(operands[1]),
                    Change::Update(operator) => {
                        self.binary(operator.arithmetic(), first, self.guess(operands[1]))
                    }
                    Change::Reload if usize::from(variable) < self.function.parameter_count => {
                        let passed = self.load((Store::Parameter(self.body, variable.into()), 0));
                        self.as_seen(instruction.result?, passed)
                            .within(self.function.ty(instruction.result?))
                    }
                    _ => Guess::NOTHING,
                };
                self.flow.add((Store::Variable(self.body, variable), 0), guess);
                guess
            }
            Op::Read { variable, .. } => self.load((Store::Variable(self.body, variable), 0)),
            Op::Copy | Op::Refine | Op::VerifyReturn(_) => first,
            Op::Binary(operator) => self.binary(operator, first, self.guess(operands[1])),
            Op::Call { .. } => self.call(operands)?,
            Op::StartGenerator => {
                self.flow.add((Store::Result(self.body), 0), Guess::empty(Type::OBJECT));
                return None;
            }
            Op::Helper(_) => self.helper(instruction, first)?,
            _ => return None,
        })
    }

    fn access(&mut self, instruction: &Instruction, target: Location<'a>) -> Guess {
        let operands = &instruction.operands;
        if let Some(Literal::Operator(operator)) =
            operands.first().and_then(|&it| self.function.values[it].literal.as_ref())
        {
            let updated = self.binary(
                operator.arithmetic(),
                self.load(target),
                self.guess(operands[operands.len() - 2]),
            );
            self.flow.add(target, updated);
        } else if let Some(value) = instruction.consumed().next() {
            self.store(target, value);
        } else if let Some(result) = instruction.result {
            self.flow.locations.insert((self.body, result), target);
        }
        // A write whose result is not wanted gives null. Its guess is for the place, so it is kept from being cut to that.
        let is_for_place = |&result: &Value| is_update(instruction) || self.function.ty(result) == Type::NULL;
        if let Some(result) = instruction.result.filter(is_for_place) {
            self.flow.values[self.body][result] = self.load(target);
        }
        if instruction.calls(&[h::PASS_VARIABLE]) { self.load(target) } else { self.flow.at(target) }
    }

    fn helper(&mut self, instruction: &'a Instruction, first: Guess) -> Option<Guess> {
        let (operands, is) = (&instruction.operands, |helpers: &[&h::Helper]| instruction.calls(helpers));
        let function = self.function;
        let name = || function.string(operands[1]);
        if is(&[h::YIELD_VALUE, h::YIELD_FROM]) {
            let [before_last, last] = operands.last_chunk()?.map(|operand| self.guess(operand));
            let generator = match is(&[h::YIELD_FROM]) {
                true => Guess::generator(self.keys_of(last), last.element()),
                false => Guess::generator(before_last, last),
            };
            self.flow.add((Store::Result(self.body), 0), generator);
            None
        } else if is(&[h::SET_FIELD]) {
            let model = *self.models.get(&operands[0])?;
            let (Constant::Array(model), &Constant::Int(position)) =
                (self.function.constant(model)?, self.function.constant(operands[1])?)
            else {
                return None;
            };
            if let (php_aot_semantic::Key::String(name), _) = model.get_index(position as usize)? {
                self.store((Store::Field(name), 0), operands[2]);
            }
            None
        } else if is(&[h::NEW_RECORD]) {
            self.models.insert(instruction.result?, operands[0]);
            None
        } else if is(&[h::NEW_ARRAY, h::NEW_TUPLE]) {
            Some(
                self.flow.at((Store::Literal(self.body, instruction.result?), 0)) | Guess::empty(Type::ARRAY),
            )
        } else if is(&[h::READ_ELEMENT, h::PEEK_ELEMENT, h::LIST_ELEMENT]) {
            let field = name().map(Store::Field).filter(|field| self.flow.stores.contains_key(field));
            let element =
                field.map_or_else(|| self.flow.or_anything(first.element()), |field| self.load((field, 0)));
            Some(element | Guess::of(Type::NULL.when(is(&[h::PEEK_ELEMENT]))))
        } else if is(&[h::READ_PROPERTY, h::PEEK_PROPERTY, h::READ_STATIC_PROPERTY]) {
            Some(self.load((Store::Property(name()?), 0)))
        } else if is(&[h::CLASS_CONSTANT, h::GLOBAL_CONSTANT]) {
            self.function.likely_values.get(&instruction.result?).map(Guess::of_constant)
        } else if is(&[h::NEXT_VALUE]) {
            Some(self.flow.or_anything(first.element()))
        } else if is(&[h::CURRENT_KEY]) {
            Some(self.keys_of(first))
        } else if is(&[h::ITERATE, h::DEREFERENCE, h::BUILTIN_ABS, h::BUILTIN_POW]) {
            Some(first)
        } else if is(&[h::BUILTIN_MIN, h::BUILTIN_MAX]) {
            Some(first | self.guess(operands[1]))
        } else if is(&[h::PASS_RESULT]) {
            Some(self.guess(operands[2]))
        } else if is(&[h::BIT_NOT]) {
            Some(Guess::of(Type::INT))
        } else {
            None
        }
    }

    fn call(&mut self, operands: &[Value]) -> Option<Guess> {
        let (prospect, arguments) = (self.function.prospects.get(&operands[0])?, &operands[1..]);
        let argument = |position: usize| arguments.get(position).map_or(Guess::NOTHING, |&it| self.guess(it));
        if let Some(builtin) = &prospect.builtin {
            return Some(match builtin.as_slice() {
                b"array_fill" => argument(2).in_array(),
                b"range" => argument(0).in_array(),
                b"explode" | b"str_split" => Guess::of(Type::STRING).in_array(),
                b"array_pop" | b"array_shift" | b"array_sum" => self.flow.or_anything(argument(0).element()),
                b"array_filter" | b"array_reverse" | b"array_slice" | b"array_unique" | b"array_values" => {
                    argument(0)
                }
                b"array_merge" => argument(0) | argument(1),
                b"min" | b"max" if arguments.len() == 1 => self.flow.or_anything(argument(0).element()),
                b"min" | b"max" => {
                    (0..arguments.len()).map(argument).fold(Guess::NOTHING, |all, it| all | it)
                }
                _ => Guess::of(prospect.returns),
            });
        }
        let mut result = Guess::NOTHING;
        for &body in &prospect.bodies {
            for (position, &argument) in arguments.iter().enumerate() {
                self.store((Store::Parameter(body, position), 0), argument);
                if let (Some(true), Some(location)) =
                    (prospect.by_reference.get(position), self.location(argument))
                {
                    self.flow.add(location, self.flow.at((Store::Variable(body, position.into()), 0)));
                }
            }
            result = result | self.load((Store::Result(body), 0));
        }
        Some(result.within(prospect.returns))
    }

    fn binary(&self, operator: B, left: Guess, right: Guess) -> Guess {
        let [first, second] = [left, right].map(|side| as_number(side.ty(), self.flow.some_number));
        let floats = Type::FLOAT.when((first | second).may_be(Type::FLOAT));
        let integers = Type::INT.when(first.may_be(Type::INT) && second.may_be(Type::INT));
        Guess::of(match operator {
            B::Add if left.ty() == Type::ARRAY || right.ty() == Type::ARRAY => return left | right,
            B::Add | B::Subtract | B::Multiply | B::Power => integers | floats,
            B::Divide => integers | Type::FLOAT,
            B::Modulo | B::ShiftLeft | B::ShiftRight | B::BitAnd | B::BitOr | B::BitXor | B::Spaceship => {
                Type::INT
            }
            B::Concat => Type::STRING,
            _ => Type::BOOL,
        })
    }
}

fn is_update(instruction: &Instruction) -> bool {
    instruction.calls(&[h::UPDATE_ELEMENT, h::UPDATE_PLACE, h::UPDATE_PROPERTY, h::UPDATE_STATIC_PROPERTY])
}

/// What an operand of arithmetic is likely to be.
pub fn as_number(guess: Type, some_number: Type) -> Type {
    if guess == Type::ANY { some_number } else { guess & Type::NUMBER }
}
