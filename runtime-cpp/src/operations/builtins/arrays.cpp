#include <php-aot/stacks.h>

#include <algorithm>

#include "../keys.h"
#include "entries.h"

namespace php::builtins {
namespace {

Value size(Value array) { return builtin_count(as_array(array), true); }
Value has_key(Value key, Value array) { return boolean(Key(key).find(array.array)); }

Value is_in_list(Value wanted, Value list, Value) {
    ZEND_HASH_FOREACH_VAL(list.array, zval* element) {
        if (identical(wanted, referent(slot_at(element)))) return boolean(true);
    }
    ZEND_HASH_FOREACH_END();
    return boolean(false);
}

Value first_key(Value array) {
    ZEND_HASH_FOREACH_KEY(array.array, zend_ulong number, zend_string* name) {
        return name ? copy(value_of(name)) : integer(number);
    }
    ZEND_HASH_FOREACH_END();
    return null;
}

Value shift(Value reference) {
    zend_array* list = own_list(reference);
    if (!list || list->nNumUsed == 0) return undefined;
    Value first = slot_at(list->arPacked);
    list->nNextFreeElement = list->nNumOfElements = --list->nNumUsed;
    list->nInternalPointer = 0;
    memmove(list->arPacked, list->arPacked + 1, list->nNumUsed * sizeof(zval));
    return unwrapped(first);
}

// Longer lists gain nothing from being made here.
constexpr zend_ulong longest = 1024;

// Empty unless it is a list with no gaps and no references.
std::span<Slot> plain_elements(Value list) {
    if (!HT_IS_PACKED(list.array) || list.array->nNumUsed > longest) return {};
    std::span elements = elements_of(list.array);
    return std::ranges::all_of(elements, [](Value it) { return is_type(it, any); }) ? elements : std::span<Slot>();
}

void push_copies(Value list, std::span<Slot> elements) {
    Slot* end = &slot_at(list.array->arPacked + list.array->nNumUsed);
    for (Value element : elements) *end++ = copy(element);
    list.array->nNextFreeElement = list.array->nNumOfElements = list.array->nNumUsed += elements.size();
}

Value slice(Value list, Value offset, Value length) {
    zend_ulong size = list.array->nNumUsed, start = offset.lval;
    if (!HT_IS_PACKED(list.array) || !HT_IS_WITHOUT_HOLES(list.array) || start >= size) return undefined;
    if (length.type == IS_LONG && length.lval <= 0) return undefined;
    std::span part = elements_of(list.array).subspan(start, MIN(length.type == IS_LONG ? length.lval : size, size - start));
    if (part.size() > longest || std::ranges::any_of(part, [](Value it) { return is_reference(it); })) return undefined;
    Value result = new_array(part.size(), true);
    push_copies(result, part);
    return result;
}

Value merged(Value first, Value second, Value third) {
    Value lists[] = {first, second, third ? third : empty_array()};
    std::span<Slot> parts[std::size(lists)];
    size_t size = 0;
    for (size_t index = 0; index < std::size(lists); ++index) {
        size += (parts[index] = plain_elements(lists[index])).size();
        if (parts[index].size() != lists[index].array->nNumOfElements) return undefined;
    }
    // Of two arrays, PHP gives the one back as it is if the other is empty.
    if (size == 0 || (!third && (parts[0].empty() || parts[1].empty()))) return undefined;
    Value result = new_array(size, true);
    for (std::span<Slot> part : parts) push_copies(result, part);
    return result;
}

Value counted_up(Value first, Value last) {
    zend_ulong steps = zend_ulong(last.lval) - zend_ulong(first.lval);
    if (last.lval < first.lval || steps >= longest) return undefined;
    Value result = new_array(steps + 1, true);
    result.array->nNextFreeElement = result.array->nNumOfElements = result.array->nNumUsed = steps + 1;
    zend_ulong next = first.lval;
    for (Slot& element : elements_of(result.array)) element = integer(next++);
    return result;
}

constexpr Named entries[] = {
    {"array_key_exists", when<has_key, text | number, array>},
    {"array_key_first", when<first_key, array>},
    {"array_merge", when<merged, array, array, array | absent>},
    {"array_pop", when<inline_array_pop, reference>},
    {"array_push", when<inline_array_push, reference, any>},
    {"array_shift", when<shift, reference>},
    {"array_slice", when<slice, array, number, number | may_be_null | absent>},
    {"count", when<size, array>},
    {"end", when<inline_end, reference>},
    {"in_array", when<is_in_list, text | number | may_be_object, array, may_be_true>},
    {"range", when<counted_up, number, number>},
};

}  // namespace

constinit const Table for_arrays = entries;

}  // namespace php::builtins
