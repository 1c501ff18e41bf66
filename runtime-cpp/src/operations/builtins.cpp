#include <php-aot/builtins.h>
#include <php-aot/calls.h>

#include <initializer_list>

#include "../engine/step.h"
#include "keys.h"

namespace php {

Value builtin_call(const char* name, Value first, Value second, Value third) {
    CallSpace<3> call(EG(current_execute_data));
    uint32_t count = 0;
    for (Value argument : {first, second, third}) {
        if (argument) call.slots[count++] = copy(argument);
    }
    auto* function = static_cast<zend_function*>(zend_hash_str_find_ptr(EG(function_table), name, strlen(name)));
    return invoke(&call.frame, {function, nullptr, 0, call_internal}, count);
}

Value builtin_strlen_slowly(Value text, bool is_call) {
    return is_call ? builtin_call("strlen", text, undefined, undefined) : Step(ZEND_STRLEN).borrow(Step::first, text).value();
}

Value builtin_count_slowly(Value list, bool is_call, bool is_sizeof) {
    if (is_call) return builtin_call(is_sizeof ? "sizeof" : "count", list, undefined, undefined);
    return Step(ZEND_COUNT, is_sizeof).borrow(Step::first, list).value();
}

Value builtin_array_key_exists(Value key_value, Value array, bool is_call) {
    Key key(key_value);
    if (tag(array) == IS_ARRAY && key.is_plain) return boolean(key.find(array.array));
    if (is_call) return builtin_call("array_key_exists", key_value, array, undefined);
    return Step(ZEND_ARRAY_KEY_EXISTS).borrow(Step::first, key_value).borrow(Step::second, array).value();
}

Value builtin_get_class(Value object, bool is_call) {
    if (tag(object) == IS_OBJECT) return copy(value_of(object.object->ce->name));
    return is_call ? builtin_call("get_class", object, undefined, undefined) : Step(ZEND_GET_CLASS).borrow(Step::first, object).value();
}

Value builtin_substr(Value text, Value offset, Value length) {
    if (tag(text) != IS_STRING || offset.type != IS_LONG || !is_type(length, may_be_int | may_be_null)) {
        return builtin_call("substr", text, offset, length.type == IS_NULL ? undefined : length);
    }
    zend_long size = ZSTR_LEN(text.string);
    zend_long start = offset.lval < 0 ? MAX(size + offset.lval, 0) : MIN(offset.lval, size), rest = size - start;
    zend_long taken = length.type == IS_NULL ? rest : length.lval < 0 ? MAX(rest + length.lval, 0) : MIN(length.lval, rest);
    return taken == size ? copy(text) : value_of(zend_string_init_fast(ZSTR_VAL(text.string) + start, taken));
}

}  // namespace php
