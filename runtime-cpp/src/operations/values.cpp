#include <php-aot/frame.h>

namespace php {

void discard(Value value) { release(value); }

Value unwrap(zend_reference* reference) {
    Value value = slot_at(&reference->val);
    if (--reference->gc.refcount != 0) return copy(value);
    efree_size(reference, sizeof(zend_reference));
    return value;
}

void drop_variables(Frame* frame) {
    for (int index = 0; index < frame->func->op_array.last_var; ++index) {
        Value value = slot(frame, index);
        slot(frame, index) = undefined;
        drop(value);
    }
}

void abandon(Frame* frame) {
    unlink(frame);
    drop_variables(frame);
}

}  // namespace php
