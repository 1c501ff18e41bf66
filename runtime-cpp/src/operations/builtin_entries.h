// Entries that take the commonest calls of a built-in function without Zend, and pass the others on to it.
#pragma once

#include <php-aot/calls.h>

namespace php {

Entry entry_of_builtin(const zend_function* function);

// These call a closure directly.
Value enter_array_filter(Frame* call);
Value enter_array_map(Frame* call);
Value enter_array_reduce(Frame* call);
Value enter_usort(Frame* call);

Value enter_generator_next(Frame* call);
Value enter_generator_send(Frame* call);

}  // namespace php
