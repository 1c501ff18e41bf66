// The string functions that rules stand in for.
#include <php-aot/builtins.h>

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

Value builtin_sprintf(Value format, Value first, Value second, Value third) {
    Value values[] = {first, second, third};
    Digits digits[std::size(values)];
    Text pieces[2 * std::size(values) + 1], rest = text_of(format);
    size_t count = 0, size = 0;
    bool are_plain = true;
    for (size_t at; (at = rest.find('%')) != Text::npos; ++count, rest.remove_prefix(at + 2)) {
        Value value = values[count];
        bool is_text = tag(value) == IS_STRING && rest[at + 1] == 's';
        are_plain &= is_text || value.type == IS_LONG;
        pieces[2 * count] = rest.substr(0, at);
        pieces[2 * count + 1] = is_text ? text_of(value) : digits[count].of(value.lval);
    }
    if (!are_plain)
        return builtin_call("sprintf", format, first, count > 1 ? second : undefined, count > 2 ? third : undefined);

    pieces[2 * count] = rest;
    for (Text piece : pieces) size += piece.size();
    Value result = blank_string(size);
    char* end = ZSTR_VAL(result.string);
    for (Text piece : pieces) end = put(end, piece);
    return result;
}

}  // namespace php
