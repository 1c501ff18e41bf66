// Sorting by numbers, with no branch that depends on them.
#pragma once

#include <cstdint>
#include <vector>

namespace php::builtins {

struct Ranked {
    uint64_t rank;
    // For the caller to tell them apart by.
    uint32_t index;
};

// These keep the order of numbers. The float is not NAN.
inline uint64_t rank_of(int64_t number) { return number ^ 1ul << 63; }
uint64_t rank_of(double number);

// It is stable.
void sort_by_rank(std::vector<Ranked>& items);

}  // namespace php::builtins
