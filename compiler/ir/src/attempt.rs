//! The contracts of the functions in the runtime's `attempts.h`, which take only the common cases.

use php_aot_semantic::Type;

use crate::Shape;
use crate::helper::Effect::{Pure, ThrowsUnless, Tries, TriesToWrite, Writes};
use crate::helper::Parameter::{Borrow, Consume, Expected, Frame, NameSite, Plain, PropertySite, Site};
use crate::helper::Returns::{Borrowed, Handle, Nothing, Owned};
use crate::helper::{CALLEE, CLASS, Helper, Returns, helpers};

const READING: Returns = Borrowed(Type::ANY);
const ADDRESS: Returns = Borrowed(Type::ADDRESS);

helpers! { in "attempt::":
    CHECK(Borrow, Expected) -> READING, Tries;
    ASSUME(Plain, Plain) -> Nothing, Tries;
    POLL_INTERRUPT() -> Nothing, Tries;
    LAP_END(Borrow, Borrow) -> Owned(Type::INT), Pure;

    READ(Borrow, Expected) -> READING, Tries;
    READ_PLACE(Borrow, Expected) -> READING, Tries;
    NUMBER_AT(Borrow, Expected) -> READING, Tries;
    STORE_NUMBER(Borrow, Borrow) -> Nothing, Writes;
    READ_GLOBAL(Borrow, Expected) -> READING, Tries;
    GLOBAL_REFERENCE(Borrow) -> Owned(Type::REFERENCE), Tries;
    STATIC_VARIABLE(Frame, Plain) -> Owned(Type::REFERENCE), Tries;
    STRING_CASE(Borrow, Borrow) -> Owned(Type::INT), Pure;
    CHECKED_THIS(Frame) -> Borrowed(Type::OBJECT), Tries;
    PLACE_FOR_STORE(Borrow) -> ADDRESS, Tries;
    STORE(Borrow, Consume) -> Nothing, Writes;

    IS_ACCEPTED(Borrow, Plain, Site) -> Nothing, Tries;
    IS_OF_CALLED_CLASS(Frame, Borrow, Plain) -> Nothing, Tries;
    WIDENED(Consume) -> Owned(Type::ANY), ThrowsUnless(Type::ANY);
    WIDEN_ARGUMENT(Frame, Plain) -> Nothing, Tries;
    RECEIVE(Frame, Plain, Plain) -> Nothing, Tries;
    RECEIVE_INSTANCE(Frame, Plain, Plain, Site) -> Nothing, Tries;
    RECEIVE_REFERENCE(Frame, Plain, Plain) -> Nothing, Tries;
    RECEIVE_OR_DEFAULT(Frame, Plain, Plain, Borrow, Site) -> Nothing, Tries;

    NOTE_SORT_KEY(Borrow, Plain, Plain) -> Owned(Type::INT), TriesToWrite;

    BUILTIN_INTDIV(Borrow, Borrow) -> Owned(Type::INT), Tries;
    BUILTIN_ABS(Borrow) -> Owned(Type::NUMBER), Tries;
    BUILTIN_SUBSTR(Borrow, Borrow, Borrow) -> Owned(Type::STRING), Tries;
    BUILTIN_MIN(Borrow, Borrow, Borrow) -> Owned(Type::INT), Tries;
    BUILTIN_MAX(Borrow, Borrow, Borrow) -> Owned(Type::INT), Tries;
    BUILTIN_STRPOS(Borrow, Borrow) -> Owned(Type::INT.or(Type::FALSE)), Tries;
    BUILTIN_STR_CONTAINS(Borrow, Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_STR_STARTS_WITH(Borrow, Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_STR_ENDS_WITH(Borrow, Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_CTYPE_ALNUM(Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_CTYPE_ALPHA(Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_CTYPE_DIGIT(Borrow) -> Owned(Type::BOOL), Tries;
    BUILTIN_CTYPE_SPACE(Borrow) -> Owned(Type::BOOL), Tries;

    READ_ELEMENT(Borrow, Borrow, Expected) -> READING, Tries;
    PEEK_ELEMENT(Borrow, Borrow, Expected) -> READING, Tries;
    ELEMENT_PLACE(Borrow, Borrow) -> ADDRESS, Tries;
    ELEMENT_TO_FILL(Borrow, Borrow) -> ADDRESS, TriesToWrite;
    OWN_ARRAY(Borrow) -> Borrowed(Type::ARRAY), Tries;
    SEPARATE_IF_SHORT(Borrow) -> Nothing, Writes;
    VIEW_OF(Borrow) -> Handle(Shape::View), Pure;
    READ_ELEMENT_IN(Plain, Borrow, Expected) -> READING, Tries;
    PEEK_ELEMENT_IN(Plain, Borrow, Expected) -> READING, Tries;
    ELEMENT_IN(Plain, Borrow) -> ADDRESS, Tries;
    ELEMENT_TO_FILL_IN(Plain, Borrow) -> ADDRESS, TriesToWrite;
    FILL(Borrow, Consume) -> Nothing, Writes;
    NEXT_VALUE(Plain, Expected) -> Borrowed(Type::ANY.or(Type::END)), TriesToWrite;

    READ_PROPERTY(Borrow, Borrow, PropertySite, Expected) -> READING, Tries;
    PROPERTY_PLACE(Borrow, Borrow, PropertySite, Plain) -> ADDRESS, Tries;
    PROPERTY_FOR_STORE(Borrow, Borrow, PropertySite, Borrow) -> ADDRESS, Tries;
    PROPERTY_TO_REPLACE(Borrow, Borrow, PropertySite, Borrow) -> ADDRESS, Tries;
    PROPERTY_TO_UPDATE(Borrow, Borrow, PropertySite) -> ADDRESS, Tries;
    STORE_PROPERTY(Borrow, Consume) -> Nothing, Writes;
    READ_STATIC_PROPERTY(Plain, Borrow, NameSite, Expected) -> READING, Tries;
    STATIC_PROPERTY_PLACE(Plain, Borrow, NameSite, Plain) -> ADDRESS, Tries;
    STATIC_PROPERTY_FOR_STORE(Plain, Borrow, NameSite, Borrow) -> ADDRESS, Tries;

    NAMED_CLASS(Plain, Site) -> CLASS, Tries;
    SCOPE_CLASS(Frame, Plain) -> CLASS, Tries;
    INSTANTIATE(Plain, Site, Plain, Plain, Plain, Plain) -> Handle(Shape::Instance), TriesToWrite;
    CONSTRUCTED(Consume) -> Owned(Type::OBJECT), Writes;
    CLASS_CONSTANT(Plain, Plain, Site, Expected) -> READING, Tries;
    GLOBAL_CONSTANT(Plain, Plain, Site, Expected) -> READING, Tries;

    FIND_FUNCTION(Plain, Site) -> CALLEE, Tries;
    OWN_METHOD(Frame, Plain, Site) -> CALLEE, Tries;
    OWN_STATIC_METHOD(Frame, Plain, Site) -> CALLEE, Tries;
    FIND_METHOD(Consume, Borrow, NameSite) -> CALLEE, Tries;
    FIND_METHOD_OF_STORED(Consume, Borrow, NameSite) -> CALLEE, Tries;
    FIND_METHOD_OF_BORROWED(Borrow, Borrow, NameSite) -> CALLEE, Tries;
    FIND_METHOD_OF_THIS(Frame, Borrow, NameSite) -> CALLEE, Tries;
    FIND_CONSTRUCTOR(Plain, Site) -> CALLEE, Tries;
    FIND_STATIC_METHOD(Frame, Plain, Borrow, NameSite, Plain) -> CALLEE, Tries;
}
