// Searching, cutting and changing strings of bytes.
#include <php-aot/builtins.h>

#include <algorithm>
#include <numeric>

#include "../keys.h"
#include "entries.h"

namespace php::builtins {
namespace {

Value length(Value text) { return builtin_strlen(as_string(text), true); }
Value part(Value text, Value offset, Value length) { return builtin_substr(text, offset, length ? length : null); }

Value position(Value text, Value part, Value offset) {
    zend_ulong start = or_default(offset, 0);
    if (start == 0) return attempt::builtin_strpos(text, part);
    return start <= ZSTR_LEN(text.string) ? as_position(offset_of(text_of(text), text_of(part), start)) : undefined;
}

// How many bytes in a row are in the set, or are not.
template <bool are_in_set>
Value run_length(Value text, Value set, Value offset) {
    zend_ulong start = or_default(offset, 0);
    // Before PHP 8.3, an empty set stands for the null byte.
    if (start > ZSTR_LEN(text.string) || ZSTR_LEN(set.string) == 0) return undefined;
    // Clearing a table for each call would take longer than most runs do. Each call marks it with a number of its own.
    static uint64_t marks[256], mark;
    const uint64_t member = ++mark;
    for (uint8_t byte : text_of(set)) marks[byte] = member;
    Text rest = text_of(text).substr(start);
    auto ends_run = [&](uint8_t byte) { return (marks[byte] == member) != are_in_set; };
    return integer(std::ranges::find_if(rest, ends_run) - rest.begin());
}

template <bool at_start, bool at_end>
Value trimmed_of(Value text, Text unwanted) {
    auto is_unwanted = [&](char byte) { return std::ranges::find(unwanted, byte) != unwanted.end(); };
    Text rest = text_of(text);
    while (at_start && !rest.empty() && is_unwanted(rest.front())) rest.remove_prefix(1);
    while (at_end && !rest.empty() && is_unwanted(rest.back())) rest.remove_suffix(1);
    return part_of(text, rest);
}

template <bool at_start, bool at_end>
Value trimmed(Value text, Value unwanted) {
    if (!unwanted) return trimmed_of<at_start, at_end>(text, {" \n\r\t\v\0", 6});
    bool may_have_range = ZSTR_LEN(unwanted.string) > 1 && text_of(unwanted).find("..") != Text::npos;
    return may_have_range ? undefined : trimmed_of<at_start, at_end>(text, text_of(unwanted));
}

// A word at a time, which a string is padded to.
Value in_lower_case(Value text) {
    constexpr uint64_t each = 0x0101010101010101;
    auto capitals_at = [&](size_t offset) {
        uint64_t word = *reinterpret_cast<const uint64_t*>(ZSTR_VAL(text.string) + offset), low = word & 0x7f * each;
        return (low + (0x80 - 'A') * each) & ~(low + (0x7f - 'Z') * each) & ~word & 0x80 * each;
    };
    size_t length = ZSTR_LEN(text.string);
    uint64_t capitals = capitals_at(length / 8 * 8) << 8 * (7 - length % 8);
    bool is_so = length < 16 && !(capitals | (length < 8 ? 0 : capitals_at(0)));
    return is_so ? copy(text) : value_of(zend_string_tolower(text.string));
}

Value in_upper_case(Value text) { return value_of(zend_string_toupper(text.string)); }

Value repeated(Value text, Value times) {
    if (ZSTR_LEN(text.string) != 1 || zend_ulong(times.lval) > ZEND_MM_MAX_SMALL_SIZE) return undefined;
    if (times.lval <= 1) return new_string(text_of(text).substr(0, times.lval));
    Value result = blank_string(times.lval);
    memset(ZSTR_VAL(result.string), *ZSTR_VAL(text.string), times.lval);
    return result;
}

// What each byte becomes, for two strings that last as long as the request.
struct Translation {
    zend_string *from, *to;
    uint8_t bytes[256];
};

PER_REQUEST Translation translations[16];

Value translated(Value text, Value from, Value to) {
    if (is_counted(from) || is_counted(to)) return undefined;
    Translation& table = translations[(ZSTR_H(from.string) + 3 * ZSTR_H(to.string)) % std::size(translations)];
    if (UNEXPECTED(table.from != from.string || table.to != to.string)) {
        table.from = from.string, table.to = to.string;
        std::iota(table.bytes, std::end(table.bytes), 0);
        for (size_t index = 0; index < MIN(ZSTR_LEN(from.string), ZSTR_LEN(to.string)); ++index)
            table.bytes[uint8_t(text_of(from)[index])] = text_of(to)[index];
    }
    auto translate = [&](uint8_t byte) { return char(table.bytes[byte]); };
    if (std::ranges::all_of(text_of(text), [&](char byte) { return translate(byte) == byte; })) return copy(text);
    Value result = blank_string(ZSTR_LEN(text.string));
    std::ranges::transform(text_of(text), ZSTR_VAL(result.string), translate);
    return result;
}

// Consumes the subject.
Value with_replaced(Value subject, Text old, Text replacement) {
    Text whole = text_of(subject);
    size_t first = old.empty() ? Text::npos : offset_of(whole, old, 0), count = 0;
    if (LIKELY(first == Text::npos)) return subject;
    for (size_t at = first; at != Text::npos; at = offset_of(whole, old, at + old.size())) ++count;
    Value result = blank_string(zend_safe_address_guarded(count, replacement.size(), whole.size() - count * old.size()));
    char* end = ZSTR_VAL(result.string);
    size_t done = 0;
    for (size_t at = first; count--; at = count ? offset_of(whole, old, done) : Text::npos) {
        end = put(put(end, whole.substr(done, at - done)), replacement);
        done = at + old.size();
    }
    put(end, whole.substr(done));
    release(subject);
    return result;
}

// Empty unless it is a list of strings.
std::span<Slot> strings_in(Value list) {
    if (tag(list) != IS_ARRAY || !HT_IS_PACKED(list.array)) return {};
    std::span elements = elements_of(list.array);
    return std::ranges::all_of(elements, [](Value it) { return tag(it) == IS_STRING; }) ? elements : std::span<Slot>();
}

Value replaced(Value search, Value replacement, Value subject) {
    bool is_one_for_all = tag(replacement) == IS_STRING;
    if (tag(search) == IS_STRING)
        return is_one_for_all ? with_replaced(copy(subject), text_of(search), text_of(replacement)) : undefined;
    std::span<Slot> olds = strings_in(search), news = strings_in(replacement);
    if (olds.empty() || (!is_one_for_all && news.size() < olds.size())) return undefined;
    Value result = copy(subject);
    for (size_t index = 0; index < olds.size(); ++index)
        result = with_replaced(result, text_of(olds[index]), text_of(is_one_for_all ? replacement : news[index]));
    return result;
}

Value split(Value separator, Value text) {
    if (ZSTR_LEN(separator.string) != 1) return undefined;
    Value parts = new_array(0, true);
    for (Text rest = text_of(text);;) {
        size_t end = rest.find(*ZSTR_VAL(separator.string));
        push_growing(parts, part_of(text, rest.substr(0, end)));
        if (end == Text::npos) return parts;
        rest.remove_prefix(end + 1);
    }
}

Value bytes_of(Value text) {
    if (ZSTR_LEN(text.string) - 1 >= HT_MAX_SIZE - 1) return undefined;
    Value list = new_array(ZSTR_LEN(text.string), true);
    for (char byte : text_of(text)) array_push(list, byte_as_string(byte));
    return list;
}

// Such as the coordinates in a key.
Value joined_integers(Value separator, Value list) {
    constexpr size_t most = 32;
    if (!HT_IS_PACKED(list.array) || list.array->nNumUsed - 1 >= most || ZSTR_LEN(separator.string) > 2) return undefined;
    char buffer[most * (MAX_LENGTH_OF_LONG + 2)], *end = buffer;
    for (Value element : elements_of(list.array)) {
        if (element.type != IS_LONG) return undefined;
        end = put(put(end, Digits().of(element.lval)), text_of(separator));
    }
    return new_string({buffer, end - ZSTR_LEN(separator.string)});
}

Value joined(Value separator, Value list) {
    std::span<Slot> parts = strings_in(list);
    if (parts.size() <= 1) return parts.empty() ? joined_integers(separator, list) : copy(parts[0]);
    size_t length = (parts.size() - 1) * ZSTR_LEN(separator.string);
    for (Value part : parts) length += ZSTR_LEN(part.string);
    Value result = blank_string(length);
    char* end = put(ZSTR_VAL(result.string), text_of(parts[0]));
    for (Value part : parts.subspan(1)) end = put(put(end, text_of(separator)), text_of(part));
    return result;
}

constexpr Named entries[] = {
    {"ctype_alnum", when<attempt::builtin_ctype_alnum, text>},
    {"ctype_alpha", when<attempt::builtin_ctype_alpha, text>},
    {"ctype_digit", when<attempt::builtin_ctype_digit, text>},
    {"ctype_space", when<attempt::builtin_ctype_space, text>},
    {"explode", when<split, text, text>},
    {"implode", when<joined, text, array>},
    {"ltrim", when<trimmed<true, false>, text, text | absent>},
    {"rtrim", when<trimmed<false, true>, text, text | absent>},
    {"str_contains", when<attempt::builtin_str_contains, text, text>},
    {"str_ends_with", when<attempt::builtin_str_ends_with, text, text>},
    {"str_repeat", when<repeated, text, number>},
    {"str_replace", when<replaced, text | array, text | array, text>},
    {"str_split", when<bytes_of, text>},
    {"str_starts_with", when<attempt::builtin_str_starts_with, text, text>},
    {"strcspn", when<run_length<false>, text, text, number | absent>},
    {"strlen", when<length, text>},
    {"strpos", when<position, text, text, number | absent>},
    {"strspn", when<run_length<true>, text, text, number | absent>},
    {"strtolower", when<in_lower_case, text>},
    {"strtoupper", when<in_upper_case, text>},
    {"strtr", when<translated, text, text, text>},
    {"substr", when<part, text, number, number | may_be_null | absent>},
    {"trim", when<trimmed<true, true>, text, text | absent>},
};

}  // namespace

constinit const Table for_text = entries;

}  // namespace php::builtins
