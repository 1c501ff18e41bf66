//! The contracts of the runtime's functions. Each is declared in `runtime-cpp/include/php-aot/`, in the header
//! that its group is named for, under the same name in lower case.

use php_aot_semantic::Type;

use crate::{Shape, ValueData};

#[derive(Debug, PartialEq)]
pub struct Helper {
    pub(crate) name: &'static str,
    pub parameters: &'static [Parameter],
    pub returns: Returns,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// A boxed value that stays the caller's.
    Borrow,
    /// A boxed value or a handle that becomes the helper's, even if it throws.
    Consume,
    /// A machine integer, a literal name, an enumerator or a borrowed handle.
    Plain,
    /// The running function's frame. It takes no operand, nor do those below.
    Frame,
    /// The slots after the variables of a generator.
    Temporaries,
    /// An inline cache.
    Site,
    /// An inline cache, if the operand before is a literal name.
    NameSite,
    /// The same, which knows whether the first boxed operand is `$this`.
    PropertySite,
    /// The tags of the result's bound.
    Expected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    Owned(Type),
    Borrowed(Type),
    /// A machine integer or boolean. A helper that can throw cannot return one.
    Unboxed(Type),
    Handle(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Can be dropped if its result is unused.
    Pure,
    /// Changes something, but never warns, throws or runs other code.
    Writes,
    /// May warn, throw or run any code.
    Throws,
    /// As `Writes` if all boxed operands are of this type, else as `Throws`.
    ThrowsUnless(Type),
    /// Always throws. An `Unwind` follows it.
    Raises,
    /// Has no effect, and may give up. It consumes its operands only if it does not.
    Tries,
    /// Gives up, or else is as `Writes`.
    TriesToWrite,
}

impl Helper {
    pub fn name(&self) -> String {
        self.name.to_ascii_lowercase()
    }

    pub fn result(&self) -> Option<ValueData> {
        match self.returns {
            Owned(ty) | Borrowed(ty) | Unboxed(ty) => Some(ValueData::new(Shape::Php, ty)),
            Handle(shape) => Some(ValueData::new(shape, Type::NEVER)),
            Nothing => None,
        }
    }

    /// The parameters that take an operand.
    pub fn explicit_parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters.iter().copied().filter(|it| it.takes_operand())
    }
}

impl Parameter {
    pub fn takes_operand(self) -> bool {
        matches!(self, Borrow | Consume | Plain)
    }
}

use Effect::{Pure, Raises, Throws, ThrowsUnless, Writes};
use Parameter::{Borrow, Consume, Frame, NameSite, Plain, PropertySite, Site, Temporaries};
use Returns::{Borrowed, Handle, Nothing, Owned, Unboxed};

const ANY: Returns = Owned(Type::ANY);
const BOOL: Returns = Owned(Type::BOOL);
const STRING: Returns = Owned(Type::STRING);
const ARRAY: Returns = Owned(Type::ARRAY);
const OBJECT: Returns = Owned(Type::OBJECT);
const REFERENCE: Returns = Owned(Type::REFERENCE);
const ANY_OR_REFERENCE: Returns = Owned(Type::ANY.or(Type::REFERENCE));
/// An address, or the temporary value that an overloaded element or property gave in place of one.
const PLACE: Returns = Owned(Type::ANY.or(Type::REFERENCE).or(Type::ADDRESS));
const FLAG: Returns = Unboxed(Type::BOOL);
pub(crate) const CLASS: Returns = Handle(Shape::Class);
pub(crate) const CALLEE: Returns = Handle(Shape::Callee);

macro_rules! helpers {
    (in $namespace:literal: $($name:ident($($parameter:ident),*) -> $returns:expr, $effect:expr;)*) => {$(
        // Helpers are compared by address, which only a named static keeps across crates.
        pub static $name: &Helper = {
            static CONTRACT: Helper = Helper {
                name: concat!($namespace, stringify!($name)),
                parameters: &[$($parameter),*],
                returns: $returns,
                effect: $effect,
            };
            &CONTRACT
        };
    )*};
    ($($contracts:tt)*) => { helpers!(in "": $($contracts)*); };
}
pub(crate) use helpers;

