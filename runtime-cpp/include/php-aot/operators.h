// Arithmetic, comparisons and casts.
#pragma once

#include "value.h"

namespace php {

enum class Operator : uint8_t {
    add = ZEND_ADD,
    subtract = ZEND_SUB,
    multiply = ZEND_MUL,
    divide = ZEND_DIV,
    modulo = ZEND_MOD,
    power = ZEND_POW,
    concat = ZEND_CONCAT,
    shift_left = ZEND_SL,
    shift_right = ZEND_SR,
    bit_and = ZEND_BW_AND,
    bit_or = ZEND_BW_OR,
    bit_xor = ZEND_BW_XOR,
    // The right operand of these is 1.
    increment = ZEND_PRE_INC,
    decrement = ZEND_PRE_DEC,
    post_increment = ZEND_POST_INC,
    post_decrement = ZEND_POST_DEC,
};

FAST_PATH bool is_step(Operator op) { return op >= Operator::increment; }
FAST_PATH bool gives_old_value(Operator op) { return op >= Operator::post_increment; }

// Undefined where the result is no integer, or is an error.
FAST_PATH Value on_integers(Operator op, zend_long left, zend_long right) {
    zend_long result;
    switch (op) {
    case Operator::add:
    case Operator::increment:
    case Operator::post_increment:
        return UNEXPECTED(__builtin_add_overflow(left, right, &result)) ? undefined : integer(result);
    case Operator::subtract:
    case Operator::decrement:
    case Operator::post_decrement:
        return UNEXPECTED(__builtin_sub_overflow(left, right, &result)) ? undefined : integer(result);
    case Operator::multiply: return UNEXPECTED(__builtin_mul_overflow(left, right, &result)) ? undefined : integer(result);
    case Operator::modulo: return EXPECTED(right > 0) ? integer(left % right) : undefined;
    case Operator::shift_left: return EXPECTED(zend_ulong(right) < 64) ? integer(left << right) : undefined;
    case Operator::shift_right: return EXPECTED(zend_ulong(right) < 64) ? integer(left >> right) : undefined;
    case Operator::bit_and: return integer(left & right);
    case Operator::bit_or: return integer(left | right);
    case Operator::bit_xor: return integer(left ^ right);
    default: return undefined;
    }
}

FAST_PATH Value on_floats(Operator op, double left, double right) {
    switch (op) {
    case Operator::add: return real(left + right);
    case Operator::subtract: return real(left - right);
    case Operator::multiply: return real(left * right);
    case Operator::divide: return EXPECTED(right != 0) ? real(left / right) : undefined;
    default: return undefined;
    }
}

// The common cases of an operator. Undefined for the others.
FAST_PATH Value on_numbers(Operator op, Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG)) return on_integers(op, left.lval, right.lval);
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE) return on_floats(op, left.dval, right.dval);
    if (is_surely(left, IS_LONG) && right.type == IS_DOUBLE) return on_floats(op, left.lval, right.dval);
    if (is_surely(right, IS_LONG) && left.type == IS_DOUBLE) return on_floats(op, left.dval, right.lval);
    return undefined;
}

FAST_PATH bool is_number(Value value) { return value.type - IS_LONG <= IS_DOUBLE - IS_LONG; }
FAST_PATH double as_double(Value number) { return number.type == IS_DOUBLE ? number.dval : double(number.lval); }

// The same in more code, for integers that meet floats or are divided.
FAST_PATH Value on_any_numbers(Operator op, Value left, Value right) {
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE) return on_floats(op, left.dval, right.dval);
    if (left.type == IS_LONG && right.type == IS_LONG) {
        if (op != Operator::divide) return on_integers(op, left.lval, right.lval);
        if (UNEXPECTED(right.lval == 0 || right.lval == -1)) return undefined;
        return left.lval % right.lval ? real(double(left.lval) / right.lval) : integer(left.lval / right.lval);
    }
    return is_number(left) && is_number(right) ? on_floats(op, as_double(left), as_double(right)) : undefined;
}

Value calculate_slowly(Operator op, Value left, Value right);

