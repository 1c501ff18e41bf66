// Generators. Their variables are all in the frame, which Zend's Generator object owns.
#pragma once

#include "arguments.h"
#include "control.h"
#include "iteration.h"

namespace php {

SLOW_PATH void throw_if_closing(Frame* frame);

FAST_PATH zend_generator* generator_of(Frame* frame) { return reinterpret_cast<zend_generator*>(frame->return_value); }

// It holds the instruction at which the first `yield` waits, and in its spare word where to go on.
FAST_PATH Slot& resumption_slot(Slot* temporaries) { return temporaries[uint32_t(Temporary::resumption)]; }
FAST_PATH Slot& sent_slot(Slot* temporaries) { return temporaries[uint32_t(Temporary::sent)]; }

// The number that was last given to `start_generator`, `suspend` or `delegate`, or 0 in the call that makes the generator.
FAST_PATH uint32_t resumption(Frame* frame, Slot* temporaries, bool has_finally) {
    if (UNEXPECTED(!(ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR))) return 0;
    if (has_finally && UNEXPECTED(generator_of(frame)->flags & ZEND_GENERATOR_FORCED_CLOSE)) throw_if_closing(frame);
    return resumption_slot(temporaries).spare;
}

Value start_generator(Frame* frame, Slot* temporaries, uint32_t number);

// A generator's code gives true after a plain `yield`, and null after a `yield from` or at its end.
FAST_PATH Value suspend(Frame*, Slot* temporaries, uint32_t number) {
    resumption_slot(temporaries).spare = number;
    return boolean(true);
}

FAST_PATH Value delegate(Frame* frame, Slot* temporaries, uint32_t number) { return suspend(frame, temporaries, number), null; }

Value finish_generator(Frame* frame, Value result);

FAST_PATH Value take(Slot& stored) {
    Value value = stored;
    stored.type = IS_UNDEF;
    return value;
}

FAST_PATH Value numbered(zend_generator* generator, Value key) {
    if (!key) return integer(++generator->largest_used_integer_key);
    if (key.type == IS_LONG) generator->largest_used_integer_key = MAX(generator->largest_used_integer_key, key.lval);
    return key;
}

FAST_PATH void wait_at(Frame* frame, Slot* temporaries, uint32_t index) {
    generator_of(frame)->send_target = zval_at(sent_slot(temporaries));
    frame->opline = reinterpret_cast<const zend_op*>(resumption_slot(temporaries).lval) + 2 * index;
    sent_slot(temporaries).type = IS_NULL;
}

bool yield_after_dropping(Frame* frame, uint32_t index, Value key, Value value);

// `index` counts the function's `yield`s. The key may be undefined.
FAST_PATH bool yield_value(Frame* frame, Slot* temporaries, uint32_t index, Value key, Value value) {
    zend_generator* generator = generator_of(frame);
    bool has_work = Z_TYPE_FLAGS(generator->value) | Z_TYPE_FLAGS(generator->key) |
                    (generator->flags & ZEND_GENERATOR_FORCED_CLOSE);
    if (UNEXPECTED(has_work)) return yield_after_dropping(frame, index, key, value);
    slot_at(&generator->value) = value;
    slot_at(&generator->key) = numbered(generator, key);
    wait_at(frame, temporaries, index);
    return true;
}

// Gives whether to suspend.
Value yield_from(Frame* frame, uint32_t index, Value source);
// What the last `yield` evaluates to.
FAST_PATH Value resumed(Slot* temporaries) {
    Value sent = take(sent_slot(temporaries));
    return EXPECTED(sent.type == IS_NULL && !EG(exception)) ? null : unless_thrown(unwrapped(sent));
}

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

// The slot keeps its type, since `restore` leaves nothing counted there.
template <class Plain>
    requires(sizeof(Plain) <= sizeof(zend_long))
void spill(Frame* frame, uint32_t index, Plain plain) {
    __builtin_memcpy(&slot(frame, index).lval, &plain, sizeof plain);
}

template <class Plain>
    requires(sizeof(Plain) <= sizeof(zend_long))
void restore(Frame* frame, uint32_t index, Plain& plain) {
    __builtin_memcpy(&plain, &slot(frame, index).lval, sizeof plain);
}

}  // namespace php