// signatures.h
helpers! {
    RECEIVE(Frame, Plain, Plain, Site) -> Nothing, Throws;
    RECEIVE_INSTANCE(Frame, Plain, Plain, Site) -> Nothing, Throws;
    RECEIVE_OR_DEFAULT(Frame, Plain, Plain, Borrow, Site) -> Nothing, Throws;
    RECEIVE_REST(Frame, Plain) -> Nothing, Throws;
    MISSING_RETURN(Frame) -> Nothing, Raises;
}

// variables.h
helpers! {
    CAPTURED(Frame, Plain) -> Owned(Type::STORED), Writes;
    CAPTURED_REFERENCE(Frame, Plain) -> REFERENCE, Writes;
    STATIC_VARIABLE(Frame, Plain) -> REFERENCE, Throws;
    STATIC_VARIABLE_IS_SET(Frame, Plain) -> FLAG, Pure;
    SET_STATIC_VARIABLE(Frame, Plain, Consume) -> Nothing, Throws;
    THIS_OBJECT(Frame) -> Borrowed(Type::OBJECT), Pure;
    THIS_OR_NULL(Frame) -> Borrowed(Type::OBJECT.or(Type::NULL)), Pure;
    CHECKED_THIS(Frame) -> Borrowed(Type::OBJECT), Throws;
    MAKE_REFERENCE(Borrow) -> REFERENCE, Writes;
    RESULT_AS_REFERENCE(Consume, Plain) -> REFERENCE, Throws;
    DEREFERENCE(Borrow) -> ANY, Writes;
    ASSIGN_PLACE(Borrow, Consume, Plain) -> ANY, Throws;
    UPDATE_PLACE(Plain, Borrow, Borrow, Plain) -> ANY, Throws;
    BIND_PLACE(Borrow, Consume) -> ANY, Throws;
    NAMED_VARIABLE(Borrow, Plain, Plain) -> PLACE, Throws;
    TEST_NAMED_VARIABLE(Borrow, Plain, Plain) -> BOOL, Throws;
    UNSET_NAMED_VARIABLE(Borrow, Plain) -> Nothing, Throws;
    ALL_GLOBALS() -> ARRAY, Writes;
}

// operators.h
helpers! {
    CONCAT(Consume, Borrow) -> STRING, ThrowsUnless(Type::SCALAR);
    CONCAT_WITH_SUFFIX(Consume, Borrow, Plain) -> STRING, ThrowsUnless(Type::SCALAR);
    BIT_NOT(Borrow) -> Owned(Type::INT.or(Type::STRING).or(Type::OBJECT)), ThrowsUnless(Type::INT);
    TO_INT(Borrow) -> Owned(Type::INT), ThrowsUnless(Type::SCALAR);
    TO_FLOAT(Borrow) -> Owned(Type::FLOAT), ThrowsUnless(Type::SCALAR);
    WHOLE_QUOTIENT(Borrow, Borrow) -> Owned(Type::INT), Pure;
    FLOAT_QUOTIENT(Borrow, Borrow) -> Owned(Type::FLOAT), Pure;
    TO_STRING(Borrow) -> STRING, ThrowsUnless(Type::SCALAR);
    TO_ARRAY(Borrow) -> ARRAY, Throws;
    TO_OBJECT(Borrow) -> OBJECT, Throws;
}

// making.h
helpers! {
    NEW_TUPLE(Plain) -> ARRAY, Writes;
    NEW_TUPLE_INLINE(Plain) -> ARRAY, Writes;
    SET_ELEMENT(Borrow, Plain, Consume) -> Nothing, Writes;
}

// arrays.h
helpers! {
    NEW_ARRAY(Plain, Plain) -> ARRAY, Writes;
    NEW_RECORD(Borrow) -> ARRAY, Writes;
    SET_FIELD(Borrow, Plain, Consume) -> Nothing, Writes;
    ARRAY_PUSH(Borrow, Consume) -> Nothing, Writes;
    ARRAY_ADD(Borrow, Borrow, Consume) -> Nothing, Throws;
    ARRAY_SPREAD(Borrow, Borrow) -> Nothing, Throws;
    READ_ELEMENT(Borrow, Borrow) -> ANY, Throws;
    PEEK_ELEMENT(Borrow, Borrow) -> ANY, Throws;
    LIST_ELEMENT(Borrow, Borrow) -> ANY, Throws;
    LIST_ELEMENT_PLACE(Borrow, Borrow) -> PLACE, Throws;
    AUTOVIVIFY(Borrow) -> Nothing, Throws;
    ELEMENT_PLACE(Borrow, Borrow, Plain, Plain) -> PLACE, Throws;
    ASSIGN_ELEMENT(Borrow, Borrow, Consume, Plain) -> ANY, Throws;
    UPDATE_ELEMENT(Plain, Borrow, Borrow, Borrow, Plain) -> ANY, Throws;
    TEST_ELEMENT(Borrow, Borrow, Plain) -> BOOL, Throws;
    UNSET_ELEMENT(Borrow, Borrow) -> Nothing, Throws;
}

