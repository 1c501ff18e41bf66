// Array literals, and the elements of arrays, strings and objects. An undefined key stands for `[]`.
#pragma once

#include "making.h"
#include "variables.h"

namespace php {

Value new_array(uint32_t size, bool is_list);

// For a packed array that has room.
FAST_PATH void array_push(Value list, Value value) {
    zend_array* array = list.array;
    slot_at(array->arPacked + array->nNumUsed) = value;
    array->nNextFreeElement = ++array->nNumUsed;
    ++array->nNumOfElements;
}

Value duplicate(zend_array* source);

// A copy of a constant array whose keys are strings and whose values are null.
Value new_record(Value model);
FAST_PATH void set_field(Value record, uint32_t position, Value value) {
    slot_at(&record.array->arData[position].val) = value;
}

bool array_add(Value array, Value key, Value value);
bool array_spread(Value array, Value source);

// Whether `array_push` can add to it.
FAST_PATH bool has_room_at_end(Value list) {
    if (!LIKELY(list.type == IS_ARRAY_EX) || UNEXPECTED(list.counted->gc.refcount != 1)) return false;
    zend_array* array = list.array;
    return EXPECTED(HT_IS_PACKED(array)) && EXPECTED(array->nNumUsed < array->nTableSize) &&
           EXPECTED(array->nNextFreeElement == array->nNumUsed);
}

// Null unless the container is a list that reaches so far. What it points to may be undefined.
FAST_PATH Slot* packed_slot(Value container, Value key) {
    if (key.type != IS_LONG || UNEXPECTED(tag(container) != IS_ARRAY)) return nullptr;
    zend_array* array = container.array;
    if (UNEXPECTED(!HT_IS_PACKED(array) || zend_ulong(key.lval) >= array->nNumUsed)) return nullptr;
    Slot* element = &slot_at(array->arPacked + key.lval);
    if (!element) __builtin_unreachable();
    return element;
}

// Null unless the container is a list that has the element.
FAST_PATH Slot* packed_element(Value container, Value key) {
    Slot* element = packed_slot(container, key);
    return element && EXPECTED(element->type != IS_UNDEF) ? element : nullptr;
}

// Null unless the container is an array, and has this very string first among the keys with its hash.
FAST_PATH Slot* first_field(Value container, Value key) {
    if (!is_surely(key, IS_STRING) || UNEXPECTED(tag(container) != IS_ARRAY)) return nullptr;
    zend_array* array = container.array;
    uint32_t index = HT_HASH(array, uint32_t(ZSTR_H(key.string)) | array->nTableMask);
    if (UNEXPECTED(index == HT_INVALID_IDX) || UNEXPECTED(HT_HASH_TO_BUCKET(array, index)->key != key.string))
        return nullptr;
    return &slot_at(&HT_HASH_TO_BUCKET(array, index)->val);
}

// Null if the array lacks the key. What it points to may be undefined.
FAST_PATH Slot* numbered_slot(const zend_array* array, zend_ulong key) {
    if (HT_IS_PACKED(array)) return LIKELY(key < array->nNumUsed) ? &slot_at(array->arPacked + key) : nullptr;
    for (uint32_t index = HT_HASH(array, uint32_t(key) | array->nTableMask); index != HT_INVALID_IDX;) {
        Bucket* bucket = HT_HASH_TO_BUCKET(array, index);
        if (LIKELY(bucket->h == key) && EXPECTED(!bucket->key)) return &slot_at(&bucket->val);
        index = Z_NEXT(bucket->val);
    }
    return nullptr;
}

// Undefined unless the place holds an array that nothing shares.
FAST_PATH Value own_array(Value place) {
    if (UNEXPECTED(place.type != IS_INDIRECT)) return undefined;
    Value container = *place.target;
    // Arrays in references are common, but less so.
    if (!LIKELY(container.type == IS_ARRAY_EX)) {
        if (UNEXPECTED(!is_reference(container))) return undefined;
        container = slot_at(&container.reference->val);
        if (UNEXPECTED(container.type != IS_ARRAY_EX)) return undefined;
    }
    return EXPECTED(container.counted->gc.refcount == 1) ? value_of(container.array) : undefined;
}

FAST_PATH Slot* writable_packed_element(Value place, Value key) {
    return key.type == IS_LONG ? packed_element(own_array(place), key) : nullptr;
}

// Null unless the container is a string that has this offset.
FAST_PATH char* byte_at(Value container, Value key) {
    if (tag(container) != IS_STRING || key.type != IS_LONG) return nullptr;
    size_t length = ZSTR_LEN(container.string), offset = key.lval;
    if (UNEXPECTED(offset >= length) && (key.lval >= 0 || (offset += length) >= length)) return nullptr;
    char* byte = ZSTR_VAL(container.string) + offset;
    if (!byte) __builtin_unreachable();
    return byte;
}

FAST_PATH Value byte_as_string(unsigned char byte) { return literal(ZSTR_CHAR(byte)); }

Value read_element_slowly(Value container, Value key);

FAST_PATH Value read_element(Value container, Value key) {
    if (char* byte = is_surely(container, IS_STRING) ? byte_at(container, key) : nullptr) return byte_as_string(*byte);
    Slot* element = packed_element(container, key);
    return element ? dereference(*element) : read_element_slowly(container, key);
}

Value peek_element(Value container, Value key);
Value test_element(Value container, Value key, Test test);
Value list_element(Value source, Value key);
Value list_element_place(Value source, Value key);

// Turns null or false into an array, as a write to an element does first.
SLOW_PATH bool autovivify(Value place);

Value element_place_slowly(Value place, Value key, Mode mode, Purpose purpose);

FAST_PATH Value element_place(Value place, Value key, Mode mode, Purpose purpose) {
    Slot* element = writable_packed_element(place, key);
    return element ? address(*element) : element_place_slowly(place, key, mode, purpose);
}

Value assign_element_slowly(Value place, Value key, Value value, bool is_wanted);

FAST_PATH Value assign_element(Value place, Value key, Value value, bool is_wanted) {
    Slot* element = writable_packed_element(place, key);
    if (!element || is_counted(*element)) return assign_element_slowly(place, key, value, is_wanted);
    *element = value;
    return if_wanted(is_wanted, value);
}

Value update_element_slowly(Operator op, Value place, Value key, Value operand, bool is_wanted);

FAST_PATH Value update_element(Operator op, Value place, Value key, Value operand, bool is_wanted) {
    Slot* element = writable_packed_element(place, key);
    Value result = element ? update_number(op, *element, operand) : undefined;
    return result ? result : update_element_slowly(op, place, key, operand, is_wanted);
}

bool unset_element(Value place, Value key);

}  // namespace php
