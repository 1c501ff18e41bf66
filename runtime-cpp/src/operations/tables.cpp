// Making and copying the commonest arrays, with no call into Zend's library.
#include <algorithm>
#include <bit>
#include <span>

#include "keys.h"

namespace php {
namespace {

// Its first element settles whether it is a list or a map.
zend_array* array_without_table() {
    return allocate_array(HASH_FLAG_UNINITIALIZED, HT_MIN_SIZE, HT_MIN_MASK, HT_GET_DATA_ADDR(&zend_empty_array));
}

[[gnu::always_inline]] inline Value value_in(zval& element) { return slot_at(&element); }
[[gnu::always_inline]] inline Value value_in(Bucket& bucket) { return slot_at(&bucket.val); }

// Copies the table byte for byte. Null if it has what Zend would turn into a value: a reference, or a variable's address.
template <class Element>
[[gnu::always_inline]] inline zend_array* exact_copy(zend_array* source, Element* first, size_t size, size_t used_size) {
    std::span elements(first, source->nNumUsed);
    uint32_t tags = 0, types = 0;
    for (Element& element : elements) tags |= 1 << tag(value_in(element)), types |= value_in(element).type;
    if (tags & ~(may_be_mixed | may_be_undefined)) return nullptr;

    void* table = memcpy(allocate(size), HT_GET_DATA_ADDR(source), used_size);
    zend_array* array = allocate_array(0, source->nTableSize, source->nTableMask, table);
    HT_FLAGS(array) = HT_FLAGS(source) & (HASH_FLAG_PACKED | HASH_FLAG_STATIC_KEYS);
    array->nNumUsed = source->nNumUsed;
    array->nNumOfElements = source->nNumOfElements;
    array->nNextFreeElement = source->nNextFreeElement;
    array->nInternalPointer = source->nInternalPointer < source->nNumUsed ? source->nInternalPointer : 0;
    if (types & Z_TYPE_FLAGS_MASK) {
        for (Element& element : elements) copy(value_in(element));
    }
    return array;
}

zend_array* copy_of_map(zend_array* source) {
    // Zend's copy closes the gaps.
    if (!HT_IS_WITHOUT_HOLES(source)) return nullptr;
    zend_array* array = exact_copy(source, source->arData, HT_SIZE(source), HT_USED_SIZE(source));
    if (array && !HT_HAS_STATIC_KEYS_ONLY(array)) {
        for (Bucket& bucket : std::span(array->arData, array->nNumUsed)) {
            if (bucket.key) zend_string_addref(bucket.key);
        }
    }
    return array;
}

}  // namespace

Value as_key(zend_string* text) {
    // Such as "3,4" are common. The sign may come first, and the terminator is no digit.
    size_t end = 1;
    while (is_digit(ZSTR_VAL(text)[end])) ++end;
    if (end < ZSTR_LEN(text)) return literal(text);
    zend_ulong number;
    return ZEND_HANDLE_NUMERIC_STR(ZSTR_VAL(text), ZSTR_LEN(text), number) ? integer(number) : literal(text);
}

Value as_integer_key(Value key) {
    if (is_type(key, may_be_bool)) return integer(key.type == IS_TRUE);
    bool is_whole = key.type == IS_DOUBLE && fabs(key.dval) < 0x1p63 && zend_long(key.dval) == key.dval;
    return is_whole ? integer(zend_long(key.dval)) : undefined;
}

void start_list(zend_array* array) {
    HT_FLAGS(array) = (HT_FLAGS(array) & ~HASH_FLAG_MASK) | HASH_FLAG_PACKED | HASH_FLAG_STATIC_KEYS;
    HT_SET_DATA_ADDR(array, allocate(HT_PACKED_SIZE(array)));
    HT_HASH_RESET_PACKED(array);
}

void start_map(zend_array* array) {
    if (array->nTableSize != HT_MIN_SIZE) return zend_hash_real_init_mixed(array);
    constexpr uint32_t mask = HT_SIZE_TO_MASK(HT_MIN_SIZE);
    HT_FLAGS(array) = (HT_FLAGS(array) & ~HASH_FLAG_MASK) | HASH_FLAG_STATIC_KEYS;
    array->nTableMask = mask;
    HT_SET_DATA_ADDR(array, memset(allocate(HT_SIZE_EX(HT_MIN_SIZE, mask)), 0xff, HT_HASH_SIZE(mask)));
}

void grow_list(zend_array* list) {
    size_t used = HT_PACKED_SIZE(list), size = HT_PACKED_SIZE_EX(2 * size_t(list->nTableSize), HT_MIN_MASK);
    if (size > ZEND_MM_MAX_SMALL_SIZE) return zend_hash_packed_grow(list);
    HT_SET_DATA_ADDR(list, enlarge(HT_GET_DATA_ADDR(list), used, size));
    list->nTableSize *= 2;
}

Value new_array(uint32_t size, bool is_list) {
    if (!is_list) return value_of(size > HT_MIN_SIZE ? zend_new_array(size) : array_without_table());
    return value_of(LIKELY(size <= HT_MIN_SIZE) ? allocate_list(HT_MIN_SIZE) : allocate_list(std::bit_ceil(size)));
}

Value new_tuple(uint32_t count) { return new_tuple_inline(count); }

Value duplicate(zend_array* source) {
    if (source->nNumOfElements == 0) {
        zend_array* array = array_without_table();
        array->nNextFreeElement = source->nNextFreeElement;
        return value_of(array);
    }
    zend_array* array = HT_IS_PACKED(source)
                            ? exact_copy(source, source->arPacked, HT_PACKED_SIZE(source), HT_PACKED_USED_SIZE(source))
                            : copy_of_map(source);
    return value_of(array ? array : zend_array_dup(source));
}

Value new_record(Value model) {
    const zend_array* source = model.array;
    void* table = allocate(HT_SIZE(source));
    // Both the hash part and a bucket are multiples of this, and a record is shorter than the way to `memcpy`.
    constexpr size_t step = sizeof(Bucket);
    const char *from = HT_GET_DATA_ADDR(source), *end = from + HT_USED_SIZE(source);
    for (char* to = static_cast<char*>(table); from != end; from += step, to += step) memcpy(to, from, step);
    zend_array* record = allocate_array(0, source->nTableSize, source->nTableMask, table);
    record->nNumUsed = record->nNumOfElements = source->nNumUsed;
    return value_of(record);
}

}  // namespace php
