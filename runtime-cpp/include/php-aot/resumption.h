// Resuming a native generator with no help from Zend.
#pragma once

#include "calls.h"
#include "iteration.h"

namespace php {

// A native generator's code, or else null. Zend leaves this field of a generator zero.
FAST_PATH Entry& code_of(zend_generator* generator) { return reinterpret_cast<Entry&>(generator->execute_fake.symbol_table); }

// Null unless it is native code that waits at a plain `yield`.
FAST_PATH Entry waiting_code(zend_generator* generator) {
    bool waits = EXPECTED(generator->execute_data) && EXPECTED(!(Z_TYPE(generator->values) | generator->flags));
    return waits ? code_of(generator) : nullptr;
}

// Whether it has come to a plain `yield` again.
FAST_PATH bool run_to_yield(zend_generator* generator, Entry native, Frame* outer) {
    Frame *frame = generator->execute_data, *caller = EG(current_execute_data);
    frame->prev_execute_data = outer;
    check_stack(&caller);
    EG(current_execute_data) = frame;
    generator->flags = ZEND_GENERATOR_CURRENTLY_RUNNING;
    bool has_yielded = native(frame).type == IS_TRUE;
    EG(current_execute_data) = caller;
    if (EXPECTED(has_yielded)) return generator->flags = 0, true;
    generator->flags &= ~ZEND_GENERATOR_CURRENTLY_RUNNING;
    return false;
}

// As `zend_generator_resume`, which it leaves all but a native generator, and one that such a generator yields from.
// Gives the generator that has yielded, or null if it takes Zend to tell.
FAST_PATH zend_generator* resume(zend_generator* generator) {
    zend_generator* inner = generator->node.parent;
    Entry native = EXPECTED(!EG(active_fiber)) ? waiting_code(generator) : nullptr;
    if (EXPECTED(native) && LIKELY(!inner)) {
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

// For what `resume` has given.
FAST_PATH Value yielded_by(zend_generator* generator, bool wants_key) {
    if (wants_key) fetched_key = dereference(slot_at(&generator->key));
    Value value = dereference(slot_at(&generator->value));
    if (!value) __builtin_unreachable();
    return value;
}

// For when `resume` has given null.
Value after_resuming(zend_generator* generator, bool wants_key);

// Null unless the loop is over a generator, and past its first value.
FAST_PATH zend_generator* generator_to_resume(Iteration iteration) {
    auto* iterator = reinterpret_cast<zend_object_iterator*>(iteration.bits);
    bool is_so = iteration.position == over_generator && EXPECTED(zend_long(iterator->index) >= 0);
    return is_so ? reinterpret_cast<zend_generator*>(Z_OBJ(iterator->data)) : nullptr;
}

// As `next_value`, in more code.
FAST_PATH Value next_value_inline(Iteration& iteration, bool wants_key) {
    zend_generator* generator = generator_to_resume(iteration);
    if (!generator) return next_value(iteration, wants_key);
    zend_generator* yielding = resume(generator);
    return EXPECTED(yielding) ? yielded_by(yielding, wants_key) : after_resuming(generator, wants_key);
}

}  // namespace php
