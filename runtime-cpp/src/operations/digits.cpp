#include "digits.h"

#include <algorithm>
#include <charconv>

namespace php {

Value read_longer_number(Value text) {
    Text whole = text_of(text), digits = whole.substr(whole.starts_with('-'));
    auto point = std::ranges::find_if_not(digits, is_digit);
    if (point == digits.begin()) return text;
    if (point == digits.end()) {
        zend_long number;
        // `-0` is an integer in some places and a float in others.
        if (std::from_chars(whole.begin(), whole.end(), number).ec == std::errc()) return number ? integer(number) : text;
    } else if (*point != '.' || !std::all_of(point + 1, digits.end(), is_digit)) {
        return text;
    }
    double number;
    return std::from_chars(whole.begin(), whole.end(), number).ec == std::errc() ? real(number) : text;
}

// With up to 14 digits, the default precision and the shortest form that reads back are the same.
Text Digits::of_float(double number) {
    constexpr size_t most_decimals = 4;
    double units = __builtin_rint(fabs(number) * powers_of_ten[most_decimals]);
    bool is_short = units >= 1 && units < 1e14 && units / powers_of_ten[most_decimals] == fabs(number);
    if (!is_short || (EG(precision) != 14 && EG(precision) != -1)) return {};

    char* end = buffer;
    if (number < 0) *end++ = '-';
    constexpr auto unit = zend_long(powers_of_ten[most_decimals]);
    end = put(end, Digits().of(zend_long(units) / unit));
    zend_long fraction = zend_long(units) % unit;
    if (fraction) *end++ = '.';
    for (; fraction; fraction = fraction * 10 % unit) *end++ = '0' + fraction * 10 / unit;
    return {buffer, end};
}

}  // namespace php
