// What generated code says about its file. Each list of literals ends with an empty row.
#pragma once

#include "engine.h"
#include "sites.h"

namespace php {

// It borrows its arguments, and gives undefined if it gives up.
using Borrowing = Value (*)(zend_function* function, void* target, uint32_t flags, Value first, Value second);

struct NativeFunction {
    // Null for a body that stays bytecode.
    Entry entry;
    // Whether native code can call `entry` itself, which then links the frame. Otherwise Zend has to set that up.
    bool takes_calls;
    // The names of the frame's slots. Null if those are just the parameters.
    zend_array* const* variables;
    // For a generator: `y` for each `yield` and `f` for each `yield from`, with its line.
    const char* yields;
    bool has_finally;
    // For a closure that has a shortcut, which takes one or two arguments.
    Borrowing shortcut;
    // For one that orders elements by keys. Given an element twice, it notes them as `sorting.h` has it.
    Borrowing sort_keys;
};

// Where an op_array has its `NativeFunction`.
extern int native_handle;

FAST_PATH const NativeFunction* native_of(const zend_function* user_function) {
    return static_cast<const NativeFunction*>(user_function->op_array.reserved[native_handle]);
}

template <class Made>
struct Literal {
    Made** variable;
    const char* bytes;
    size_t length;
};

struct Unit {
    // The skeleton's markers name it.
    uint64_t key;
    uint32_t line_count;
    const Literal<zend_string>* strings;
    const Literal<zend_array>* arrays;
    const NativeFunction* functions;
};

}  // namespace php
