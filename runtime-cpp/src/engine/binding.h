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

const zend_op* declaration_at(const zend_op_array& function, uint32_t site);
const zend_op* yield_at(const zend_op_array& function, uint32_t index);
inline const zend_op* closing_instruction(const zend_op_array& function) { return function.opcodes + function.last - 1; }

void** run_time_cache(zend_op_array& function);

}  // namespace php
