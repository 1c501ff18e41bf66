// Passing arguments, by value or by reference as the callee asks. Positions count from 0.
#pragma once

#include "callees.h"
#include "variables.h"

namespace php {

[[gnu::pure]] bool takes_reference_slowly(const zend_function* function, uint32_t position);

FAST_PATH bool takes_reference(Callee callee, uint32_t position) {
    return UNEXPECTED(position < MAX_ARG_FLAG_NUM ? QUICK_ARG_SHOULD_BE_SENT_BY_REF(callee.function, position + 1)
                                                  : takes_reference_slowly(callee.function, position));
}

SLOW_PATH bool allow_value_slowly(zend_function* function, uint32_t position);

FAST_PATH bool allow_value(Callee callee, uint32_t position) {
    return !takes_reference(callee, position) || allow_value_slowly(callee.function, position);
}

Value pass_variable_slowly(zend_function* function, uint32_t position, Slot* variable, zend_string* name);

FAST_PATH Value pass_variable(Callee callee, uint32_t position, Value place, Name name) {
    Value stored = *place.target;
    if (EXPECTED(!takes_reference(callee, position) && stored && !is_reference(stored))) return copy(stored);
    return pass_variable_slowly(callee.function, position, place.target, name);
}

SLOW_PATH Value pass_result_slowly(zend_function* function, uint32_t position, Value result);

FAST_PATH Value pass_result(Callee callee, uint32_t position, Value result) {
    if (EXPECTED(!takes_reference(callee, position) && !is_reference(result))) return result;
    return pass_result_slowly(callee.function, position, result);
}

SLOW_PATH void temporary_in_write_context();

Value pass_to_callback(Callee callee, uint32_t position, Value value);

// A call with named or spread arguments, which are collected on the VM's stack. That may move its frame.
struct OpenCall {
    Frame* frame;
};

// The first `count` arguments are sent next, before anything can throw.
OpenCall open_call(Callee callee, uint32_t count);
FAST_PATH void send(OpenCall call, uint32_t position, Value value) { slot(call.frame, position) = value; }
bool takes_named_reference(OpenCall call, zend_string* name);
bool send_named(OpenCall& call, zend_string* name, Value value, bool is_result_or_variable);
bool send_spread(OpenCall& call, Value place);
bool send_array(OpenCall& call, Value array);
Value finish_call(OpenCall call, bool keeps_reference);
SLOW_PATH void discard(OpenCall call);

}  // namespace php
