#pragma once

#include <php-aot/value.h>

#include <string_view>

#include "../engine/heap.h"

namespace php {

using Text = std::string_view;

inline Text text_of(Value string) { return {ZSTR_VAL(string.string), ZSTR_LEN(string.string)}; }

// Gives where the copy ends. Most pieces of text are shorter than the way to `memcpy`.
[[gnu::always_inline]] inline char* put(char* target, Text text) {
    const char* source = text.data();
    size_t size = text.size();
    auto both_ends = [&](size_t width) __attribute__((always_inline)) {
        memcpy(target, source, width);
        memcpy(target + size - width, source + size - width, width);
    };
    if (size < 4) {
        if (size) target[0] = source[0], target[size / 2] = source[size / 2], target[size - 1] = source[size - 1];
    } else if (size < 8) {
        both_ends(4);
    } else if (size <= 16) {
        both_ends(8);
    } else if (size <= 32) {
        both_ends(16);
    } else {
        memcpy(target, source, size);
    }
    return target + size;
}

inline size_t size_of_string(size_t length) { return ZEND_MM_ALIGNED_SIZE(_ZSTR_STRUCT_SIZE(length)); }

// Only its terminator is filled in.
[[gnu::always_inline]] inline Value blank_string(size_t length) {
    auto* string = static_cast<zend_string*>(allocate(size_of_string(length)));
    GC_SET_REFCOUNT(string, 1);
    GC_TYPE_INFO(string) = GC_STRING;
    ZSTR_H(string) = 0;
    ZSTR_LEN(string) = length;
    ZSTR_VAL(string)[length] = '\0';
    return {{.string = string}, IS_STRING_EX};
}

[[gnu::always_inline]] inline Value new_string(Text text) {
    if (text.size() <= 1) return literal(text.empty() ? ZSTR_EMPTY_ALLOC() : ZSTR_CHAR(uint8_t(text[0])));
    Value string = blank_string(text.size());
    put(ZSTR_VAL(string.string), text);
    return string;
}

// A string is padded to whole words, with anything after its terminator.
[[gnu::always_inline]] inline bool are_same_text(const zend_string* first, const zend_string* second) {
    size_t length = ZSTR_LEN(first);
    if (length != ZSTR_LEN(second)) return false;
    auto difference_at = [&](size_t offset) __attribute__((always_inline)) {
        return *reinterpret_cast<const uint64_t*>(ZSTR_VAL(first) + offset) ^
               *reinterpret_cast<const uint64_t*>(ZSTR_VAL(second) + offset);
    };
    size_t offset = 0;
    for (; length - offset >= 8; offset += 8) {
        if (difference_at(offset)) return false;
    }
    return !(difference_at(offset) << 8 * (7 - length % 8));
}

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