// iteration.h
helpers! {
    ITERATE(Consume) -> Handle(Shape::Iteration), ThrowsUnless(Type::ARRAY);
    ITERATE_REFERENCES(Borrow) -> Handle(Shape::Iteration), Throws;
    NEXT_VALUE(Plain, Plain) -> Owned(Type::ANY.or(Type::END)), Throws;
    NEXT_VALUE_INLINE(Plain, Plain) -> Owned(Type::ANY.or(Type::END)), Throws;
    NEXT_REFERENCE(Plain, Plain) -> Owned(Type::REFERENCE.or(Type::END)), Throws;
    CURRENT_KEY(Plain) -> ANY, Writes;
}

// properties.h
helpers! {
    READ_PROPERTY(Borrow, Borrow, PropertySite) -> ANY, Throws;
    PEEK_PROPERTY(Borrow, Borrow, PropertySite) -> ANY, Throws;
    PROPERTY_PLACE(Borrow, Borrow, PropertySite, Plain, Plain) -> PLACE, Throws;
    ASSIGN_PROPERTY(Borrow, Borrow, PropertySite, Consume, Plain) -> ANY, Throws;
    REPLACE_PROPERTY(Borrow, Consume) -> Nothing, Throws;
    UPDATE_PROPERTY(Plain, Borrow, Borrow, PropertySite, Borrow, Plain) -> ANY, Throws;
    BIND_PROPERTY(Borrow, Borrow, Consume) -> ANY, Throws;
    TEST_PROPERTY(Borrow, Borrow, PropertySite, Plain) -> BOOL, Throws;
    UNSET_PROPERTY(Borrow, Borrow) -> Nothing, Throws;
    READ_STATIC_PROPERTY(Plain, Borrow, NameSite, Plain) -> ANY, Throws;
    STATIC_PROPERTY_PLACE(Plain, Borrow, NameSite, Plain, Plain) -> PLACE, Throws;
    ASSIGN_STATIC_PROPERTY(Plain, Borrow, NameSite, Consume, Plain) -> ANY, Throws;
    UPDATE_STATIC_PROPERTY(Plain, Plain, Borrow, NameSite, Borrow, Plain) -> ANY, Throws;
    BIND_STATIC_PROPERTY(Plain, Borrow, Consume) -> ANY, Throws;
    TEST_STATIC_PROPERTY(Plain, Borrow, NameSite, Plain) -> BOOL, Throws;
    UNSET_STATIC_PROPERTY(Plain, Borrow) -> Nothing, Throws;
}

// classes.h
helpers! {
    NAMED_CLASS(Plain, Site) -> CLASS, Throws;
    OWN_CLASS(Frame) -> CLASS, Pure;
    SCOPE_CLASS(Frame, Plain) -> CLASS, Throws;
    DYNAMIC_CLASS(Borrow) -> CLASS, ThrowsUnless(Type::OBJECT);
    SCOPE_CLASS_NAME(Frame, Plain) -> STRING, Throws;
    OBJECT_CLASS_NAME(Borrow) -> STRING, Throws;
    CURRENT_CLASS_NAME(Frame) -> STRING, Writes;
    CLASS_CONSTANT(Plain, Plain, Site) -> Borrowed(Type::ANY), Throws;
    DYNAMIC_CLASS_CONSTANT(Plain, Borrow) -> ANY, Throws;
    GLOBAL_CONSTANT(Plain, Plain, Site) -> Borrowed(Type::ANY), Throws;
    INSTANCE_OF(Borrow, Plain) -> FLAG, Pure;
    INSTANCE_OF_NAMED(Borrow, Plain, Site) -> FLAG, Pure;
    INSTANCE_OF_DYNAMIC(Borrow, Borrow) -> BOOL, Throws;
    INSTANTIATE(Plain) -> Handle(Shape::Instance), Throws;
    CONSTRUCTED(Consume) -> OBJECT, Throws;
    CLONE_OBJECT(Borrow) -> OBJECT, Throws;
}

