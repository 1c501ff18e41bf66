// What the slow paths do differently for each version of PHP.
#pragma once

#include <php-aot/frame.h>
#include <zend_generators.h>

namespace php {

#if PHP_VERSION_ID >= 80400

// How far past its `yield` instruction a suspended generator stands.
constexpr int past_yield = 0;
// The compiler emits none of these where the version lacks them.
constexpr uint8_t exit_opcode = ZEND_NOP, parent_hook_opcode = ZEND_INIT_PARENT_PROPERTY_HOOK_CALL;
// An unset property with this flag has to wake its object.
constexpr uint32_t is_lazy_property = IS_PROP_LAZY;

inline void note_function(zend_generator* generator) { generator->func = generator->execute_data->func; }
inline bool has_hooks(const zend_property_info* info) { return info->hooks; }

inline bool is_lazy(zend_object* object) { return zend_object_is_lazy(object); }

// Those are for copies of its array.
inline bool iterator_has_copies(uint32_t number) { return EG(ht_iterators)[number].next_copy != number; }

// Whether the running code is let set a property that it can see.
inline bool has_set_access(const zend_property_info* info) {
    return !(info->flags & ZEND_ACC_PPP_SET_MASK) || zend_asymmetric_property_has_set_access(info);
}

// Zend guards the stack too, but takes it to be as small as the process's own.
inline void tell_zend_of_stack(char* lowest, char* highest) {
    if (EG(max_allowed_stack_size) != ZEND_MAX_ALLOWED_STACK_SIZE_DETECT) return;
    EG(stack_base) = highest;
    EG(stack_limit) = lowest + EG(reserved_stack_size);
}

#else

constexpr int past_yield = 1;
constexpr uint8_t exit_opcode = ZEND_EXIT, parent_hook_opcode = ZEND_NOP;
constexpr uint32_t is_lazy_property = 0;

inline void note_function(zend_generator*) {}
inline bool has_hooks(const zend_property_info*) { return false; }
inline bool is_lazy(zend_object*) { return false; }
inline bool iterator_has_copies(uint32_t) { return false; }
inline bool has_set_access(const zend_property_info*) { return true; }
inline void tell_zend_of_stack(char*, char*) {}

#endif

}  // namespace php
