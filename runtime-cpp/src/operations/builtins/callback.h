// Calling native code from a built-in function.
#pragma once

#include <php-aot/arguments.h>

#include "../invocation.h"

namespace php::builtins {

// A callable that the frame of a built-in function holds.
class Callback {
public:
    // It is false unless that takes native calls with this many arguments, by value.
    Callback(Frame* builtin, uint32_t position, uint32_t argument_count) : builtin(builtin), callee{} {
        Callee found = plain_callee(slot(builtin, position));
        if (!found || !takes_native_calls(found.function)) return;
        const auto& function = found.function->common;
        bool fits = function.required_num_args <= argument_count && argument_count <= function.num_args &&
                    function.num_args <= spare_slots;
        if (fits && !takes_reference(found, 0) && !takes_reference(found, 1)) callee = found;
        if (!callee || argument_count != function.num_args) return;
        shortcut = native_of(found.function)->shortcut;
        sort_keys = native_of(found.function)->sort_keys;
    }

    explicit operator bool() const { return bool(callee); }

    // Consumes the arguments.
    template <class... Values>
    [[gnu::always_inline]] Value operator()(Values... arguments) const {
        CallSpace<sizeof...(arguments)> call(builtin);
        Slot* next = call.slots;
        ((*next++ = arguments), ...);
        prepare(&call.frame, callee, sizeof...(arguments));
        return callee.entry(&call.frame);
    }

    [[gnu::always_inline]] Value borrowing(zval& first, zval& second) const {
        Value left = referent(slot_at(&first)), right = referent(slot_at(&second));
        Value result = shortcut ? shortcut(callee.function, callee.target, callee.flags, left, right) : undefined;
        return result ? result : (*this)(copy(left), copy(right));
    }

    [[gnu::always_inline]] Value borrowing(zval& only) const {
        Value argument = referent(slot_at(&only));
        Value result = shortcut ? shortcut(callee.function, callee.target, callee.flags, argument, undefined) : undefined;
        return result ? result : (*this)(copy(argument));
    }

    // False unless it orders elements by keys, and has left those of this one in `noted_keys`.
    bool note_keys_of(zval& element) const {
        Value both = referent(slot_at(&element));
        return sort_keys && sort_keys(callee.function, callee.target, callee.flags, both, both);
    }

private:
    Frame* builtin;
    Callee callee;
    Borrowing shortcut = nullptr, sort_keys = nullptr;
};

// Null unless the argument is an array with elements.
inline zend_array* array_in(Frame* call, uint32_t position) {
    Value argument = referent(slot(call, position));
    return tag(argument) == IS_ARRAY && argument.array->nNumOfElements ? argument.array : nullptr;
}

}  // namespace php::builtins