// declarations.h
helpers! {
    DECLARE(Frame, Plain) -> Nothing, Throws;
    ANONYMOUS_CLASS(Frame, Plain) -> CLASS, Throws;
    MAKE_CLOSURE(Frame, Plain) -> OBJECT, Writes;
    CAPTURE(Borrow, Plain, Consume) -> Nothing, Writes;
    CAPTURE_IF_DEFINED(Borrow, Plain, Borrow) -> Nothing, Writes;
    FILE_PATH(Frame) -> Borrowed(Type::STRING), Pure;
    FUNCTION_NAME(Frame) -> Borrowed(Type::STRING), Pure;
    FILE_DIRECTORY(Frame) -> STRING, Writes;
}

// callees.h
helpers! {
    FIND_FUNCTION(Plain, Site) -> CALLEE, Throws;
    FIND_NAMESPACED_FUNCTION(Plain, Site) -> CALLEE, Throws;
    MEANS_GLOBAL_FUNCTION(Plain, Site) -> FLAG, Pure;
    IS_BUILTIN(Plain) -> FLAG, Pure;
    FIND_METHOD(Consume, Borrow, NameSite) -> CALLEE, Throws;
    FIND_METHOD_OF_STORED(Consume, Borrow, NameSite) -> CALLEE, Throws;
    FIND_METHOD_OF_BORROWED(Borrow, Borrow, NameSite) -> CALLEE, Throws;
    OWN_METHOD(Frame, Plain, Site) -> CALLEE, Writes;
    OWN_STATIC_METHOD(Frame, Plain, Site) -> CALLEE, Writes;
    FIND_METHOD_OF_THIS(Frame, Borrow, NameSite) -> CALLEE, Throws;
    FIND_STATIC_METHOD(Frame, Plain, Borrow, NameSite, Plain) -> CALLEE, Throws;
    FIND_CONSTRUCTOR(Plain, Site) -> CALLEE, Throws;
    FIND_INHERITED_CONSTRUCTOR(Frame, Plain) -> CALLEE, Throws;
    FIND_PARENT_HOOK(Plain, Plain) -> CALLEE, Throws;
    FIND_CALLABLE(Borrow) -> CALLEE, Throws;
    FIND_CALLBACK(Plain, Borrow) -> CALLEE, Throws;
    CALLEE_AS_CLOSURE(Consume) -> OBJECT, Writes;
}

// arguments.h
helpers! {
    TAKES_REFERENCE(Plain, Plain) -> FLAG, Pure;
    TAKES_NAMED_REFERENCE(Plain, Plain) -> FLAG, Pure;
    ALLOW_VALUE(Plain, Plain) -> Nothing, Throws;
    PASS_VARIABLE(Plain, Plain, Borrow, Plain) -> ANY_OR_REFERENCE, Throws;
    PASS_RESULT(Plain, Plain, Consume) -> ANY_OR_REFERENCE, Throws;
    TEMPORARY_IN_WRITE_CONTEXT() -> Nothing, Raises;
    PASS_TO_CALLBACK(Plain, Plain, Consume) -> ANY_OR_REFERENCE, Throws;
    OPEN_CALL(Consume, Plain) -> Handle(Shape::OpenCall), Writes;
    SEND(Plain, Plain, Consume) -> Nothing, Writes;
    SEND_NAMED(Plain, Plain, Consume, Plain) -> Nothing, Throws;
    SEND_SPREAD(Plain, Borrow) -> Nothing, Throws;
    SEND_ARRAY(Plain, Borrow) -> Nothing, Throws;
    FINISH_CALL(Consume, Plain) -> ANY_OR_REFERENCE, Throws;
}

// control.h
helpers! {
    ECHO(Borrow) -> Nothing, Throws;
    INCLUDE(Frame, Borrow, Plain) -> ANY, Throws;
    EXIT_PROGRAM(Consume) -> Nothing, Raises;
    THROW_VALUE(Consume) -> Nothing, Raises;
    UNHANDLED_MATCH(Borrow) -> Nothing, Raises;
    CATCHES(Plain, Site) -> FLAG, Writes;
    IS_EXITING() -> FLAG, Pure;
    TAKE_EXCEPTION() -> OBJECT, Writes;
    RETHROW(Consume) -> Nothing, Writes;
    CHAIN_EXCEPTION(Borrow) -> Nothing, Writes;
    INTEGER_CASE(Borrow, Plain, Borrow, Plain) -> Owned(Type::INT), Throws;
    STRING_CASE(Borrow, Plain, Borrow, Plain) -> Owned(Type::INT), Throws;
    BEGIN_SILENCE() -> Handle(Shape::Silence), Writes;
    POLL_INTERRUPT() -> Nothing, Throws;
    TICK(Plain) -> Nothing, Throws;
    ASSERTIONS_ARE_ON() -> FLAG, Pure;
    ASSERTION_TEXT(Plain, Site) -> Borrowed(Type::STRING), Writes;
}

