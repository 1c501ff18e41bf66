#include <php-aot/iteration.h>
#include <php-aot/resumption.h>

#include <utility>

#include "../engine/step.h"
#include "../engine/versions.h"
#include "iterators.h"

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

// Consumes the subject, which is an object whose class gives iterators.
Iteration begin_with_iterator(Value subject) {
    Class owner = subject.object->ce;
    zend_object_iterator* made = owner->get_iterator(owner, zval_at(subject), false);
    if (!made && !EG(exception))
        zend_throw_exception_ex(nullptr, 0, "Object of type %s did not create an Iterator", ZSTR_VAL(owner->name));
    bool has_first = false;
    if (!EG(exception)) {
        Iterator iterator(made);
        made->index = 0;
        iterator.rewind();
        has_first = !EG(exception) && iterator.is_valid();
        made->index = -1;
    }
    // An exception drops the iterator first, and an empty loop the subject.
    if (made && EG(exception)) OBJ_RELEASE(&std::exchange(made, nullptr)->std);
    release(subject);
    if (made && (!has_first || EG(exception))) OBJ_RELEASE(&std::exchange(made, nullptr)->std);
    if (!made) return EG(exception) ? Iteration{} : iterate(empty_array());
    bool is_generator = Z_TYPE(made->data) == IS_OBJECT && Z_OBJCE(made->data) == zend_ce_generator;
    return {zend_long(made), IS_OBJECT_EX, is_generator ? over_generator : no_iterator};
}

[[gnu::noinline]] Value next_of_iterator(zend_object_iterator* own, bool wants_key) {
    Iterator iterator(own);
    // The start of the loop has already asked whether there is a first value.
    if (++own->index > 0) {
        iterator.advance();
        if (EG(exception) || !iterator.is_valid()) return unless_thrown(end_of_iteration);
    }
    zval* current = EG(exception) ? nullptr : iterator.current();
    if (!current || EG(exception)) return unless_thrown(end_of_iteration);
    if (wants_key) {
        Value key = iterator.key();
        if (EG(exception)) return discard(key), thrown;
        fetched_key = key ? unwrapped(key) : null;
    }
    return copy(peek(slot_at(current)));
}

// Undefined unless the loop is still in the list that it was last in, and has come to no gap.
Value next_reference_in_list(Iteration iteration) {
    Value list = referent(subject_of(iteration));
    if (tag(list) != IS_ARRAY || !HT_IS_PACKED(list.array)) return undefined;
    HashTableIterator& cursor = EG(ht_iterators)[iteration.position];
    if (cursor.ht != list.array || GC_REFCOUNT(list.array) > 1 || iterator_has_copies(iteration.position)) return undefined;
    if (cursor.pos >= list.array->nNumUsed) return end_of_iteration;
    Slot& element = slot_at(list.array->arPacked + cursor.pos);
    if (!element) return undefined;
    fetched_key = integer(cursor.pos++);
    return make_reference(address(element));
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
    bool has_iterator = tag(subject) == IS_OBJECT && subject.object->ce->get_iterator;
    return has_iterator ? begin_with_iterator(subject) : begin(ZEND_FE_RESET_R, subject);
}

Iteration iterate_references(Value subject) { return begin(ZEND_FE_RESET_RW, copy(subject)); }

Value next_value_slowly(Iteration iteration, bool wants_key) {
    auto* iterator = reinterpret_cast<zend_object_iterator*>(iteration.bits);
    if (zend_generator* generator = generator_to_resume(iteration)) return next_yielded(generator, wants_key);
    if (iteration.position == over_generator || iterator_of(iteration)) return next_of_iterator(iterator, wants_key);
    return fetch(ZEND_FE_FETCH_R, iteration, wants_key);
}

Value next_reference(Iteration iteration, bool wants_key) {
    if (tag(subject_of(iteration)) == IS_ARRAY) return end_of_iteration;
    Value next = next_reference_in_list(iteration);
    return next ? next : fetch(ZEND_FE_FETCH_RW, iteration, wants_key);
}

bool release_slowly(Iteration iteration) {
    Value subject = subject_of(iteration);
    if (subject && iteration.position < over_generator) zend_hash_iterator_del(iteration.position);
    // The collector may have run during the loop, and found the subject alive.
    return drop(subject);
}

void discard(Iteration iteration) { release(iteration); }

}  // namespace php
