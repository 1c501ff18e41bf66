#pragma once

#include <php-aot/calls.h>
#include <php-aot/operators.h>

#include <initializer_list>

namespace php {

// Makes a call whose frame is on top of the VM's stack, and pops that.
Value call_on_vm_stack(Frame* call);

// Ends the call of an internal function, whose frame is linked.
Value leave_internal(Frame* call, Value result);

// Null if PHP has no such function.
inline zend_function* builtin_named(const char* name) {
    auto* function = static_cast<zend_function*>(zend_hash_str_find_ptr(EG(function_table), name, strlen(name)));
    return function && function->type == ZEND_INTERNAL_FUNCTION ? function : nullptr;
}

// With those of up to four arguments that are defined.
Value call_builtin(zend_function* function, std::initializer_list<Value> arguments);

inline bool takes_native_calls(zend_function* function) {
    Entry entry = entry_of(function);
    return entry != call_internal && entry != call_on_vm;
}

// Whether native code can call it with this many arguments, and the object is of a plain class.
inline bool can_call_directly(zend_object* object, zend_function* method, uint32_t count = 0) {
    if (object->handlers != &std_object_handlers || !method || method->common.num_args != count) return false;
    return takes_native_calls(method);
}

// Calls such a method as Zend's handlers would, without the way through `zend_call_function`. It borrows the arguments.
template <class... Values>
inline Value call_directly(zend_object* object, zend_function* method, Values... arguments) {
    CallSpace<sizeof...(arguments)> call(EG(current_execute_data));
    check_stack(&call);
    [[maybe_unused]] Slot* next = call.slots;
    ((*next++ = copy(arguments)), ...);
    return invoke(&call.frame, {method, copy(value_of(object)).object, owns_this, entry_of(method)}, sizeof...(arguments));
}

// Consumes a result, and gives whether it counts as true.
inline Value as_flag(Value result) {
    if (EXPECTED(is_type(result, may_be_bool | may_be_undefined))) return result;
    Value flag = boolean(truthy(result));
    return drop(result) ? flag : thrown;
}

// What a closure, the name of a function or a public method stands for. It is false for any other callable, and owns nothing.
Callee plain_callee(Value callable);

// Whether it is a closure, or an object with the name of a method that all code may call. It may be callable otherwise.
bool is_plainly_callable(Value value);

}  // namespace php
