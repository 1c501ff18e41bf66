// Variables that are found by their names: `$$name`, globals and superglobals.
#pragma once

#include "arrays.h"

namespace php {

// Null unless the entry of a symbol table stands for a variable that is defined.
FAST_PATH Slot* variable_in(Slot* entry) {
    if (entry && entry->type == IS_INDIRECT) entry = entry->target;
    return entry && *entry ? entry : nullptr;
}

FAST_PATH Value fetch_defined(Slot& variable, Mode mode) {
    return mode == Mode::read || mode == Mode::peek ? dereference(variable) : address(variable);
}

Value named_variable_slowly(Value name, bool is_global, Mode mode);

FAST_PATH Value named_variable(Value name, bool is_global, Mode mode) {
    Slot* variable = is_global ? variable_in(first_field(literal(&EG(symbol_table)), name)) : nullptr;
    return variable ? fetch_defined(*variable, mode) : named_variable_slowly(name, is_global, mode);
}

Value test_named_variable(Value name, bool is_global, Test test);
bool unset_named_variable(Value name, bool is_global);
Value all_globals();

}  // namespace php
