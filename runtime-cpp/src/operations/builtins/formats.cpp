// Numbers as text, and text as HTML.
#include <php-aot/builtins.h>

extern "C" {
#include <ext/standard/html.h>
#include <ext/standard/php_math.h>
}

#include <algorithm>
#include <charconv>
#include <clocale>
#include <optional>

#include "entries.h"

namespace php::builtins {
namespace {

// Gives the count of digits.
size_t write_hexadecimal(char (&digits)[16], Value number) {
    return std::to_chars(digits, std::end(digits), zend_ulong(number.lval), 16).ptr - digits;
}

Value in_hexadecimal(Value number) {
    char digits[16];
    return new_string({digits, write_hexadecimal(digits, number)});
}

// A short text that is being written.
class Draft {
public:
    void add(Text piece) {
        if (has_room(piece.size())) end = put(end, piece);
    }

    void add(size_t count, char byte) {
        if (has_room(count)) end = std::fill_n(end, count, byte);
    }

    Text text() const { return {buffer, end}; }

    // Undefined if it has grown too long.
    Value finish() const { return has_overflowed ? undefined : new_string(text()); }

private:
    bool has_room(size_t size) { return !(has_overflowed |= size > size_t(std::end(buffer) - end)); }

    char buffer[1024];
    char* end = buffer;
    bool has_overflowed = false;
};

constexpr zend_ulong most_decimals = std::size(powers_of_ten) - 1;

// False where a product of floats cannot tell how the number rounds, or that is to a negative zero.
bool add_decimal(Draft& draft, double number, zend_ulong decimals, Text point, Text thousands) {
    if (decimals > most_decimals) return false;
    double scaled = fabs(number) * powers_of_ten[decimals];
    if (!(scaled < 1e13)) return false;
    zend_long units = zend_long(scaled + 0.5);
    if (fabs(scaled - units) > 0.49 || (std::signbit(number) && units == 0)) return false;

    Digits buffer;
    Text digits = buffer.of(units);
    size_t whole = digits.size() > decimals ? digits.size() - decimals : 0;
    draft.add(number < 0, '-');
    draft.add(whole == 0, '0');
    for (size_t index = 0; index < whole; ++index) {
        if (index > 0 && (whole - index) % 3 == 0) draft.add(thousands);
        draft.add(digits.substr(index, 1));
    }
    if (decimals > 0) draft.add(point);
    draft.add(decimals - (digits.size() - whole), '0');
    draft.add(digits.substr(whole));
    return true;
}

Value formatted_number(Value number, Value decimals, Value point, Value thousands) {
    zend_ulong count = or_default(decimals, 0);
    if (count > most_decimals) return undefined;
    double rounded = _php_math_round(as_double(number), count, PHP_ROUND_HALF_UP);
    Draft draft;
    bool is_added = add_decimal(draft, rounded, count, point ? text_of(point) : ".", thousands ? text_of(thousands) : ",");
    return is_added ? draft.finish() : undefined;
}

// What follows a `%`, in its commonest forms.
struct Conversion {
    bool is_left_aligned, has_zeros;
    size_t width;
    std::optional<size_t> precision;
    char kind;
};

// The format has a terminator, which is no kind.
Conversion read_conversion(const char*& next) {
    auto skip = [&](char wanted) { return *next == wanted && ++next; };
    auto count = [&] {
        size_t number = 0;
        for (int digits = 0; digits < 3 && is_digit(*next); ++digits) number = 10 * number + (*next++ - '0');
        return number;
    };
    Conversion it{};
    it.is_left_aligned = skip('-');
    it.has_zeros = skip('0');
    it.width = *next == '0' ? 0 : count();
    if (next[0] == '.' && is_digit(next[1])) it.precision = (++next, count());
    it.kind = *next++;
    return it;
}

bool add_padded(Draft& draft, Text piece, const Conversion& it) {
    if (it.has_zeros && (it.is_left_aligned || piece.starts_with('-'))) return false;
    size_t padding = it.width > piece.size() ? it.width - piece.size() : 0;
    if (padding && !it.is_left_aligned) draft.add(padding, it.has_zeros ? '0' : ' ');
    draft.add(piece);
    if (padding && it.is_left_aligned) draft.add(padding, ' ');
    return true;
}

bool add_converted(Draft& draft, Value value, const Conversion& it) {
    if (it.kind == 'F' || it.kind == 'f') {
        Draft digits;
        return is_number(value) && (it.kind == 'F' || *localeconv()->decimal_point == '.') &&
               add_decimal(digits, as_double(value), it.precision.value_or(6), ".", "") && add_padded(draft, digits.text(), it);
    }
    if (it.precision) return false;
    if (tag(value) == IS_STRING) return it.kind == 's' && add_padded(draft, text_of(value), it);
    if (value.type != IS_LONG) return false;
    if (it.kind == 's' || it.kind == 'd') return add_padded(draft, Digits().of(value.lval), it);
    if (it.kind != 'x' && it.kind != 'X') return false;
    char digits[16];
    size_t count = write_hexadecimal(digits, value);
    if (it.kind == 'X') zend_str_toupper(digits, count);
    return add_padded(draft, {digits, count}, it);
}

Value formatted(Value format, std::span<Slot> values) {
    Draft draft;
    Text rest = text_of(format);
    for (size_t at; (at = rest.find('%')) != Text::npos;) {
        const char* next = rest.data() + at + 1;
        if (*next == '%') {
            draft.add({rest.data(), next++});
        } else {
            draft.add(rest.substr(0, at));
            if (values.empty() || !add_converted(draft, values.front(), read_conversion(next))) return undefined;
            values = values.subspan(1);
        }
        rest = {next, rest.end()};
    }
    draft.add(rest);
    return draft.finish();
}

Value enter_sprintf(Frame* call) {
    std::span arguments(&slot(call, 0), ZEND_CALL_NUM_ARGS(call));
    bool has_format = !arguments.empty() && tag(arguments[0]) == IS_STRING;
    Value result = has_format ? formatted(arguments[0], arguments.subspan(1)) : undefined;
    if (!result) return call_internal(call);
    for (Value argument : arguments) release(argument);
    return unless_thrown(result);
}

Text entity_for(char byte) {
    switch (byte) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#039;";
    default: return {};
    }
}

Value escaped(Value text, Value flags, Value encoding) {
    bool has_usual_flags = (or_default(flags, ENT_QUOTES) & ~ENT_HTML_SUBSTITUTE_ERRORS) == ENT_QUOTES;
    if (!has_usual_flags || !is_name_of_utf8(encoding ? text_of(encoding) : php_get_internal_encoding())) return undefined;
    size_t length = 0;
    for (char byte : text_of(text)) {
        if (byte & 0x80) return undefined;
        length += MAX(entity_for(byte).size(), 1);
    }
    if (length == ZSTR_LEN(text.string)) return copy(text);
    Value result = blank_string(length);
    char* end = ZSTR_VAL(result.string);
    for (const char& byte : text_of(text)) end = put(end, entity_for(byte).empty() ? Text(&byte, 1) : entity_for(byte));
    return result;
}

constexpr Named entries[] = {
    {"dechex", when<in_hexadecimal, number>},
    {"htmlspecialchars", when<escaped, text, number | absent, text | absent>},
    {"number_format", when<formatted_number, number | may_be_float, number | absent, text | absent, text | absent>},
    {"sprintf", enter_sprintf},
};

}  // namespace

constinit const Table for_formats = entries;

}  // namespace php::builtins

php::Value php::builtin_sprintf(Value format, Value first, Value second, Value third) {
    Slot values[] = {Slot(first), Slot(second), Slot(third)};
    if (Value result = builtins::formatted(format, values)) return result;
    size_t count = std::ranges::count(text_of(format), '%');
    return builtin_call("sprintf", format, first, count > 1 ? second : undefined, count > 2 ? third : undefined);
}
