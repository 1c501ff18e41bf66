// The array functions that take a callback, for when that is native code. Zend's way to it costs more than most do.
#include <php-aot/arrays.h>

#include "../keys.h"
#include "callback.h"
#include "entries.h"

namespace php::builtins {
namespace {

Value enter_array_map(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 ? array_in(call, 1) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 0, 1);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* mapped = new_array(source->nNumOfElements, HT_IS_PACKED(source)).array;
    if (!HT_IS_PACKED(source)) start_map(mapped);
    bool is_list = HT_IS_PACKED(source) && HT_IS_WITHOUT_HOLES(source);
    ZEND_HASH_FOREACH_KEY_VAL(source, zend_ulong number, zend_string* name, zval* element) {
        Value result = callback.borrowing(*element);
        if (UNEXPECTED(!result)) return discard(value_of(mapped)), leave_internal(call, null);
        is_list ? array_push(value_of(mapped), result) : void(Key(name, number).add(mapped, result));
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, value_of(mapped));
}

Value enter_array_filter(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 1);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* kept = new_array(0, false).array;
    ZEND_HASH_FOREACH_KEY_VAL(source, zend_ulong number, zend_string* name, zval* element) {
        Value result = callback.borrowing(*element);
        bool keeps = result && truthy(result);
        if (UNEXPECTED(!result || !drop(result))) break;
        if (keeps) Key(name, number).add(kept, copy_of_element(*element));
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, value_of(kept));
}

Value enter_array_reduce(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) - 2 <= 1 ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 2);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    Value carry = ZEND_CALL_NUM_ARGS(call) == 3 ? copy(slot(call, 2)) : null;
    ZEND_HASH_FOREACH_VAL(source, zval* element) {
        if (UNEXPECTED(!(carry = callback(carry, dereference(slot_at(element)))))) break;
    }
    ZEND_HASH_FOREACH_END();
    return leave_internal(call, carry);
}

constexpr Named entries[] = {
    {"array_filter", enter_array_filter},
    {"array_map", enter_array_map},
    {"array_reduce", enter_array_reduce},
};

}  // namespace

constinit const Table for_callbacks = entries;

}  // namespace php::builtins
