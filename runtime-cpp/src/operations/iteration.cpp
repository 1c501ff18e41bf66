#include <php-aot/iteration.h>

#include "../engine/step.h"

namespace php {
namespace {

constexpr uint32_t no_iterator = -1;

// Between a fetch on the VM and `current_key`.
Value fetched_key;

Iteration begin(uint8_t opcode, Value subject) {
    Step step(opcode);
    Slot& state = step.consume_result(Step::first, subject).result();
    state.spare = no_iterator;
    bool has_thrown = !step.run();
    Iteration iteration{state.lval, state.type, state.spare};
    if (!has_thrown && !step.has_jumped()) return iteration;
    return release(iteration) && !has_thrown ? iterate(empty_array()) : Iteration{};
}

Value fetch(uint8_t opcode, Iteration iteration, bool wants_key) {
    Step step(opcode);
    step.consume_result(Step::first, subject_of(iteration)).writes_second().result_if(wants_key);
    step.operand(Step::first).spare = iteration.position;
    Value key = step.value(), value = step.operand(Step::second);
    if (!key) return unless_thrown(value);
    fetched_key = key;
    return value ? value : end_of_iteration;
}

}  // namespace

Iteration iterate_slowly(Value subject) { return begin(ZEND_FE_RESET_R, subject); }
Iteration iterate_references(Value subject) { return begin(ZEND_FE_RESET_RW, copy(subject)); }

Value next_value_slowly(Iteration iteration, bool wants_key) { return unwrapped(fetch(ZEND_FE_FETCH_R, iteration, wants_key)); }

Value next_reference(Iteration iteration, bool wants_key) {
    return tag(subject_of(iteration)) == IS_ARRAY ? end_of_iteration : fetch(ZEND_FE_FETCH_RW, iteration, wants_key);
}

Value current_key(Iteration iteration) {
    Value subject = subject_of(iteration);
    if (tag(subject) != IS_ARRAY) return unwrapped(fetched_key);
    if (HT_IS_PACKED(subject.array)) return integer(iteration.position - 1);
    const Bucket& bucket = subject.array->arData[iteration.position - 1];
    return bucket.key ? copy(value_of(bucket.key)) : integer(bucket.h);
}

bool release(Iteration iteration) {
    Value subject = subject_of(iteration);
    if (tag(subject) == IS_ARRAY) return release(subject);
    if (subject && iteration.position != no_iterator) zend_hash_iterator_del(iteration.position);
    // The collector may have run during the loop, and found the subject alive.
    return drop(subject);
}

void discard(Iteration iteration) { release(iteration); }

}  // namespace php
