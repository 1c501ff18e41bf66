// Generators. Their variables are all in the frame, which Zend's Generator object owns.
#pragma once

#include "arguments.h"
#include "control.h"
#include "iteration.h"

namespace php {

// The number that was last given to `start_generator` or `suspend`, or 0 in the call that makes the generator.
uint32_t resumption(Frame* frame);
Value start_generator(Frame* frame, uint32_t number);
Value suspend(Frame* frame, uint32_t number);
Value finish_generator(Frame* frame, Value result);

// `index` counts the function's `yield`s. The key may be undefined.
bool yield_value(Frame* frame, uint32_t index, Value key, Value value);
// Gives whether to suspend.
Value yield_from(Frame* frame, uint32_t index, Value source);
// What the last `yield` evaluates to.
Value resumed(Frame* frame);

// A local waits out a suspension in a slot, where Zend frees what it owns if the generator is dropped.
void spill(Frame* frame, uint32_t index, Value owned);
void restore(Frame* frame, uint32_t index, Value& owned);
void spill_borrowed(Frame* frame, uint32_t index, Value borrowed);
void restore_borrowed(Frame* frame, uint32_t index, Value& borrowed);
void spill(Frame* frame, uint32_t index, Iteration iteration);
void restore(Frame* frame, uint32_t index, Iteration& iteration);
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
