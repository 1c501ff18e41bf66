// Numbers from text and as text, in the cases that are quick to get as PHP has them.
#pragma once

#include <php-aot/searching.h>

#include "text.h"

namespace php {

// A float holds each of these exactly.
inline constexpr double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

// The integer that a string of up to 18 digits stands for. Any other value stays as it is.
inline Value read_integer(Value value) {
    if (tag(value) != IS_STRING || ZSTR_LEN(value.string) - 1 >= 18) return value;
    zend_long number = 0;
    for (char digit : text_of(value)) {
        if (!is_digit(digit)) return value;
        number = 10 * number + (digit - '0');
    }
    return integer(number);
}

Value read_longer_number(Value text);

// The same for any count of digits, which may have a minus and a point.
inline Value read_number(Value value) {
    value = read_integer(value);
    return tag(value) == IS_STRING ? read_longer_number(value) : value;
}

// The digits of a number, for as long as this lasts.
class Digits {
public:
    // Two at a time, which halves the chain of divisions.
    Text of(zend_long number) {
        static constexpr auto pairs = [] {
            std::array<char, 200> pairs{};
            for (int pair = 0; pair < 100; ++pair) pairs[2 * pair] = '0' + pair / 10, pairs[2 * pair + 1] = '0' + pair % 10;
            return pairs;
        }();
        char *end = std::end(buffer), *start = end;
        zend_ulong rest = number < 0 ? -zend_ulong(number) : number;
        for (; rest >= 100; rest /= 100) memcpy(start -= 2, &pairs[rest % 100 * 2], 2);
        memcpy(start - 2, &pairs[rest * 2], 2);
        start -= 1 + (rest >= 10);
        if (number < 0) *--start = '-';
        return {start, end};
    }

    // Null unless it is an integer, or a float with few decimals.
    Text of(Value value) {
        return value.type == IS_LONG ? of(value.lval) : value.type == IS_DOUBLE ? of_float(value.dval) : Text();
    }

private:
    Text of_float(double number);

    char buffer[MAX_LENGTH_OF_LONG + 3];
};

}  // namespace php
