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

// The integer that a string of up to 18 digits stands for. Any other value stays as it is.
inline Value read_digits(Value value) {
    if (tag(value) != IS_STRING || ZSTR_LEN(value.string) - 1 >= 18) return value;
    zend_long number = 0;
    for (char digit : text_of(value)) {
        if (digit < '0' || digit > '9') return value;
        number = 10 * number + (digit - '0');
    }
    return integer(number);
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
