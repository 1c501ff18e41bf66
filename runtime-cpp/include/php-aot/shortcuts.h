// Shortcuts: versions of functions that are made of attempts, and whose frames are never linked.
#pragma once

#include "calls.h"

namespace php {

FAST_PATH Callee callee_of(Frame* frame) { return {frame->func, Z_PTR(frame->This), ZEND_CALL_INFO(frame), nullptr}; }

// A shortcut takes its callee so, in order that the C++ compiler can leave out the parts that it does not use.
#define PARTS_OF(callee) callee.function, callee.target, callee.flags

// A shortcut can be the last owner only of strings and of what it has made, whose parts have their earlier owners still.
// So nothing is left in a cycle, and the collector, which could run any destructor, need not hear of it.
void destroy_quietly(zend_refcounted* counted);

FAST_PATH void let_go(Value value) {
    if (is_counted(value) && UNEXPECTED(--value.counted->gc.refcount == 0)) destroy_quietly(value.counted);
}

FAST_PATH void let_go(Instance instance) { let_go(value_of(instance.object)); }

FAST_PATH void let_go(Callee callee) {
    if (callee.flags & ZEND_CALL_RELEASE_THIS) let_go(value_of(static_cast<zend_object*>(callee.target)));
}

FAST_PATH void reassign(Slot& variable, Value value) {
    Value old = variable;
    variable = value;
    let_go(old);
}

// In place of `invoke`, when a shortcut has found the result.
[[gnu::always_inline]] inline Value skip_call(Frame* call, Callee callee, Value result, const auto&... arguments) {
    if ((callee.flags & result_is_unwanted) && is_counted(result)) result = destroy_result(result);
    bool has_thrown = false;
    ((has_thrown |= !drop_inline(arguments)), ...);
    if (UNEXPECTED(has_thrown)) result = unless_thrown(result);
    if (!(callee.flags & owns_callee)) return result;
    bool is_shared = (callee.flags & shares_this) == shares_this;
    if (is_shared) return EXPECTED(release(callee)) ? result : unless_thrown(result);
    prepare(call, callee, 0);
    return release_callee(call, result);
}

// A shortcut that recurses gives up where the stack ends, and leaves the error to the real function.
FAST_PATH bool has_stack_left() {
    char here;
    return EXPECTED(uintptr_t(&here) >= uintptr_t(stack_limit));
}

// It may also have done much before it gives up, and would do that again at each level. So it rests, for longer each time.
struct Patience {
    uint32_t calls_to_skip, penalty;
};

FAST_PATH bool is_rested(Patience& patience) {
    return EXPECTED(patience.calls_to_skip == 0) || (--patience.calls_to_skip, false);
}

FAST_PATH Value noted(Patience& patience, Value result) {
    if (EXPECTED(bool(result))) {
        patience.penalty -= patience.penalty > 0;
    } else {
        patience.calls_to_skip = patience.penalty = 2 * patience.penalty + 1;
    }
    return result;
}

}  // namespace php
