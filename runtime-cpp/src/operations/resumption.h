#pragma once

#include <php-aot/calls.h>
#include <zend_generators.h>

namespace php {

// Null unless it is native code that waits at a plain `yield`.
[[gnu::always_inline]] inline const NativeFunction* waiting_code(zend_generator* generator) {
    bool waits = generator->execute_data && Z_ISUNDEF(generator->values) && !generator->flags;
    return waits ? native_of(generator->execute_data->func) : nullptr;
}

// As `zend_generator_resume`, which it leaves all but a native generator, and one that such a generator yields from.
[[gnu::always_inline]] inline void resume(zend_generator* generator) {
    zend_generator* inner = generator->node.parent ? generator->node.parent : generator;
    const NativeFunction* native = waiting_code(inner);
    bool is_simple =
        inner == generator || (!inner->node.parent && generator->node.ptr.root == inner && waiting_code(generator));
    if (UNEXPECTED(!native || !is_simple || EG(active_fiber))) return zend_generator_resume(generator);

    Frame *frame = inner->execute_data, *caller = EG(current_execute_data);
    frame->prev_execute_data = inner == generator ? caller : &generator->execute_fake;
    if (inner != generator) generator->execute_fake.prev_execute_data = caller;
    check_stack(__builtin_frame_address(0));
    EG(current_execute_data) = frame;
    inner->flags = ZEND_GENERATOR_CURRENTLY_RUNNING;
    native->entry(frame);
    inner->flags &= ~ZEND_GENERATOR_CURRENTLY_RUNNING;
    EG(current_execute_data) = caller;
    // It may have come to a `yield from`, or to the end of one.
    bool has_no_value = inner->execute_data ? inner->node.parent || !Z_ISUNDEF(inner->values) : inner != generator;
    if (UNEXPECTED(has_no_value)) zend_generator_resume(generator);
}

}  // namespace php