FAST_PATH Value calculate(Operator op, Value left, Value right) {
    bool divides_integers = op == Operator::divide && is_surely(left, IS_LONG) && is_surely(right, IS_LONG);
    Value result = divides_integers ? on_any_numbers(op, left, right) : on_numbers(op, left, right);
    if (EXPECTED(result.type != IS_UNDEF)) return result;
    bool has_overflowed = op <= Operator::multiply && is_surely(left, IS_LONG) && is_surely(right, IS_LONG);
    return has_overflowed ? on_floats(op, left.lval, right.lval) : calculate_slowly(op, left, right);
}

FAST_PATH Value add(Value left, Value right) { return calculate(Operator::add, left, right); }
FAST_PATH Value subtract(Value left, Value right) { return calculate(Operator::subtract, left, right); }
FAST_PATH Value multiply(Value left, Value right) { return calculate(Operator::multiply, left, right); }
FAST_PATH Value divide(Value left, Value right) { return calculate(Operator::divide, left, right); }
FAST_PATH Value modulo(Value left, Value right) { return calculate(Operator::modulo, left, right); }
FAST_PATH Value shift_left(Value left, Value right) { return calculate(Operator::shift_left, left, right); }
FAST_PATH Value shift_right(Value left, Value right) { return calculate(Operator::shift_right, left, right); }
FAST_PATH Value bit_and(Value left, Value right) { return calculate(Operator::bit_and, left, right); }
FAST_PATH Value bit_or(Value left, Value right) { return calculate(Operator::bit_or, left, right); }
FAST_PATH Value bit_xor(Value left, Value right) { return calculate(Operator::bit_xor, left, right); }

// `pow` errs by a little more than half a unit, so it gives the rounded product unless that is close to a tie.
FAST_PATH bool is_square_clear(double number) {
    if (!(__builtin_fabs(number) > 0x1p-100 && __builtin_fabs(number) < 0x1p100)) return number == 0;
    uint64_t digits = __builtin_bit_cast(uint64_t, number) << 11 | 1ul << 63;
    uint64_t square = static_cast<unsigned __int128>(digits) * digits >> 64;
    uint64_t first_five_dropped = square << __builtin_clzl(square) >> 6 & 31;
    return first_five_dropped != 15 && first_five_dropped != 16;
}

// Undefined where that takes more than a product.
FAST_PATH Value square(Value base) {
    if (base.type == IS_LONG) return on_integers(Operator::multiply, base.lval, base.lval);
    return base.type == IS_DOUBLE && EXPECTED(is_square_clear(base.dval)) ? real(base.dval * base.dval) : undefined;
}

FAST_PATH Value power(Value left, Value right) {
    Value result = is_surely(right, IS_LONG) && right.lval == 2 ? square(left) : undefined;
    return result ? result : calculate_slowly(Operator::power, left, right);
}

Value bit_not_slowly(Value value);
FAST_PATH Value bit_not(Value value) { return value.type == IS_LONG ? integer(~value.lval) : bit_not_slowly(value); }

// Extends `left` in place if nothing else owns it.
Value concat(Value left, Value right);
Value concat_with_suffix(Value left, Value right, zend_string* suffix);

enum class Comparison { equal, not_equal, less, less_or_equal };

template <class Number>
[[gnu::always_inline]] inline bool holds(Comparison comparison, Number left, Number right) {
    switch (comparison) {
    case Comparison::equal: return left == right;
    case Comparison::not_equal: return left != right;
    case Comparison::less: return left < right;
    default: return left <= right;
    }
}

Value compare_slowly(Comparison comparison, Value left, Value right);

FAST_PATH Value compare(Comparison comparison, Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG)) {
        return boolean(holds(comparison, left.lval, right.lval));
    }
    bool has_float = is_surely(left, IS_DOUBLE) || is_surely(right, IS_DOUBLE);
    if (has_float && left.type == right.type) return boolean(holds(comparison, left.dval, right.dval));
    // A `switch` on an enum compares so.
    bool is_equality = comparison <= Comparison::not_equal;
    if (is_equality && left.type == IS_OBJECT_EX && right.type == IS_OBJECT_EX && (left.object->ce->ce_flags & ZEND_ACC_ENUM))
        return boolean(holds(comparison, left.object, right.object));
    // Equal interned strings are one string, and no number starts with a character after the digits.
    bool are_interned = is_surely(right, IS_STRING) && left.type == IS_INTERNED_STRING_EX && !is_counted(right);
    if (is_equality && are_interned && *ZSTR_VAL(right.string) > '9')
        return boolean(holds(comparison, left.string, right.string));
    bool are_strings = is_surely(left, IS_STRING) && is_surely(right, IS_STRING);
    if (are_strings && ZSTR_LEN(left.string) == 1 && ZSTR_LEN(right.string) == 1)
        return boolean(holds<uint8_t>(comparison, *ZSTR_VAL(left.string), *ZSTR_VAL(right.string)));
    return compare_slowly(comparison, left, right);
}

