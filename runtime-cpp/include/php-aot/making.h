// New lists and objects, for code that is worth the room that making them inline takes.
#pragma once

#include "heap.h"
#include "sites.h"

namespace php {

// Its table is not filled in.
FAST_PATH zend_array* allocate_array(uint32_t flags, uint32_t size, uint32_t mask, void* table) {
    auto* array = static_cast<zend_array*>(allocate(sizeof(zend_array)));
    GC_SET_REFCOUNT(array, 1);
    GC_TYPE_INFO(array) = GC_ARRAY;
    HT_FLAGS(array) = flags | HASH_FLAG_STATIC_KEYS;
    array->nTableMask = mask;
    HT_SET_DATA_ADDR(array, table);
    array->nNumUsed = array->nNumOfElements = array->nInternalPointer = 0;
    array->nTableSize = size;
    array->nNextFreeElement = ZEND_LONG_MIN;
    array->pDestructor = ZVAL_PTR_DTOR;
    return array;
}

// `room` is a power of two.
FAST_PATH zend_array* allocate_list(uint32_t room) {
    auto* table = static_cast<uint64_t*>(allocate(HT_PACKED_SIZE_EX(room, HT_MIN_MASK)));
    // A list's hash part is two empty chains.
    *table = ~uint64_t(0);
    return allocate_array(HASH_FLAG_PACKED, room, HT_MIN_MASK, table);
}

// A list of up to `HT_MIN_SIZE` elements, which `set_element` has to fill in at once.
Value new_tuple(uint32_t count);

FAST_PATH Value new_tuple_inline(uint32_t count) {
    zend_array* list = allocate_list(HT_MIN_SIZE);
    list->nNextFreeElement = list->nNumOfElements = list->nNumUsed = count;
    return value_of(list);
}

FAST_PATH void set_element(Value tuple, uint32_t position, Value value) { slot_at(tuple.array->arPacked + position) = value; }

constexpr size_t size_of_object(uint32_t property_count) {
    return offsetof(zend_object, properties_table) + property_count * sizeof(zval);
}

FAST_PATH void add_to_store(zend_object* object) {
    zend_objects_store& store = EG(objects_store);
    if (UNEXPECTED(store.free_list_head == -1 || (EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE)))
        return zend_objects_store_put(object);
    uint32_t handle = store.free_list_head;
    zend_object*& bucket = store.object_buckets[handle];
    store.free_list_head = GET_OBJ_BUCKET_NUMBER(bucket);
    bucket = object;
    object->handle = handle;
}

// Fills in all but the properties.
FAST_PATH void start_life(zend_object* object, Class owner) {
    GC_SET_REFCOUNT(object, 1);
    GC_TYPE_INFO(object) = GC_OBJECT;
    object->ce = owner;
    object->properties = nullptr;
#if PHP_VERSION_ID >= 80400
    object->extra_flags = 0;
    object->handlers = owner->default_object_handlers;
#else
    object->handlers = &std_object_handlers;
#endif
    add_to_store(object);
}

// How the objects of a class start, if they are plain, have no destructor and start with nothing counted. The compiler
// guesses that from a declaration, and the site of the constructor has the truth.
struct Mold {
    static constexpr uint32_t most_properties = 16;

    uint16_t property_count;
    // With a bit for each property.
    uint16_t unset, nulls;
    bool has_constructor;
};

// Never 0, which a site has for other classes.
FAST_PATH uint64_t as_word(Mold mold) {
    return 1 | mold.has_constructor << 1 | mold.property_count << 2 | mold.unset << 8 | uint64_t(mold.nulls) << 24;
}

FAST_PATH zend_object* cast_in(Mold mold, Class owner) {
    auto* object = static_cast<zend_object*>(allocate(size_of_object(mold.property_count)));
    start_life(object, owner);
    const zval* defaults = owner->default_properties_table;
    zval* properties = object->properties_table;
#pragma GCC unroll 16
    for (uint32_t index = 0; index < mold.property_count; ++index) {
        Slot& property = slot_at(properties + index);
        if (bool is_unset = mold.unset >> index & 1; is_unset || (mold.nulls >> index & 1)) {
            property.type = is_unset ? IS_UNDEF : IS_NULL, property.spare = is_unset ? IS_PROP_UNINIT : 0;
        } else {
            properties[index] = defaults[index];
        }
    }
    return object;
}

}  // namespace php
