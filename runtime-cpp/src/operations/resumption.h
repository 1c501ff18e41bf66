#pragma once

#include <php-aot/calls.h>
#include <zend_generators.h>

namespace php {

// Null unless it is native code that waits at a plain `yield`.
[[gnu::always_inline]] inline const NativeFunction* waiting_code(zend_generator* generator) {
    bool waits = EXPECTED(generator->execute_data) && EXPECTED(!(Z_TYPE(generator->values) | generator->flags));
    return waits ? native_of(generator->execute_data->func) : nullptr;
}

// Whether it has come to a plain `yield` again.
[[gnu::always_inline]] inline bool run_to_yield(zend_generator* generator, const NativeFunction* native, Frame* outer) {
    Frame *frame = generator->execute_data, *caller = EG(current_execute_data);
    frame->prev_execute_data = outer;
    check_stack(&caller);
    EG(current_execute_data) = frame;
    generator->flags = ZEND_GENERATOR_CURRENTLY_RUNNING;
    native->entry(frame);
    generator->flags &= ~ZEND_GENERATOR_CURRENTLY_RUNNING;
    EG(current_execute_data) = caller;
    return EXPECTED(generator->execute_data) && EXPECTED(!generator->node.parent) && EXPECTED(Z_ISUNDEF(generator->values));
}

// As `zend_generator_resume`, which it leaves all but a native generator, and one that such a generator yields from.
// Gives the generator that has yielded, or null if it takes Zend to tell.
[[gnu::always_inline]] inline zend_generator* resume(zend_generator* generator) {
    zend_generator* inner = generator->node.parent;
    const NativeFunction* native = EXPECTED(!EG(active_fiber)) ? waiting_code(generator) : nullptr;
    if (EXPECTED(native) && !inner) {
        if (run_to_yield(generator, native, EG(current_execute_data))) return generator;
        if (!generator->execute_data) return nullptr;
    } else if (native && !inner->node.parent && generator->node.ptr.root == inner && (native = waiting_code(inner))) {
        generator->execute_fake.prev_execute_data = EG(current_execute_data);
        if (run_to_yield(inner, native, &generator->execute_fake)) return inner;
    }
    // It may have come to a `yield from`, or to the end of one.
    zend_generator_resume(generator);
    return nullptr;
}

}  // namespace php
