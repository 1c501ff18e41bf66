// Generators. Their variables are all in the frame, which Zend's Generator object owns.
#pragma once

#include "arguments.h"
#include "control.h"
#include "iteration.h"

namespace php {

SLOW_PATH void throw_if_closing(Frame* frame);

FAST_PATH zend_generator* generator_of(Frame* frame) { return reinterpret_cast<zend_generator*>(frame->return_value); }

// The number that was last given to `start_generator` or `suspend`, or 0 in the call that makes the generator.
FAST_PATH uint32_t resumption(Frame* frame) {
    if (UNEXPECTED(!(ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR))) return 0;
    if (UNEXPECTED(generator_of(frame)->flags & ZEND_GENERATOR_FORCED_CLOSE)) throw_if_closing(frame);
    return temporary(frame, Temporary::resumption).lval;
}

Value start_generator(Frame* frame, uint32_t number);

FAST_PATH Value suspend(Frame* frame, uint32_t number) {
    temporary(frame, Temporary::resumption).lval = number;
    return null;
}

Value finish_generator(Frame* frame, Value result);

FAST_PATH Value take(Slot& stored) {
    Value value = stored;
    stored.type = IS_UNDEF;
    return value;
}

// `index` counts the function's `yield`s. The key may be undefined.
bool yield_value(Frame* frame, uint32_t index, Value key, Value value);
// Gives whether to suspend.
Value yield_from(Frame* frame, uint32_t index, Value source);
// What the last `yield` evaluates to.
FAST_PATH Value resumed(Frame* frame) { return unless_thrown(unwrapped(take(temporary(frame, Temporary::sent)))); }

// A local waits out a suspension in a slot, where Zend frees what it owns if the generator is dropped.
FAST_PATH void spill(Frame* frame, uint32_t index, Value owned) { slot(frame, index) = owned; }
FAST_PATH void restore(Frame* frame, uint32_t index, Value& owned) { owned = take(slot(frame, index)); }

FAST_PATH void spill_borrowed(Frame* frame, uint32_t index, Value borrowed) {
    slot(frame, index) = integer(borrowed.lval);
    slot(frame, index).spare = borrowed.type;
}

FAST_PATH void restore_borrowed(Frame* frame, uint32_t index, Value& borrowed) {
    borrowed = {{slot(frame, index).lval}, slot(frame, index).spare};
}

FAST_PATH void spill(Frame* frame, uint32_t index, Iteration iteration) {
    slot(frame, index) = subject_of(iteration);
    slot(frame, index).spare = iteration.position;
}

FAST_PATH void restore(Frame* frame, uint32_t index, Iteration& iteration) {
    Value subject = take(slot(frame, index));
    iteration = {subject.lval, uint32_t(subject.type), slot(frame, index).spare};
}

void spill(Frame* frame, uint32_t index, Instance instance);
void restore(Frame* frame, uint32_t index, Instance& instance);
// This takes three slots: the function, its object and its closure.
void spill(Frame* frame, uint32_t index, Callee callee);
void restore(Frame* frame, uint32_t index, Callee& callee);
// This takes five: the arguments by position, the callee's, and the arguments by name.
void spill(Frame* frame, uint32_t index, OpenCall call);
void restore(Frame* frame, uint32_t index, OpenCall& call);

template <class Plain>
    requires(sizeof(Plain) <= sizeof(zend_long))
void spill(Frame* frame, uint32_t index, Plain plain) {
    slot(frame, index) = integer(0);
    __builtin_memcpy(&slot(frame, index).lval, &plain, sizeof plain);
}

template <class Plain>
    requires(sizeof(Plain) <= sizeof(zend_long))
void restore(Frame* frame, uint32_t index, Plain& plain) {
    __builtin_memcpy(&plain, &slot(frame, index).lval, sizeof plain);
}

}  // namespace php
