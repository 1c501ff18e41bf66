// Built-in functions whose common cases need no call.
#pragma once

#include "arrays.h"

namespace php {

// Makes the real call, with the arguments that are defined.
Value builtin_call(const char* name, Value first, Value second = undefined, Value third = undefined,
                   Value fourth = undefined);

// Zend has an instruction for each of these, but makes a real call in a namespace. Messages and traces show which.
Value builtin_strlen_slowly(Value text, bool is_call);
Value builtin_count_slowly(Value list, bool is_call, bool is_sizeof);

FAST_PATH Value builtin_strlen(Value text, bool is_call) {
    return EXPECTED(tag(text) == IS_STRING) ? integer(ZSTR_LEN(text.string)) : builtin_strlen_slowly(text, is_call);
}

FAST_PATH Value builtin_count(Value list, bool is_call) {
    return EXPECTED(tag(list) == IS_ARRAY) ? integer(list.array->nNumOfElements) : builtin_count_slowly(list, is_call, false);
}

FAST_PATH Value builtin_sizeof(Value list, bool is_call) {
    return EXPECTED(tag(list) == IS_ARRAY) ? integer(list.array->nNumOfElements) : builtin_count_slowly(list, is_call, true);
}

Value builtin_array_key_exists(Value key, Value array, bool is_call);
Value builtin_get_class(Value object, bool is_call);

Value builtin_substr(Value text, Value offset, Value length);

// `substr(...) === part`, `(int) substr(...)` and `explode(...)[index]`. The part and the index are literals.
Value builtin_substr_is(Value text, Value offset, Value length, Value part);
FAST_PATH Value builtin_rest_is(Value text, Value offset, Value part) { return builtin_substr_is(text, offset, null, part); }
Value builtin_substr_to_int(Value text, Value offset, Value length);
Value builtin_explode_at(Value separator, Value text, Value index);

// The format is a literal with nothing but `%s` and `%d`. The values that it does not ask for are left out.
Value builtin_sprintf(Value format, Value first, Value second, Value third);

// `in_array`, strict and loose. The keys of `set` are the elements of the list.
[[gnu::pure]] bool builtin_in_set(Value value, Value set);
Value builtin_in_words(Value value, Value list, Value set);

Value builtin_microtime();
FAST_PATH Value builtin_func_num_args(Frame* frame) { return integer(ZEND_CALL_NUM_ARGS(frame)); }

FAST_PATH bool builtin_is_resource(Value value) { return tag(value) == IS_RESOURCE && Z_RES_P(zval_at(value))->type >= 0; }

FAST_PATH Value builtin_ord(Value text) {
    if (UNEXPECTED(tag(text) != IS_STRING)) return builtin_call("ord", text);
    return integer(static_cast<unsigned char>(ZSTR_VAL(text.string)[0]));
}

FAST_PATH Value builtin_chr(Value code) {
    return EXPECTED(code.type == IS_LONG) ? byte_as_string(code.lval) : builtin_call("chr", code);
}

FAST_PATH Value builtin_sqrt(Value number) {
    if (UNEXPECTED(!is_type(number, may_be_int | may_be_float))) return builtin_call("sqrt", number);
    return real(__builtin_sqrt(to_float(number).dval));
}

FAST_PATH Value builtin_floor(Value number) {
    if (UNEXPECTED(!is_type(number, may_be_int | may_be_float))) return builtin_call("floor", number);
    return real(__builtin_floor(to_float(number).dval));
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
Value builtin_extreme(const char* name, Value left, Value right);

FAST_PATH Value builtin_min(Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG) return integer(MIN(left.lval, right.lval));
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE && __builtin_islessgreater(left.dval, right.dval))
        return real(MIN(left.dval, right.dval));
    return builtin_extreme("min", left, right);
}

FAST_PATH Value builtin_max(Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG) return integer(MAX(left.lval, right.lval));
    if (left.type == IS_DOUBLE && right.type == IS_DOUBLE && __builtin_islessgreater(left.dval, right.dval))
        return real(MAX(left.dval, right.dval));
    return builtin_extreme("max", left, right);
}

}  // namespace php
