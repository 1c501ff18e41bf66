// Hash table lookups by a PHP value.
#pragma once

#include <php-aot/arrays.h>

#include <span>
#include <utility>

#include "digits.h"

namespace php {

// For a packed array. Those of its gaps are undefined.
inline std::span<Slot> elements_of(const zend_array* list) { return {&slot_at(list->arPacked), list->nNumUsed}; }

// These give an array that has no table yet one of either kind.
void start_list(zend_array* array);
void start_map(zend_array* array);

// Doubles the room of a list that is full.
void grow_list(zend_array* list);

[[gnu::always_inline]] inline bool is_map_with_room(const zend_array* array) {
    return !(HT_FLAGS(array) & (HASH_FLAG_PACKED | HASH_FLAG_UNINITIALIZED)) && EXPECTED(array->nNumUsed < array->nTableSize);
}

inline bool may_be_integer(const zend_string* key) { return is_digit(*ZSTR_VAL(key)) || *ZSTR_VAL(key) == '-'; }

// An array takes a string that spells an integer for that integer.
[[gnu::pure]] Value as_key(zend_string* text);

// Zend's own lookups are the same, but a call into its library costs as much as they do.
[[gnu::always_inline]] inline Slot* search(const zend_array* array, zend_ulong hash, auto matches) {
    for (uint32_t index = HT_HASH(array, uint32_t(hash) | array->nTableMask); index != HT_INVALID_IDX;) {
        Bucket* bucket = HT_HASH_TO_BUCKET(array, index);
        if (matches(*bucket)) return &slot_at(&bucket->val);
        index = Z_NEXT(bucket->val);
    }
    return nullptr;
}

// What a boolean or a whole float stands for. Undefined for any other value.
[[gnu::pure]] Value as_integer_key(Value key);

// A key that is an integer or a string, or stands for one with no warning. Any other takes the VM.
struct Key {
    zend_string* name;
    zend_ulong number;
    bool is_plain;

    // As an array has it.
    Key(zend_string* name, zend_ulong number) : name(name), number(number), is_plain(true) {}

    [[gnu::always_inline]] explicit Key(Value key) {
        if (UNEXPECTED(is_type(key, may_be_bool | may_be_float))) key = as_integer_key(key);
        is_plain = key.type == IS_LONG || tag(key) == IS_STRING;
        if (tag(key) == IS_STRING && UNEXPECTED(may_be_integer(key.string))) key = as_key(key.string);
        name = tag(key) == IS_STRING ? key.string : nullptr;
        number = key.lval;
    }

    [[gnu::always_inline]] Slot* find(const zend_array* array) const { return name ? find_name(array) : find_number(array); }

    // Adds null if it is missing.
    Slot& find_or_add(zend_array* array) const {
        Slot* found = find(array);
        return found ? *found : add(array, null);
    }

    // It has to be missing.
    [[gnu::always_inline]] Slot& add(zend_array* array, Value value) const {
        if (UNEXPECTED(!HT_IS_INITIALIZED(array))) name || number >= array->nTableSize ? start_map(array) : start_list(array);
        if (is_map_with_room(array)) return add_to_map(array, value);
        if (!name && number == array->nTableSize && HT_IS_PACKED(array) && number == array->nNumOfElements) grow_list(array);
        if (name || !HT_IS_PACKED(array) || number < array->nNumUsed || number >= array->nTableSize) {
            zval* added = zval_at(value);
            return slot_at(name ? zend_hash_add_new(array, name, added) : zend_hash_index_add_new(array, number, added));
        }
        while (array->nNumUsed < number) ZVAL_UNDEF(array->arPacked + array->nNumUsed++);
        array_push(value_of(array), value);
        return slot_at(array->arPacked + number);
    }

    // It has to be missing, and the map has to have room.
    [[gnu::always_inline]] Slot& add_to_map(zend_array* array, Value value) const {
        Bucket& bucket = array->arData[array->nNumUsed];
        bucket.key = name;
        bucket.h = name ? hash_of(name) : number;
        slot_at(&bucket.val) = value;
        uint32_t& first_in_chain = HT_HASH(array, uint32_t(bucket.h) | array->nTableMask);
        Z_NEXT(bucket.val) = std::exchange(first_in_chain, HT_IDX_TO_HASH(array->nNumUsed));
        ++array->nNumUsed, ++array->nNumOfElements;
        if (!name) {
            if (zend_long(number) >= array->nNextFreeElement) array->nNextFreeElement = number + (number != ZEND_LONG_MAX);
        } else if (!ZSTR_IS_INTERNED(name)) {
            GC_ADDREF(name);
            HT_FLAGS(array) &= ~HASH_FLAG_STATIC_KEYS;
        }
        return slot_at(&bucket.val);
    }

private:
    [[gnu::always_inline]] Slot* find_name(const zend_array* array) const {
        zend_ulong hash = hash_of(name);
        return search(array, hash, [&](const Bucket& it) {
            return it.key == name || (it.h == hash && it.key && are_same_text(it.key, name));
        });
    }

    [[gnu::always_inline]] Slot* find_number(const zend_array* array) const {
        Slot* element = numbered_slot(array, number);
        return element && *element ? element : nullptr;
    }
};

// What a lookup that calls nothing can tell. A helper that starts with it has no registers to save on its usual way.
struct Glance {
    Slot* found = nullptr;
    bool is_missing = false;

    [[gnu::always_inline]] Glance(Value container, Value key) {
        if (UNEXPECTED(tag(container) != IS_ARRAY)) return;
        if (key.type == IS_LONG) {
            is_missing = !(found = Key(nullptr, key.lval).find(container.array));
        } else if (EXPECTED(tag(key) == IS_STRING) && LIKELY(ZSTR_H(key.string))) {
            look_for_name(container.array, key.string);
        }
    }

private:
    [[gnu::always_inline]] void look_for_name(const zend_array* array, const zend_string* name) {
        Slot* alike = search(array, ZSTR_H(name), [&](const Bucket& it) { return it.h == ZSTR_H(name); });
        const zend_string* key = alike ? reinterpret_cast<Bucket*>(alike)->key : nullptr;
        if (key && (LIKELY(key == name) || are_same_text(key, name))) found = alike;
        is_missing = !alike && !may_be_integer(name);
    }
};

// The interned string with this text, if a file has one. Caches can go by its address. Any other value stays as it is.
inline Value interned_if_known(Value name) {
    Slot* found = name.type == IS_STRING_EX ? Key(name.string, 0).find(&CG(interned_strings)) : nullptr;
    return found ? literal(found->string) : name;
}

// For another array. A reference that only its own array has is none.
inline Value copy_of_element(zval& element) {
    return Z_ISREF(element) && Z_REFCOUNT(element) > 1 ? copy(slot_at(&element)) : dereference(slot_at(&element));
}

// For a list with no gaps that nothing shares. It may have no table yet.
inline void push_growing(Value list, Value value) {
    if (UNEXPECTED(!HT_IS_PACKED(list.array))) start_list(list.array);
    if (UNEXPECTED(list.array->nNumUsed == list.array->nTableSize)) grow_list(list.array);
    array_push(list, value);
}

}  // namespace php
