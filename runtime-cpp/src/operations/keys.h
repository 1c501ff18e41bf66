// Hash table lookups by a PHP value.
#pragma once

#include <php-aot/arrays.h>

#include "text.h"

namespace php {

// A key that is an integer or a string. Any other takes the VM, since it may warn.
struct Key {
    zend_string* name;
    zend_ulong number;
    bool is_plain;

    // As an array has it.
    Key(zend_string* name, zend_ulong number) : name(name), number(number), is_plain(true) {}

    [[gnu::always_inline]] explicit Key(Value key)
        : name(nullptr), number(key.lval), is_plain(key.type == IS_LONG || tag(key) == IS_STRING) {
        if (tag(key) == IS_STRING && !ZEND_HANDLE_NUMERIC_STR(ZSTR_VAL(key.string), ZSTR_LEN(key.string), number))
            name = key.string;
    }

    [[gnu::always_inline]] Slot* find(const zend_array* array) const { return name ? find_name(array) : find_number(array); }

    // Adds null if it is missing.
    Slot& find_or_add(zend_array* array) const {
        Slot* found = find(array);
        return found ? *found : add(array, null);
    }

    // It has to be missing.
    [[gnu::always_inline]] Slot& add(zend_array* array, Value value) const {
        if (name || !HT_IS_PACKED(array) || number < array->nNumUsed || number >= array->nTableSize) {
            zval* added = zval_at(value);
            return slot_at(name ? zend_hash_add_new(array, name, added) : zend_hash_index_add_new(array, number, added));
        }
        while (array->nNumUsed < number) ZVAL_UNDEF(array->arPacked + array->nNumUsed++);
        array_push(value_of(array), value);
        return slot_at(array->arPacked + number);
    }

private:
    // Zend's own lookups are the same, but a call into its library costs as much as they do.
    template <class Matches>
    [[gnu::always_inline]] static Slot* search(const zend_array* array, zend_ulong hash, Matches matches) {
        for (uint32_t index = HT_HASH(array, uint32_t(hash) | array->nTableMask); index != HT_INVALID_IDX;) {
            Bucket* bucket = HT_HASH_TO_BUCKET(array, index);
            if (matches(*bucket)) return &slot_at(&bucket->val);
            index = Z_NEXT(bucket->val);
        }
        return nullptr;
    }

    [[gnu::always_inline]] Slot* find_name(const zend_array* array) const {
        zend_ulong hash = hash_of(name);
        return search(array, hash, [&](const Bucket& it) {
            return it.key == name || (it.h == hash && it.key && are_same_text(it.key, name));
        });
    }

    [[gnu::always_inline]] Slot* find_number(const zend_array* array) const {
        if (!HT_IS_PACKED(array)) return search(array, number, [&](const Bucket& it) { return it.h == number && !it.key; });
        return number < array->nNumUsed && !Z_ISUNDEF(array->arPacked[number]) ? &slot_at(array->arPacked + number)
                                                                               : nullptr;
    }
};

}  // namespace php
