#pragma once

#include <php-aot/value.h>

#include <string_view>

namespace php {

using Text = std::string_view;

inline Text text_of(Value string) { return {ZSTR_VAL(string.string), ZSTR_LEN(string.string)}; }
inline Value new_string(Text text) { return value_of(zend_string_init_fast(text.data(), text.size())); }

// A part of `whole`.
inline Value part_of(Value whole, Text part) {
    return part.size() == ZSTR_LEN(whole.string) ? copy(whole) : new_string(part);
}

// The digits of an integer, for as long as this lasts.
class Digits {
public:
    Text of(zend_long number) {
        char* end = buffer + MAX_LENGTH_OF_LONG;
        return {zend_print_long_to_buf(end, number), end};
    }

private:
    char buffer[MAX_LENGTH_OF_LONG + 1];
};

}  // namespace php
