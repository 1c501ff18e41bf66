// Looking into strings of bytes, for the built-in functions that attempts stand in for too.
#pragma once

#include "value.h"

namespace php {

FAST_PATH constexpr bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
FAST_PATH constexpr bool is_letter(uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
FAST_PATH constexpr bool is_letter_or_digit(uint8_t byte) { return is_letter(byte) || is_digit(byte); }
FAST_PATH constexpr bool is_space(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// All take strings.
namespace attempt {

[[gnu::pure]] Value builtin_strpos(Value text, Value part);
[[gnu::pure]] Value builtin_str_starts_with(Value text, Value part);
[[gnu::pure]] Value builtin_str_ends_with(Value text, Value part);
FAST_PATH Value builtin_str_contains(Value text, Value part) { return boolean(builtin_strpos(text, part).type == IS_LONG); }

// What the bytes outside ASCII are depends on the locale.
#define PHP_CONSISTS_OF(name, is_of_kind)                                                                     \
    FAST_PATH Value builtin_##name(Value text) {                                                              \
        /* An empty string fails by its terminator. */                                                        \
        for (size_t offset = 0;;) {                                                                           \
            uint8_t byte = ZSTR_VAL(text.string)[offset];                                                     \
            if (!is_of_kind(byte)) return EXPECTED(byte < 0x80) ? boolean(false) : undefined;                 \
            if (LIKELY(++offset == ZSTR_LEN(text.string))) return boolean(true);                              \
        }                                                                                                     \
    }

PHP_CONSISTS_OF(ctype_alnum, is_letter_or_digit)
PHP_CONSISTS_OF(ctype_alpha, is_letter)
PHP_CONSISTS_OF(ctype_digit, is_digit)
PHP_CONSISTS_OF(ctype_space, is_space)

}  // namespace attempt
}  // namespace php
