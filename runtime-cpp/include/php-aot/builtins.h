// Built-in functions whose common cases need no call.
#pragma once

#include "arrays.h"

namespace php {

// Runs the instruction that Zend compiles the function to.
Value builtin_instruction(uint8_t opcode, Value argument, uint32_t variant);
// Makes the real call, with the arguments that are defined.
Value builtin_call(const char* name, Value first, Value second, Value third);

FAST_PATH Value builtin_strlen(Value text) {
    return EXPECTED(tag(text) == IS_STRING) ? integer(ZSTR_LEN(text.string)) : builtin_instruction(ZEND_STRLEN, text, 0);
}

FAST_PATH Value builtin_count(Value list) {
    return tag(list) == IS_ARRAY ? integer(list.array->nNumOfElements) : builtin_instruction(ZEND_COUNT, list, 0);
}

FAST_PATH Value builtin_sizeof(Value list) {
    return tag(list) == IS_ARRAY ? integer(list.array->nNumOfElements) : builtin_instruction(ZEND_COUNT, list, 1);
}

Value builtin_array_key_exists(Value key, Value array);
Value builtin_get_class(Value object);
Value builtin_substr(Value text, Value offset, Value length);

FAST_PATH bool builtin_is_resource(Value value) { return tag(value) == IS_RESOURCE && Z_RES_P(zval_at(value))->type >= 0; }

FAST_PATH Value builtin_ord(Value text) {
    if (UNEXPECTED(tag(text) != IS_STRING)) return builtin_call("ord", text, undefined, undefined);
    return integer(static_cast<unsigned char>(ZSTR_VAL(text.string)[0]));
}

FAST_PATH Value builtin_chr(Value code) {
    return EXPECTED(code.type == IS_LONG) ? byte_as_string(code.lval) : builtin_call("chr", code, undefined, undefined);
}

FAST_PATH Value builtin_sqrt(Value number) {
    if (UNEXPECTED(!is_type(number, may_be_int | may_be_float))) return builtin_call("sqrt", number, undefined, undefined);
    return real(__builtin_sqrt(to_float(number).dval));
}

FAST_PATH Value builtin_floor(Value number) {
    if (UNEXPECTED(!is_type(number, may_be_int | may_be_float))) return builtin_call("floor", number, undefined, undefined);
    return real(__builtin_floor(to_float(number).dval));
}

FAST_PATH Value builtin_abs(Value number) {
    if (number.type == IS_LONG && number.lval != ZEND_LONG_MIN) return integer(__builtin_labs(number.lval));
    if (number.type == IS_DOUBLE) return real(__builtin_fabs(number.dval));
    return builtin_call("abs", number, undefined, undefined);
}

FAST_PATH Value builtin_intdiv(Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG && right.lval > 0)) return integer(left.lval / right.lval);
    return builtin_call("intdiv", left, right, undefined);
}

FAST_PATH Value builtin_min(Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG) return integer(MIN(left.lval, right.lval));
    return builtin_call("min", left, right, undefined);
}

FAST_PATH Value builtin_max(Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG) return integer(MAX(left.lval, right.lval));
    return builtin_call("max", left, right, undefined);
}

}  // namespace php
