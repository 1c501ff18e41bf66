#pragma once

#include <php-aot/calls.h>

namespace php {

// Makes a call whose frame is on top of the VM's stack, and pops that.
Value call_on_vm_stack(Frame* call);

// Ends the call of an internal function, whose frame is linked.
Value leave_internal(Frame* call, Value result);

// Whether native code can call it with no arguments, and the object is of a plain class.
inline bool can_call_directly(zend_object* object, zend_function* method) {
    if (object->handlers != &std_object_handlers || !method || method->common.num_args > 0) return false;
    return entry_of(method) != call_internal && entry_of(method) != call_on_vm;
}

// Calls such a method as Zend's handlers would, without the way through `zend_call_function`.
inline Value call_directly(zend_object* object, zend_function* method) {
    CallSpace<0> call(EG(current_execute_data));
    check_stack(&call);
    return invoke(&call.frame, {method, copy(value_of(object)).object, owns_this, entry_of(method)}, 0);
}

// Whether it is a closure, or an object with the name of a method that all code may call. It may be callable otherwise.
bool is_plainly_callable(Value value);

}  // namespace php
