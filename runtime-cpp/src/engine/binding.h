// Ties the functions that Zend compiles from a skeleton to their native code.
//
// A bound function's instructions are never run in sequence. They are a table, in this order:
//
// - what receives its parameters, and what Reflection reads of its captures;
// - one for each declaration in its body;
// - two for each `yield`, since Zend resumes a generator on the one after;
// - the last, where Zend resumes a generator that it is closing.
#pragma once

#include <php-aot/unit.h>

namespace php {

void start_binding();

struct Layout {
    uint32_t first_declaration, first_yield;
};

// Where an op_array has its `Layout`.
extern int layout_handle;

inline Layout layout_of(const zend_op_array& function) {
    return __builtin_bit_cast(Layout, function.reserved[layout_handle]);
}

inline const zend_op* declaration_at(const zend_op_array& function, uint32_t site) {
    return function.opcodes + layout_of(function).first_declaration + site;
}

inline const zend_op* yield_at(const zend_op_array& function, uint32_t index) {
    return function.opcodes + layout_of(function).first_yield + 2 * index;
}
inline const zend_op* closing_instruction(const zend_op_array& function) { return function.opcodes + function.last - 1; }

void** run_time_cache(zend_op_array& function);

}  // namespace php