// generators.h
helpers! {
    YIELD_VALUE(Frame, Temporaries, Plain, Consume, Consume) -> Nothing, Throws;
    YIELD_FROM(Frame, Plain, Consume) -> BOOL, Throws;
    RESUMED(Temporaries) -> ANY, Throws;
}

// observing.h
helpers! {
    OBSERVE(Plain, Plain, Plain, Borrow) -> Nothing, Writes;
}

const LENGTH: Returns = Owned(Type::INT);
const FLOAT: Returns = Owned(Type::FLOAT);

// builtins.h and mathematics.h
helpers! {
    BUILTIN_STRLEN(Borrow, Plain) -> LENGTH, ThrowsUnless(Type::STRING);
    BUILTIN_COUNT(Borrow, Plain) -> LENGTH, ThrowsUnless(Type::ARRAY);
    BUILTIN_SIZEOF(Borrow, Plain) -> LENGTH, ThrowsUnless(Type::ARRAY);
    BUILTIN_ARRAY_KEY_EXISTS(Borrow, Borrow, Plain) -> BOOL, Throws;
    BUILTIN_GET_CLASS(Borrow, Plain) -> STRING, ThrowsUnless(Type::OBJECT);
    BUILTIN_IS_RESOURCE(Borrow) -> FLAG, Pure;
    BUILTIN_ORD(Borrow) -> Owned(Type::INT), ThrowsUnless(Type::STRING);
    BUILTIN_CHR(Borrow) -> STRING, ThrowsUnless(Type::INT);
    BUILTIN_SUBSTR(Borrow, Borrow, Borrow) -> STRING, Throws;
    BUILTIN_REST_IS(Borrow, Borrow, Borrow) -> BOOL, Throws;
    BUILTIN_SUBSTR_IS(Borrow, Borrow, Borrow, Borrow) -> BOOL, Throws;
    BUILTIN_SUBSTR_TO_INT(Borrow, Borrow, Borrow) -> Owned(Type::INT), Throws;
    BUILTIN_EXPLODE_AT(Borrow, Borrow, Borrow) -> Owned(Type::STRING.or(Type::NULL)), Throws;
    BUILTIN_SPRINTF(Borrow, Borrow, Borrow, Borrow) -> STRING, ThrowsUnless(Type::SCALAR);
    BUILTIN_IN_SET(Borrow, Borrow) -> FLAG, Pure;
    BUILTIN_IN_BYTES(Borrow, Plain, Plain) -> FLAG, Pure;
    BUILTIN_IN_WORDS(Borrow, Borrow, Borrow) -> BOOL, Throws;
    // A shortcut's frame would not do, which this effect rules out.
    BUILTIN_FUNC_NUM_ARGS(Frame) -> Owned(Type::INT), Writes;
    BUILTIN_MICROTIME() -> FLOAT, Writes;
    BUILTIN_SQRT(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_FLOOR(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_CEIL(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_ROUND(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_SIN(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_COS(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_TAN(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_ATAN(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_EXP(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_LOG(Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_ROUND_TO(Borrow, Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_ATAN2(Borrow, Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_FMOD(Borrow, Borrow) -> FLOAT, ThrowsUnless(Type::NUMBER);
    BUILTIN_POW(Borrow, Borrow) -> ANY, ThrowsUnless(Type::NUMBER);
    BUILTIN_ABS(Borrow) -> Owned(Type::NUMBER), ThrowsUnless(Type::NUMBER);
    BUILTIN_INTDIV(Borrow, Borrow) -> Owned(Type::INT), Throws;
    BUILTIN_MIN(Borrow, Borrow) -> ANY, ThrowsUnless(Type::SCALAR);
    BUILTIN_MAX(Borrow, Borrow) -> ANY, ThrowsUnless(Type::SCALAR);
}
