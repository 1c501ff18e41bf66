#include <php-aot/iteration.h>

#include "../engine/step.h"
#include <php-aot/resumption.h>

namespace php {

Value fetched_key;

namespace {

Iteration begin(uint8_t opcode, Value subject) {
    Step step(opcode);
    Slot& state = step.consume_result(Step::first, subject).result();
    state.spare = no_iterator;
    bool has_thrown = !step.run();
    Iteration iteration{state.lval, state.type, state.spare};
    if (!has_thrown && !step.has_jumped()) return iteration;
    return release(iteration) && !has_thrown ? iterate(empty_array()) : Iteration{};
}

[[gnu::noinline]] Value fetch(uint8_t opcode, Iteration iteration, bool wants_key) {
    Step step(opcode);
    step.consume_result(Step::first, subject_of(iteration)).writes_second().result_if(wants_key);
    step.operand(Step::first).spare = iteration.position;
    Value key = step.value(), value = step.operand(Step::second);
    if (!key) return unless_thrown(value);
    fetched_key = unwrapped(key);
    return !value ? end_of_iteration : opcode == ZEND_FE_FETCH_R ? unwrapped(value) : value;
}

// Null if the subject is anything else.
zend_object_iterator* iterator_of(Iteration iteration) {
    Value subject = subject_of(iteration);
    return tag(subject) == IS_OBJECT && iteration.position == no_iterator ? zend_iterator_unwrap(zval_at(subject)) : nullptr;
}

[[gnu::noinline]] Value next_yielded(zend_generator* generator, bool wants_key) {
    zend_generator* yielding = resume(generator);
    return EXPECTED(yielding) ? yielded_by(yielding, wants_key) : after_resuming(generator, wants_key);
}

[[gnu::noinline]] Value next_of_iterator(zend_object_iterator* iterator, bool wants_key) {
    const zend_object_iterator_funcs& methods = *iterator->funcs;
    // The start of the loop has already asked whether there is a first value.
    if (++iterator->index > 0) {
        methods.move_forward(iterator);
        if (EG(exception) || methods.valid(iterator) == FAILURE) return unless_thrown(end_of_iteration);
    }
    zval* current = EG(exception) ? nullptr : methods.get_current_data(iterator);
    if (!current || EG(exception)) return unless_thrown(end_of_iteration);
    if (wants_key) {
        Slot key{integer(iterator->index)};
        if (methods.get_current_key) methods.get_current_key(iterator, zval_at(key));
        if (EG(exception)) return discard(key), thrown;
        fetched_key = key ? unwrapped(key) : null;
    }
    return copy(peek(slot_at(current)));
}

}  // namespace

Value after_resuming(zend_generator* generator, bool wants_key) {
    if (EG(exception)) return thrown;
    zend_generator* innermost = zend_generator_get_current(generator);
    if (!generator->execute_data) return unless_thrown(end_of_iteration);
    // One that takes over from a generator that has ended may not have yielded itself.
    if (wants_key) fetched_key = copy(peek(slot_at(&innermost->key)));
    return copy(peek(slot_at(&innermost->value)));
}

Iteration iterate_slowly(Value subject) {
    Iteration iteration = begin(ZEND_FE_RESET_R, subject);
    zend_object_iterator* iterator = iterator_of(iteration);
    if (iterator && Z_TYPE(iterator->data) == IS_OBJECT && Z_OBJCE(iterator->data) == zend_ce_generator)
        iteration.position = over_generator;
    return iteration;
}

Iteration iterate_references(Value subject) { return begin(ZEND_FE_RESET_RW, copy(subject)); }

Value next_value_slowly(Iteration iteration, bool wants_key) {
    auto* iterator = reinterpret_cast<zend_object_iterator*>(iteration.bits);
    if (zend_generator* generator = generator_to_resume(iteration)) return next_yielded(generator, wants_key);
    if (iteration.position == over_generator || iterator_of(iteration)) return next_of_iterator(iterator, wants_key);
    return fetch(ZEND_FE_FETCH_R, iteration, wants_key);
}

Value next_reference(Iteration iteration, bool wants_key) {
    return tag(subject_of(iteration)) == IS_ARRAY ? end_of_iteration : fetch(ZEND_FE_FETCH_RW, iteration, wants_key);
}

bool release_slowly(Iteration iteration) {
    Value subject = subject_of(iteration);
    if (subject && iteration.position < over_generator) zend_hash_iterator_del(iteration.position);
    // The collector may have run during the loop, and found the subject alive.
    return drop(subject);
}

void discard(Iteration iteration) { release(iteration); }

}  // namespace php
