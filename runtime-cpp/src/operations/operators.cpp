#include <php-aot/operators.h>

#include "../engine/step.h"
#include "arithmetic.h"
#include "digits.h"
#include "invocation.h"
#include "words.h"

namespace php {
namespace {

// Undefined unless it is a square, or an integer that fits.
Value plain_power(Value base, Value exponent) {
    if (exponent.type != IS_LONG) return undefined;
    if (exponent.lval == 2) return square(base);
    if (base.type != IS_LONG || zend_ulong(exponent.lval) > 18) return undefined;
    zend_long product = 1;
    for (zend_long count = 0; count < exponent.lval; ++count) {
        if (__builtin_mul_overflow(product, base.lval, &product)) return undefined;
    }
    return integer(product);
}

// Any value that needs more than this stays as it is.
Value as_number(Value value) { return value.type <= IS_TRUE ? integer(value.type == IS_TRUE) : read_number(value); }

}  // namespace

Value calculate_quietly(Operator op, Value left, Value right) {
    if (op == Operator::power) return plain_power(left, right);
    if (Value result = on_any_numbers(op, left, right)) return result;
    // Bitwise operators work on the bytes of two strings.
    if (op == Operator::bit_and || op == Operator::bit_or || op == Operator::bit_xor) return undefined;
    left = as_number(left), right = as_number(right);
    bool may_overflow = left.type == IS_LONG && right.type == IS_LONG && op <= Operator::multiply;
    Value result = on_any_numbers(op, left, right);
    return !result && may_overflow ? on_floats(op, left.lval, right.lval) : result;
}

Value calculate_slowly(Operator op, Value left, Value right) {
    Value result = calculate_quietly(op, left, right);
    if (result) return result;
    get_binary_op(uint8_t(op))(zval_at(result), zval_at(left), zval_at(right));
    return unless_thrown(result);
}

Value bit_not_slowly(Value value) {
    Value result = undefined;
    bitwise_not_function(zval_at(result), zval_at(value));
    return unless_thrown(result);
}

Value compare_slowly(Comparison comparison, Value left, Value right) {
    // An enum's case is equal to itself, and neither less nor equal to anything else.
    if (tag(left) == IS_OBJECT && tag(right) == IS_OBJECT && (left.object->ce->ce_flags & ZEND_ACC_ENUM))
        return boolean(holds(comparison, int(left.object != right.object), 0));
    // NAN is neither less nor equal, which a three-way result cannot say.
    if (is_number(left) && is_number(right)) return boolean(holds(comparison, to_float(left).dval, to_float(right).dval));
    if (tag(left) == IS_STRING && tag(right) == IS_STRING) {
        Text first = text_of(left), second = text_of(right);
        // Single digits are in the same order as numbers and as text, and no number starts with a later character.
        if (first.size() == 1 && second.size() == 1)
            return boolean(holds(comparison, uint8_t(first[0]), uint8_t(second[0])));
        if (*first.data() > '9' || *second.data() > '9' || first.empty() || second.empty()) {
            if (comparison > Comparison::not_equal) return boolean(holds(comparison, first, second));
            return boolean(holds(comparison, are_same_text(left.string, right.string), true));
        }
    }
    if (is_type(left, may_be_bool) && is_type(right, may_be_bool)) return boolean(holds(comparison, left.type, right.type));
    Value first = read_integer(left), second = read_integer(right);
    if (first.type == IS_LONG && second.type == IS_LONG) return boolean(holds(comparison, first.lval, second.lval));
    return unless_thrown(boolean(holds(comparison, zend_compare(zval_at(left), zval_at(right)), 0)));
}

Value order_slowly(Value left, Value right) {
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE && __builtin_islessgreater(left.dval, right.dval))
        return integer(left.dval < right.dval ? -1 : 1);
    return unless_thrown(integer(zend_compare(zval_at(left), zval_at(right))));
}

bool identical_slowly(Value left, Value right) {
    if (tag(left) == IS_STRING) return left.string == right.string || are_same_text(left.string, right.string);
    if (tag(left) == IS_ARRAY && (left.array->nNumOfElements == 0 || right.array->nNumOfElements == 0))
        return left.array->nNumOfElements == right.array->nNumOfElements;
    return tag(left) == IS_OBJECT ? left.object == right.object : zend_is_identical(zval_at(left), zval_at(right));
}

bool truthy_slowly(Value value) {
    if (tag(value) == IS_OBJECT && value.object->handlers == &std_object_handlers) return true;
    if (tag(value) == IS_ARRAY) return value.array->nNumOfElements;
    return value.type == IS_LONG ? value.lval : i_zend_is_true(zval_at(value));
}

Value to_int_slowly(Value value) {
    if (value.type == IS_DOUBLE && fabs(value.dval) < 0x1p63) return integer(zend_long(value.dval));
    Value number = read_integer(value);
    return number.type == IS_LONG ? number : unless_thrown(integer(zval_get_long(zval_at(value))));
}

zend_long whole_quotient_slowly(zend_long left, zend_long right) { return to_int(divide(integer(left), integer(right))).lval; }
double float_quotient_slowly(zend_long left, zend_long right) { return as_double(divide(integer(left), integer(right))); }

Value to_float_slowly(Value value) { return unless_thrown(real(zval_get_double(zval_at(value)))); }

Value to_string(Value value) {
    if (Word word = value.type == IS_LONG ? word_of(value.lval) : no_word) return new_string(word);
    Digits digits;
    if (Text text = digits.of(value); !text.empty()) return new_string(text);
    if (tag(value) == IS_OBJECT && can_call_directly(value.object, value.object->ce->__tostring))
        return call_directly(value.object, value.object->ce->__tostring);
    return tag(value) == IS_STRING ? copy(value) : unless_thrown(value_of(zval_get_string_func(zval_at(value))));
}

Value to_array(Value value) {
    return tag(value) == IS_ARRAY ? copy(value) : Step(ZEND_CAST, IS_ARRAY).borrow(Step::first, value).value();
}

Value to_object(Value value) { return Step(ZEND_CAST, IS_OBJECT).borrow(Step::first, value).value(); }

}  // namespace php
