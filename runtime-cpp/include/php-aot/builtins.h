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

// `in_array`, strict and loose. The elements of the list are the keys of `set`, or characters that each have a bit.
[[gnu::pure]] bool builtin_in_set(Value value, Value set);
Value builtin_in_words(Value value, Value list, Value set);

FAST_PATH bool builtin_in_bytes(Value value, uint64_t below_64, uint64_t below_128) {
    if (tag(value) != IS_STRING || ZSTR_LEN(value.string) != 1) return false;
    uint8_t byte = *ZSTR_VAL(value.string);
    return byte < 128 && ((byte < 64 ? below_64 : below_128) >> byte % 64 & 1);
}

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

}  // namespace php
