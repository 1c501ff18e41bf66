#include "builtin_entries.h"

#include <php-aot/builtins.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include "keys.h"
#include "text.h"

namespace php {
namespace {

// `compute` gets the arguments if they have these tags, and may still refuse by giving undefined. It must not throw.
template <auto compute, uint32_t... tags>
Value when(Frame* call) {
    return [call]<size_t... index>(std::index_sequence<index...>) {
        bool fits = ZEND_CALL_NUM_ARGS(call) == sizeof...(tags) && (is_type(slot(call, index), tags) && ...);
        Value result = fits ? compute(Value(slot(call, index))...) : undefined;
        if (UNEXPECTED(!result)) return call_internal(call);
        return (release(slot(call, index)) & ...) ? result : unless_thrown(result);
    }
    (std::make_index_sequence<sizeof...(tags)>());
}

template <uint32_t count, Entry with_that_many, Entry otherwise>
Value by_count(Frame* call) {
    return ZEND_CALL_NUM_ARGS(call) == count ? with_that_many(call) : otherwise(call);
}

template <uint32_t tags>
Value has_type(Value value) {
    return boolean(is_type(value, tags));
}

Value length(Value text) { return builtin_strlen(as_string(text), true); }
Value size(Value array) { return builtin_count(as_array(array), true); }
Value rest_of(Value text, Value offset) { return builtin_substr(text, offset, null); }
Value starts_with(Value text, Value part) { return boolean(text_of(text).starts_with(text_of(part))); }
Value ends_with(Value text, Value part) { return boolean(text_of(text).ends_with(text_of(part))); }

Value position_from(Value text, Value part, Value offset) {
    if (zend_ulong(offset.lval) > ZSTR_LEN(text.string)) return undefined;
    const char *start = ZSTR_VAL(text.string), *end = start + ZSTR_LEN(text.string);
    const char* found = zend_memnstr(start + offset.lval, ZSTR_VAL(part.string), ZSTR_LEN(part.string), end);
    return found ? integer(found - start) : boolean(false);
}

Value position(Value text, Value part) { return position_from(text, part, integer(0)); }
Value contains(Value text, Value part) { return boolean(position(text, part).type == IS_LONG); }
Value has_key(Value key, Value array) { return boolean(Key(key).find(array.array)); }
Value class_name(Value object) { return builtin_get_class(object, true); }
Value object_id(Value object) { return integer(object.object->handle); }

Value is_number_or_digits(Value value) { return is_number(read_digits(value)) ? boolean(true) : undefined; }

Value is_in_list(Value wanted, Value list, Value) {
    ZEND_HASH_FOREACH_VAL(list.array, zval* element) {
        if (identical(wanted, referent(slot_at(element)))) return boolean(true);
    }
    ZEND_HASH_FOREACH_END();
    return boolean(false);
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
Value trimmed(Value text) {
    return trimmed_of<at_start, at_end>(text, {" \n\r\t\v\0", 6});
}

// More characters may hold a range.
template <bool at_start, bool at_end>
Value trimmed_of_one(Value text, Value unwanted) {
    return ZSTR_LEN(unwanted.string) == 1 ? trimmed_of<at_start, at_end>(text, text_of(unwanted)) : undefined;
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

Value in_hexadecimal(Value number) {
    char digits[16];
    return new_string({digits, std::to_chars(digits, std::end(digits), zend_ulong(number.lval), 16).ptr});
}

Value split(Value separator, Value text) {
    if (ZSTR_LEN(separator.string) != 1) return undefined;
    Value parts = new_array(0, true);
    for (Text rest = text_of(text);;) {
        size_t end = rest.find(*ZSTR_VAL(separator.string));
        if (parts.array->nNumUsed == parts.array->nTableSize) zend_hash_packed_grow(parts.array);
        array_push(parts, part_of(text, rest.substr(0, end)));
        if (end == Text::npos) return parts;
        rest.remove_prefix(end + 1);
    }
}

Value joined(Value separator, Value list) {
    if (!HT_IS_PACKED(list.array) || list.array->nNumUsed < 2) return undefined;
    std::span parts(reinterpret_cast<Slot*>(list.array->arPacked), list.array->nNumUsed);
    size_t length = (parts.size() - 1) * ZSTR_LEN(separator.string);
    for (Value part : parts) {
        if (tag(part) != IS_STRING) return undefined;
        length += ZSTR_LEN(part.string);
    }
    Value result = blank_string(length);
    char* end = put(ZSTR_VAL(result.string), text_of(parts[0]));
    for (Value part : parts.subspan(1)) end = put(put(end, text_of(separator)), text_of(part));
    return result;
}

Value least(Value a, Value b, Value c) { return integer(std::min({a.lval, b.lval, c.lval})); }
Value greatest(Value a, Value b, Value c) { return integer(std::max({a.lval, b.lval, c.lval})); }

// The list in a reference, if nothing shares it and no loop goes through it.
zend_array* own_list(Value reference) {
    Value list = referent(reference);
    bool is_own = list.type == IS_ARRAY_EX && list.counted->gc.refcount == 1;
    return is_own && HT_IS_PACKED(list.array) && HT_IS_WITHOUT_HOLES(list.array) && !HT_HAS_ITERATORS(list.array)
               ? list.array
               : nullptr;
}

Value pop(Value reference) {
    zend_array* list = own_list(reference);
    if (!list || list->nNumUsed == 0 || list->nNextFreeElement != list->nNumUsed) return undefined;
    list->nNextFreeElement = list->nNumOfElements = --list->nNumUsed;
    list->nInternalPointer = 0;
    return unwrapped(slot_at(list->arPacked + list->nNumUsed));
}

Value push(Value reference, Value element) {
    if (!has_room_at_end(referent(reference))) return undefined;
    array_push(referent(reference), copy(element));
    return size(referent(reference));
}

constexpr uint32_t text = may_be_string, number = may_be_int, array = may_be_array, any = may_be_mixed;

template <bool at_start, bool at_end>
constexpr Entry trim =
    by_count<1, when<trimmed<at_start, at_end>, text>, when<trimmed_of_one<at_start, at_end>, text, text>>;

constexpr std::pair<Text, Entry> entries[] = {
    {"array_filter", enter_array_filter},
    {"array_key_exists", when<has_key, text | number, array>},
    {"array_map", enter_array_map},
    {"array_pop", when<pop, may_be_reference>},
    {"array_push", when<push, may_be_reference, any>},
    {"array_reduce", enter_array_reduce},
    {"count", when<size, array>},
    {"dechex", when<in_hexadecimal, number>},
    {"explode", when<split, text, text>},
    {"get_class", when<class_name, may_be_object>},
    {"implode", when<joined, text, array>},
    {"in_array", when<is_in_list, text | number | may_be_object, array, may_be_true>},
    {"is_array", when<has_type<array>, any>},
    {"is_int", when<has_type<number>, any>},
    {"is_numeric", when<is_number_or_digits, any>},
    {"is_object", when<has_type<may_be_object>, any>},
    {"is_string", when<has_type<text>, any>},
    {"ltrim", trim<true, false>},
    {"max", when<greatest, number, number, number>},
    {"min", when<least, number, number, number>},
    {"rtrim", trim<false, true>},
    {"spl_object_id", when<object_id, may_be_object>},
    {"str_contains", when<contains, text, text>},
    {"str_ends_with", when<ends_with, text, text>},
    {"str_starts_with", when<starts_with, text, text>},
    {"strlen", when<length, text>},
    {"strpos", by_count<2, when<position, text, text>, when<position_from, text, text, number>>},
    {"strtolower", when<in_lower_case, text>},
    {"substr", by_count<2, when<rest_of, text, number>, when<builtin_substr, text, number, number | may_be_null>>},
    {"trim", trim<true, true>},
    {"usort", enter_usort},
};

}  // namespace

Entry entry_of_builtin(const zend_function* function) {
    Text name = text_of(value_of(function->common.function_name));
    if (Class owner = function->common.scope) {
        if (owner != zend_ce_generator) return call_internal;
        return name == "send" ? enter_generator_send : name == "next" ? enter_generator_next : call_internal;
    }
    for (auto [known, entry] : entries) {
        if (known == name) return entry;
    }
    return call_internal;
}

}  // namespace php
