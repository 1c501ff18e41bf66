#pragma once

#include <php-aot/calls.h>
#include <zend_generators.h>

#include "../engine/versions.h"

namespace php {

// As `zend_generator_resume`, which it leaves all but a native generator that runs on its own.
inline void resume(zend_generator* generator) {
    Frame* frame = generator->execute_data;
    bool is_alone = frame && !generator->node.parent && Z_ISUNDEF(generator->values) && !generator->flags && !EG(active_fiber);
    const NativeFunction* native = is_alone ? native_of(frame->func) : nullptr;
    if (!native) return zend_generator_resume(generator);

    Frame* caller = frame->prev_execute_data = EG(current_execute_data);
    check_stack(__builtin_frame_address(0));
    EG(current_execute_data) = frame;
    generator->flags = ZEND_GENERATOR_CURRENTLY_RUNNING;
    native->entry(frame);
    generator->flags &= ~ZEND_GENERATOR_CURRENTLY_RUNNING;
    EG(current_execute_data) = caller;
    bool has_delegated = generator->execute_data && frame->opline[-past_yield].opcode == ZEND_YIELD_FROM;
    if (UNEXPECTED(has_delegated)) zend_generator_resume(generator);
}

}  // namespace php
