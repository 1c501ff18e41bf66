// mbstring's functions, for ASCII text in UTF-8. There a character is a byte.
#include <php-aot/builtins.h>

#include "../invocation.h"
#include "entries.h"

namespace php::builtins {
namespace {

constexpr uint32_t encoding = text | may_be_null | absent;

// Only the extension knows its default, and tells it in a new string.
bool is_utf8_by_default() {
    PER_REQUEST static zend_function* function;
    if (!function && !(function = builtin_named("mb_internal_encoding"))) return false;
    Value name = call_builtin(function, {});
    bool is_so = name && is_name_of_utf8(text_of(name));
    release(name);
    return is_so;
}

bool is_plain(Value text, Value encoding) {
    return is_ascii(text_of(text)) && (tag(encoding) == IS_STRING ? is_name_of_utf8(text_of(encoding)) : is_utf8_by_default());
}

Value is_valid(Value text, Value encoding) { return is_plain(text, encoding) ? boolean(true) : undefined; }
Value length(Value text, Value encoding) { return is_plain(text, encoding) ? integer(ZSTR_LEN(text.string)) : undefined; }

template <auto convert>
Value converted(Value text, Value encoding) {
    return is_plain(text, encoding) ? value_of(convert(text.string, false)) : undefined;
}

Value part(Value text, Value offset, Value length, Value encoding) {
    // Going through all of a long text would cost more than finding a part near its start.
    constexpr size_t longest = 256;
    bool fits = ZSTR_LEN(text.string) <= longest && offset.lval != ZEND_LONG_MIN && length.lval != ZEND_LONG_MIN;
    return fits && is_plain(text, encoding) ? builtin_substr(text, offset, length ? length : null) : undefined;
}

constexpr Named entries[] = {
    {"mb_check_encoding", when<is_valid, text, encoding>},
    {"mb_strlen", when<length, text, encoding>},
    {"mb_strtolower", when<converted<zend_string_tolower_ex>, text, encoding>},
    {"mb_strtoupper", when<converted<zend_string_toupper_ex>, text, encoding>},
    {"mb_substr", when<part, text, number, number | may_be_null | absent, encoding>},
};

}  // namespace

constinit const Table for_multibyte = entries;

}  // namespace php::builtins
