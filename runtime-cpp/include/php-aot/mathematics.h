// Built-in functions on numbers.
#pragma once

#include "builtins.h"

namespace php {

// Under their own names, the C++ compiler would fold and merge them, and may round otherwise than PHP's calls do.
namespace libm {
[[gnu::const]] double sin(double) asm("sin");
[[gnu::const]] double cos(double) asm("cos");
[[gnu::const]] double tan(double) asm("tan");
[[gnu::const]] double atan(double) asm("atan");
[[gnu::const]] double exp(double) asm("exp");
[[gnu::const]] double log(double) asm("log");
[[gnu::const]] double atan2(double, double) asm("atan2");
[[gnu::const]] double fmod(double, double) asm("fmod");
}  // namespace libm

#define PHP_ON_FLOAT(name, compute)                                                                               \
    FAST_PATH Value builtin_##name(Value number) {                                                                \
        return EXPECTED(is_number(number)) ? real(compute(as_double(number))) : builtin_call(#name, number);      \
    }

#define PHP_ON_FLOATS(name, compute)                                                                              \
    FAST_PATH Value builtin_##name(Value left, Value right) {                                                     \
        bool are_numbers = EXPECTED(is_number(left) && is_number(right));                                         \
        return are_numbers ? real(compute(as_double(left), as_double(right))) : builtin_call(#name, left, right); \
    }

PHP_ON_FLOAT(sqrt, __builtin_sqrt)
PHP_ON_FLOAT(floor, __builtin_floor)
PHP_ON_FLOAT(ceil, __builtin_ceil)
PHP_ON_FLOAT(sin, libm::sin)
PHP_ON_FLOAT(cos, libm::cos)
PHP_ON_FLOAT(tan, libm::tan)
PHP_ON_FLOAT(atan, libm::atan)
PHP_ON_FLOAT(exp, libm::exp)
PHP_ON_FLOAT(log, libm::log)
PHP_ON_FLOATS(atan2, libm::atan2)
PHP_ON_FLOATS(fmod, libm::fmod)

// `places` is an integer that is not negative, or undefined.
Value builtin_round_to(Value number, Value places);
FAST_PATH Value builtin_round(Value number) { return builtin_round_to(number, undefined); }

// The exponent is such an integer too.
FAST_PATH Value builtin_pow(Value base, Value exponent) {
    return EXPECTED(is_number(base)) ? power(base, exponent) : builtin_call("pow", base, exponent);
}

FAST_PATH Value builtin_abs(Value number) {
    if (number.type == IS_LONG && number.lval != ZEND_LONG_MIN) return integer(__builtin_labs(number.lval));
    if (number.type == IS_DOUBLE) return real(__builtin_fabs(number.dval));
    return builtin_call("abs", number);
}

FAST_PATH Value builtin_intdiv(Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG && right.lval > 0)) return integer(left.lval / right.lval);
    return builtin_call("intdiv", left, right);
}

// `min` or `max`. PHP 8.4 has other code for two arguments, which differs on ties and on NAN.
Value builtin_extreme(bool is_max, Value left, Value right);

FAST_PATH Value extreme(bool is_max, Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG)
        return integer(is_max ? MAX(left.lval, right.lval) : MIN(left.lval, right.lval));
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE && __builtin_islessgreater(left.dval, right.dval))
        return real(is_max ? MAX(left.dval, right.dval) : MIN(left.dval, right.dval));
    return builtin_extreme(is_max, left, right);
}

FAST_PATH Value builtin_min(Value left, Value right) { return extreme(false, left, right); }
FAST_PATH Value builtin_max(Value left, Value right) { return extreme(true, left, right); }

}  // namespace php
