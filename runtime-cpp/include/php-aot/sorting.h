// The keys by which a closure orders an element.
#pragma once

#include "operators.h"

namespace php {

struct SortKeys {
    // The lesser goes first.
    double numbers[4];
    uint32_t count;
};

extern SortKeys noted_keys;

namespace attempt {

// It gives a tie, so that the closure goes on to its next key.
FAST_PATH Value note_sort_key(Value key, uint32_t position, bool descends) {
    bool is_exact = key.type == IS_LONG ? is_exact_as_float(key.lval) : key.type == IS_DOUBLE && __builtin_isfinite(key.dval);
    if (UNEXPECTED(!is_exact)) return undefined;
    noted_keys.numbers[position] = descends ? -as_double(key) : as_double(key);
    noted_keys.count = position + 1;
    return integer(0);
}

}  // namespace attempt
}  // namespace php
