// What making and freeing objects share.
#pragma once

#include <php-aot/callees.h>
#include <php-aot/making.h>

namespace php {

constexpr uint32_t most_unrolled = 4;

// For a few properties, the count becomes a constant. An object's bin is then known before its class has been loaded.
[[gnu::always_inline]] inline auto with_property_count(Class owner, auto work) {
    switch (uint32_t count = owner->default_properties_count) {
    case 0: return work(0);
    case 1: return work(1);
    case 2: return work(2);
    case 3: return work(3);
    case most_unrolled: return work(most_unrolled);
    default: return work(count);
    }
}

// As a site keeps it.
uint64_t mold_of(Class owner);

// Zend's closure ends with a handler that only an internal function has.
constexpr size_t size_of_closure = sizeof(Closure) + sizeof(zif_handler);

// Null until Zend has made a closure.
inline const zend_object_handlers* closure_handlers;

// For a closure that Zend has made before in this scope, and so has given a cache. Undefined for any other.
Value closure_as_before(const zend_op_array& function, Class scope, Class called, Value bound_this);

}  // namespace php
