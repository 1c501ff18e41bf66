// The string functions that rules and attempts stand in for.
#include <php-aot/builtins.h>

#include <bit>
#include <charconv>
#include <optional>

#include "digits.h"

namespace php {
namespace {

// What `substr` gives, if the arguments have the types that it declares.
std::optional<Text> slice(Value text, Value offset, Value length) {
    if (tag(text) != IS_STRING || offset.type != IS_LONG || !is_type(length, may_be_int | may_be_null)) return {};
    zend_long size = ZSTR_LEN(text.string);
    zend_long start = offset.lval < 0 ? MAX(size + offset.lval, 0) : MIN(offset.lval, size), rest = size - start;
    zend_long taken = length.type == IS_NULL ? rest : length.lval < 0 ? MAX(rest + length.lval, 0) : MIN(length.lval, rest);
    return Text(ZSTR_VAL(text.string) + start, taken);
}

// Consumes a result, and gives what `use` makes of it.
template <class Use>
Value used(Value result, Use use) {
    if (!result) return thrown;
    Value made = use(result);
    release(result);
    return made;
}

}  // namespace

Value attempt::builtin_strpos(Value text, Value part) {
    Text whole = text_of(text);
    // Looking for a character in a short set of them is common.
    if (ZSTR_LEN(part.string) == 1 && whole.size() < 32) {
        constexpr uint64_t each = 0x0101010101010101;
        for (size_t offset = 0; offset < whole.size(); offset += 8) {
            uint64_t differences = word_at(text.string, offset) ^ uint8_t(*ZSTR_VAL(part.string)) * each;
            if (uint64_t zeros = (differences - each) & ~differences & 0x80 * each) {
                offset += std::countr_zero(zeros) / 8;
                return offset < whole.size() ? integer(offset) : boolean(false);
            }
        }
        return boolean(false);
    }
    return as_position(offset_of(whole, text_of(part), 0));
}

Value attempt::builtin_str_starts_with(Value text, Value part) { return boolean(text_of(text).starts_with(text_of(part))); }
Value attempt::builtin_str_ends_with(Value text, Value part) { return boolean(text_of(text).ends_with(text_of(part))); }

Value builtin_substr(Value text, Value offset, Value length) {
    if (auto part = slice(text, offset, length)) return part_of(text, *part);
    return builtin_call("substr", text, offset, length.type == IS_NULL ? undefined : length);
}

Value builtin_substr_is(Value text, Value offset, Value length, Value part) {
    if (auto found = slice(text, offset, length)) return boolean(*found == text_of(part));
    return used(builtin_substr(text, offset, length), [&](Value found) { return boolean(identical(found, part)); });
}

Value builtin_substr_to_int(Value text, Value offset, Value length) {
    zend_long number;
    if (auto part = slice(text, offset, length)) {
        auto [end, error] = std::from_chars(part->begin(), part->end(), number);
        if (end == part->end() && error == std::errc()) return integer(number);
    }
    return used(builtin_substr(text, offset, length), to_int);
}

Value builtin_explode_at(Value separator, Value text, Value index) {
    if (tag(separator) == IS_STRING && tag(text) == IS_STRING && ZSTR_LEN(separator.string)) {
        const char *start = ZSTR_VAL(text.string), *end = start + ZSTR_LEN(text.string);
        for (zend_long skipped = 0;; ++skipped) {
            const char* found = zend_memnstr(start, ZSTR_VAL(separator.string), ZSTR_LEN(separator.string), end);
            if (skipped == index.lval) return part_of(text, {start, found ? found : end});
            if (!found) break;
            start = found + ZSTR_LEN(separator.string);
        }
    }
    return used(builtin_call("explode", separator, text), [&](Value parts) { return read_element(parts, index); });
}

}  // namespace php
