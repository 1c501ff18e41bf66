// Making calls. The callee's frame lies in the caller's C++ frame.
#pragma once

#include "callees.h"
#include "unit.h"

namespace php {

template <uint32_t capacity>
struct CallSpace {
    Frame frame;
    Slot slots[capacity];
};

// The lowest address that a new frame may have on the current stack.
extern char* stack_limit;

[[noreturn]] SLOW_PATH void stack_overflow();

FAST_PATH void check_stack(void* position) {
    if (UNEXPECTED(position < stack_limit)) stack_overflow();
}

FAST_PATH void prepare(Frame* call, Callee callee, uint32_t count) {
    call->func = callee.function;
    Z_PTR(call->This) = callee.target;
    ZEND_CALL_INFO(call) = callee.flags;
    ZEND_CALL_NUM_ARGS(call) = count;
}

// Links a prepared frame, for a native function that keeps only its parameters there.
FAST_PATH void link(Frame* call, Frame* caller, uint32_t count, uint32_t parameter_count) {
    check_stack(call);
    for (uint32_t index = count; index < parameter_count; ++index) slot(call, index).type = IS_UNDEF;
    call->opline = call->func->op_array.opcodes;
    call->call = nullptr;
    call->prev_execute_data = caller;
    EG(current_execute_data) = call;
}

// These consume the arguments and the callee. `capacity` is the number of slots behind the frame.
Value call_for_reference(Frame* call, uint32_t capacity);
Value call_for_value(Frame* call, uint32_t capacity);

FAST_PATH Value invoke(Frame* call, Callee callee, uint32_t count, uint32_t capacity) {
    prepare(call, callee, count);
    return call_for_value(call, capacity);
}

FAST_PATH Value invoke_for_reference(Frame* call, Callee callee, uint32_t count, uint32_t capacity) {
    prepare(call, callee, count);
    return call_for_reference(call, capacity);
}

// The flag is the JIT's, which never runs.
constexpr uint32_t result_is_unwanted = ZEND_CALL_JIT_RESERVED;

FAST_PATH Callee without_result(Callee callee) { return {callee.function, callee.target, callee.flags | result_is_unwanted}; }

Value destroy_result(Value result);

// A result that is not wanted goes before the function's variables and object do.
FAST_PATH Value unless_unwanted(Frame* frame, Value result) {
    return UNEXPECTED(ZEND_CALL_INFO(frame) & result_is_unwanted) ? destroy_result(result) : result;
}

// Releases a call's object, and passes its result on.
Value release_this(zend_object* object, Value result);

FAST_PATH Value release_callee(Callee callee, Value result) {
    return callee.flags & ZEND_CALL_RELEASE_THIS ? release_this(static_cast<zend_object*>(callee.target), result) : result;
}

FAST_PATH Value invoke_directly(Frame* caller, Frame* call, Callee callee, uint32_t count, uint32_t parameter_count,
                                Entry entry) {
    prepare(call, callee, count);
    link(call, caller, count, parameter_count);
    return release_callee(callee, entry(call));
}

}  // namespace php
