// Making calls. The callee's frame lies in the caller's C++ frame.
#pragma once

#include "callees.h"

namespace php {

// A caller leaves room for this many parameters more than it has arguments.
constexpr uint32_t spare_slots = 4;

template <uint32_t argument_count>
struct CallSpace {
    Frame frame;
    Slot slots[argument_count + spare_slots];

    [[gnu::always_inline]] explicit CallSpace(Frame* caller) {
        frame.call = nullptr;
        frame.prev_execute_data = caller;
    }
};

// The lowest address that a new frame may have on the current stack.
extern char* stack_limit;

[[noreturn]] SLOW_PATH void stack_overflow();

FAST_PATH void check_stack(void* position) {
    if (UNEXPECTED(position < stack_limit)) stack_overflow();
}

// How a function that takes calls starts. With other arguments it has Zend set up its frame, which is then a top one.
FAST_PATH bool takes_arguments(Frame* frame, uint32_t required, uint32_t parameter_count) {
    uint32_t count = ZEND_CALL_NUM_ARGS(frame), least = MAX(required + spare_slots, parameter_count) - spare_slots;
    if (UNEXPECTED(count - least > parameter_count - least)) return ZEND_CALL_INFO(frame) & ZEND_CALL_TOP;
#pragma GCC unroll 4
    for (uint32_t index = least; index < parameter_count; ++index) {
        if (index >= count) slot(frame, index).type = IS_UNDEF;
    }
    return true;
}

FAST_PATH void link(Frame* frame, uint32_t line) {
    at_line(frame, line);
    EG(current_execute_data) = frame;
}

FAST_PATH void prepare(Frame* call, Callee callee, uint32_t count) {
    call->func = callee.function;
    Z_PTR(call->This) = callee.target;
    ZEND_CALL_INFO(call) = callee.flags;
    ZEND_CALL_NUM_ARGS(call) = count;
}

// These flags are the JIT's and the observers', which never run.
constexpr uint32_t result_is_unwanted = ZEND_CALL_JIT_RESERVED, result_may_be_reference = ZEND_CALL_OBSERVED;

FAST_PATH Callee with_flag(Callee callee, uint32_t flag) {
    return {callee.function, callee.target, callee.flags | flag, callee.entry};
}
FAST_PATH Callee without_result(Callee callee) { return with_flag(callee, result_is_unwanted); }
FAST_PATH Callee for_reference(Callee callee) { return with_flag(callee, result_may_be_reference); }

Value destroy_result(Value result);

// A result that is not wanted goes before the function's variables and object do.
FAST_PATH Value unless_unwanted(Frame* frame, Value result) {
    return UNEXPECTED(ZEND_CALL_INFO(frame) & result_is_unwanted) ? destroy_result(result) : result;
}

// The flags of a call that owns its object or its closure. An entry that releases those itself clears them.
constexpr uint32_t owns_callee = ZEND_CALL_RELEASE_THIS | ZEND_CALL_CLOSURE;

// Passes the result on.
Value release_callee(Frame* call, Value result);

// Consumes the arguments and the callee.
FAST_PATH Value invoke(Frame* call, Callee callee, uint32_t count, Entry entry) {
    prepare(call, callee, count);
    Value result = entry(call);
    bool surely_owns_nothing = __builtin_constant_p(callee.flags & owns_callee) && !(callee.flags & owns_callee);
    return surely_owns_nothing || !(ZEND_CALL_INFO(call) & owns_callee) ? result : release_callee(call, result);
}

FAST_PATH Value invoke(Frame* call, Callee callee, uint32_t count) { return invoke(call, callee, count, callee.entry); }

// The same in more code, where the callee is known to own its object.
FAST_PATH Value invoke_inline(Frame* call, Callee callee, uint32_t count, Entry entry) {
    if (!__builtin_constant_p(callee.flags) || (callee.flags & owns_callee) != ZEND_CALL_RELEASE_THIS)
        return invoke(call, callee, count, entry);
    prepare(call, callee, count);
    Value result = entry(call);
    if (UNEXPECTED(!(ZEND_CALL_INFO(call) & owns_callee))) return result;
    auto* object = static_cast<zend_refcounted*>(callee.target);
    bool is_shared = (callee.flags & shares_this) == shares_this;
    if (UNEXPECTED(GC_REFCOUNT(object) == 1 || (!is_shared && GC_MAY_LEAK(object)))) return release_callee(call, result);
    GC_DELREF(object);
    return result;
}

FAST_PATH Value invoke_inline(Frame* call, Callee callee, uint32_t count) {
    return invoke_inline(call, callee, count, callee.entry);
}

// For a method that a shortcut has stood in for. False if a destructor threw.
FAST_PATH bool release(Callee callee) {
    if (!(callee.flags & ZEND_CALL_RELEASE_THIS)) return true;
    Value object = value_of(static_cast<zend_object*>(callee.target));
    return (callee.flags & shares_this) == shares_this ? release(object) : drop(object);
}

// For a callee that has borrowed its object, and now has to keep it.
FAST_PATH Callee retained(Callee callee) {
    ++static_cast<zend_object*>(callee.target)->gc.refcount;
    return with_flag(callee, shares_this);
}

}  // namespace php