FAST_PATH Value equal(Value left, Value right) { return compare(Comparison::equal, left, right); }
FAST_PATH Value not_equal(Value left, Value right) { return compare(Comparison::not_equal, left, right); }
FAST_PATH Value less(Value left, Value right) { return compare(Comparison::less, left, right); }
FAST_PATH Value less_or_equal(Value left, Value right) { return compare(Comparison::less_or_equal, left, right); }

Value order_slowly(Value left, Value right);

// `<=>`
FAST_PATH Value compare(Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG))
        return integer((left.lval > right.lval) - (left.lval < right.lval));
    return order_slowly(left, right);
}

[[gnu::pure]] bool identical_slowly(Value left, Value right);

FAST_PATH bool identical(Value left, Value right) {
    // Equal interned strings are one string.
    if (left.type == IS_INTERNED_STRING_EX && right.type == IS_INTERNED_STRING_EX) return left.string == right.string;
    if (tag(left) != tag(right)) return false;
    if (tag(left) <= IS_TRUE || tag(right) <= IS_TRUE) return true;
    if (tag(left) == IS_LONG || tag(right) == IS_LONG || is_surely(left, IS_OBJECT) || is_surely(right, IS_OBJECT))
        return left.lval == right.lval;
    return identical_slowly(left, right);
}

FAST_PATH bool not_identical(Value left, Value right) { return !identical(left, right); }

bool truthy_slowly(Value value);

FAST_PATH bool truthy(Value value) {
    if (is_surely(value, IS_LONG)) return value.lval != 0;
    if (is_surely(value, IS_ARRAY)) return value.array->nNumOfElements;
    return value.type <= IS_TRUE ? value.type == IS_TRUE : truthy_slowly(value);
}

// For an object or null.
FAST_PATH bool is_truthy_object(Value value) {
    return value.type != IS_NULL && (EXPECTED(value.object->handlers == &std_object_handlers) || truthy_slowly(value));
}

Value to_int_slowly(Value value);
Value to_float_slowly(Value value);
Value to_string(Value value);
Value to_array(Value value);
Value to_object(Value value);

FAST_PATH Value to_int(Value value) {
    if (value.type == IS_LONG) return value;
    if (is_surely(value, IS_STRING) && ZSTR_LEN(value.string) == 1 && uint8_t(*ZSTR_VAL(value.string) - '0') <= 9)
        return integer(*ZSTR_VAL(value.string) - '0');
    if (__builtin_constant_p(value.type <= IS_TRUE) && value.type <= IS_TRUE) return integer(value.type == IS_TRUE);
    if (is_surely(value, IS_DOUBLE) && __builtin_fabs(value.dval) < 0x1p63) return integer(zend_long(value.dval));
    return to_int_slowly(value);
}

// A float holds such a number, and does not round a quotient of it to a whole one.
FAST_PATH bool is_exact_as_float(zend_long number) { return zend_ulong(number) + (1ul << 52) < 1ul << 53; }

// The quotient of two integers, cast either way. The divisor is not 0.
[[gnu::const]] zend_long whole_quotient_slowly(zend_long left, zend_long right);
[[gnu::const]] double float_quotient_slowly(zend_long left, zend_long right);

FAST_PATH Value whole_quotient(Value left, Value right) {
    if (UNEXPECTED(!is_exact_as_float(left.lval))) return integer(whole_quotient_slowly(left.lval, right.lval));
    return integer(left.lval / right.lval);
}

FAST_PATH Value float_quotient(Value left, Value right) {
    if (UNEXPECTED(!is_exact_as_float(left.lval))) return real(float_quotient_slowly(left.lval, right.lval));
    // The sum turns a negative zero into the positive one that an integer gives.
    return real(double(left.lval) / right.lval + 0.0);
}

FAST_PATH Value to_float(Value value) {
    return value.type == IS_DOUBLE ? value : value.type == IS_LONG ? real(value.lval) : to_float_slowly(value);
}

}  // namespace php
