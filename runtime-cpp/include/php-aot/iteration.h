// `foreach`.
#pragma once

#include "variables.h"

namespace php {

// The zval that Zend keeps for a loop. An array by value has a position, and anything else an iterator's number.
struct Iteration {
    zend_long bits;
    uint32_t type;
    uint32_t position;

    [[gnu::always_inline]] explicit operator bool() const { return type != IS_UNDEF; }
};

// Positions that are no number of a hash table's iterator. The second is ours, for a loop over a generator.
constexpr uint32_t no_iterator = -1, over_generator = -2;

constexpr Value end_of_iteration{{0}, end_tag};

FAST_PATH Value subject_of(Iteration iteration) { return {{iteration.bits}, iteration.type}; }

Iteration iterate_slowly(Value subject);
Iteration iterate_references(Value subject);

FAST_PATH Iteration iterate(Value subject) {
    return EXPECTED(tag(subject) == IS_ARRAY) ? Iteration{subject.lval, uint32_t(subject.type), 0} : iterate_slowly(subject);
}

Value next_value_slowly(Iteration iteration, bool wants_key);
Value next_reference(Iteration iteration, bool wants_key);

FAST_PATH Value next_value(Iteration& iteration, bool wants_key) {
    Value subject = subject_of(iteration);
    if (UNEXPECTED(tag(subject) != IS_ARRAY)) return next_value_slowly(iteration, wants_key);
    while (iteration.position < subject.array->nNumUsed) {
        uint32_t position = iteration.position++;
        Value element = slot_at(ZEND_HASH_ELEMENT(subject.array, position));
        if (EXPECTED(element.type != IS_UNDEF)) return dereference(element);
    }
    return end_of_iteration;
}

// Between a fetch from an object and `current_key`.
extern Value fetched_key;

// Call it once, right after a fetch that wanted the key.
FAST_PATH Value current_key(Iteration iteration) {
    Value subject = subject_of(iteration);
    if (tag(subject) != IS_ARRAY) return fetched_key;
    if (EXPECTED(HT_IS_PACKED(subject.array))) return integer(iteration.position - 1);
    const Bucket& bucket = subject.array->arData[iteration.position - 1];
    return bucket.key ? copy(value_of(bucket.key)) : integer(bucket.h);
}

bool release_slowly(Iteration iteration);

FAST_PATH bool release(Iteration iteration) {
    return EXPECTED(tag(subject_of(iteration)) == IS_ARRAY) ? release(subject_of(iteration)) : release_slowly(iteration);
}

SLOW_PATH void discard(Iteration iteration);

}  // namespace php
