// Entries that take the commonest calls of a built-in function without Zend, and pass the others on to it.
#pragma once

#include <php-aot/calls.h>

#include <span>
#include <utility>

#include "../digits.h"

namespace php {

Entry entry_of_builtin(const zend_function* function);

namespace builtins {

struct Named {
    Text name;
    Entry entry;
};

using Table = std::span<const Named>;

extern const Table for_arrays, for_callbacks, for_formats, for_generators, for_multibyte, for_patterns, for_sorting,
    for_text, for_values;

// The tags of parameters. One that may be `absent` is undefined then.
constexpr uint32_t text = may_be_string, number = may_be_int, array = may_be_array, reference = may_be_reference,
                   any = may_be_mixed, absent = may_be_undefined;

// Gives `compute` the arguments if they have these tags. Undefined if they do not, or if it refuses them.
template <auto compute, uint32_t... tags>
[[gnu::always_inline]] inline Value computed(Frame* call) {
    constexpr uint32_t required = (!(tags & absent) + ...);
    uint32_t count = ZEND_CALL_NUM_ARGS(call);
    if (UNEXPECTED(count - required > sizeof...(tags) - required)) return undefined;
    auto argument = [&](size_t index) __attribute__((always_inline)) {
        return index < required || index < count ? Value(slot(call, index)) : undefined;
    };
    return [&]<size_t... index>(std::index_sequence<index...>) __attribute__((always_inline)) {
        return (is_type(argument(index), tags) && ...) ? compute(argument(index)...) : undefined;
    }
    (std::make_index_sequence<sizeof...(tags)>());
}

// `compute` must not warn or throw.
template <auto compute, uint32_t... tags>
Value when(Frame* call) {
    Value result = computed<compute, tags...>(call);
    if (UNEXPECTED(!result)) return call_internal(call);
    bool has_thrown = false;
#pragma GCC unroll 8
    for (uint32_t index = 0; index < sizeof...(tags); ++index) {
        if (index < (!(tags & absent) + ...) || index < ZEND_CALL_NUM_ARGS(call)) has_thrown |= !release(slot(call, index));
    }
    return UNEXPECTED(has_thrown) ? unless_thrown(result) : result;
}

inline zend_long or_default(Value argument, zend_long fallback) { return argument ? argument.lval : fallback; }

}  // namespace builtins
}  // namespace php
