#include <php-aot/builtins.h>
#include <php-aot/calls.h>
#include <zend_interfaces.h>

#include <sys/time.h>

#include "../engine/step.h"
#include "invocation.h"
#include "keys.h"

namespace php {
namespace {

[[gnu::noinline]] Value has_any_key(Value key_value, Value array, bool is_call) {
    Key key(key_value);
    if (tag(array) == IS_ARRAY && key.is_plain) return boolean(key.find(array.array));
    if (is_call) return builtin_call("array_key_exists", key_value, array);
    return Step(ZEND_ARRAY_KEY_EXISTS).borrow(Step::first, key_value).borrow(Step::second, array).value();
}

[[gnu::noinline]] bool is_any_in_set(Value value, Value set) {
    Key key(value);
    // A string that would be an integer as a key is not among the elements.
    return key.is_plain && (key.name || value.type == IS_LONG) && key.find(set.array);
}

// Null unless it is countable, by a method whose result needs no conversion.
zend_function* plain_counter_of(Value list) {
    if (tag(list) != IS_OBJECT || !instanceof_function(list.object->ce, zend_ce_countable)) return nullptr;
    auto* method = static_cast<zend_function*>(zend_hash_str_find_ptr(&list.object->ce->function_table, ZEND_STRL("count")));
    bool gives_integer = (method->common.fn_flags & ZEND_ACC_HAS_RETURN_TYPE) &&
                         ZEND_TYPE_FULL_MASK(method->common.arg_info[-1].type) == MAY_BE_LONG;
    return gives_integer && can_call_directly(list.object, method) ? method : nullptr;
}

}  // namespace

// It heeds no interrupt, since some callers know that the function cannot throw.
Value call_builtin(zend_function* function, std::initializer_list<Value> arguments) {
    CallSpace<4> call(EG(current_execute_data));
    uint32_t count = 0;
    for (Value argument : arguments) {
        if (argument) call.slots[count++] = copy(argument);
    }
    prepare(&call.frame, {function, nullptr, 0, nullptr}, count);
    Value result = null;
    EG(current_execute_data) = &call.frame;
    function->internal_function.handler(&call.frame, zval_at(result));
    unlink(&call.frame);
    for (uint32_t index = 0; index < count; ++index) release(call.slots[index]);
    return unless_thrown(Value{{result.lval}, uint32_t(result.type)});
}

Value builtin_call(const char* name, Value first, Value second, Value third, Value fourth) {
    return call_builtin(builtin_named(name), {first, second, third, fourth});
}

Value builtin_strlen_slowly(Value text, bool is_call) {
    return is_call ? builtin_call("strlen", text) : Step(ZEND_STRLEN).borrow(Step::first, text).value();
}

Value builtin_count_slowly(Value list, bool is_call, bool is_sizeof) {
    if (is_call) return builtin_call(is_sizeof ? "sizeof" : "count", list);
    if (zend_function* method = plain_counter_of(list)) return call_directly(list.object, method);
    if (auto counter = tag(list) == IS_OBJECT ? list.object->handlers->count_elements : nullptr) {
        zend_long count = 0;
        if (counter(list.object, &count) == SUCCESS || EG(exception)) return unless_thrown(integer(count));
    }
    return Step(ZEND_COUNT, is_sizeof).borrow(Step::first, list).value();
}

Value builtin_array_key_exists(Value key, Value array, bool is_call) {
    Glance glance(array, key);
    return glance.found || glance.is_missing ? boolean(glance.found) : has_any_key(key, array, is_call);
}

Value builtin_get_class(Value object, bool is_call) {
    if (tag(object) == IS_OBJECT) return copy(value_of(object.object->ce->name));
    return is_call ? builtin_call("get_class", object) : Step(ZEND_GET_CLASS).borrow(Step::first, object).value();
}

bool builtin_in_set(Value value, Value set) {
    Glance glance(set, value);
    return glance.found || (!glance.is_missing && is_any_in_set(value, set));
}

Value builtin_in_words(Value value, Value list, Value set) {
    return tag(value) == IS_STRING ? boolean(builtin_in_set(value, set)) : builtin_call("in_array", value, list);
}

Value builtin_microtime() {
    timeval now;
    gettimeofday(&now, nullptr);
    return real(now.tv_sec + now.tv_usec / 1e6);
}

}  // namespace php
