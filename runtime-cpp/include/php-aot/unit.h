// What generated code says about its file. Each list of literals ends with an empty row.
#pragma once

#include "engine.h"
#include "frame.h"

namespace php {

// Runs a body on a frame that is linked and holds the arguments. It unlinks the frame, and drops its variables.
using Entry = Value (*)(Frame*);

struct NativeFunction {
    // Null for a body that stays bytecode.
    Entry entry;
    // The names of the frame's slots. Null if those are just the parameters.
    zend_array* const* variables;
    // How many caches `scoped_sites` gives.
    uint32_t site_count;
    // For a generator: `y` for each `yield` and `f` for each `yield from`, with its line.
    const char* yields;
    bool has_finally;
};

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
