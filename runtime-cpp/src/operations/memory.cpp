// Making and freeing the commonest objects and arrays. Zend's own functions serve every kind, through pointers.
#include <php-aot/arrays.h>
#include <php-aot/classes.h>

#include <algorithm>
#include <span>

#include "../engine/heap.h"
#include "../engine/versions.h"

namespace php {
namespace {

constexpr uint32_t has_no_instances = ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT | ZEND_ACC_IMPLICIT_ABSTRACT_CLASS |
                                      ZEND_ACC_EXPLICIT_ABSTRACT_CLASS | ZEND_ACC_ENUM;

bool has_plain_instances(Class wanted) {
    uint32_t flags = wanted->ce_flags & (has_no_instances | ZEND_ACC_USE_GUARDS | ZEND_ACC_CONSTANTS_UPDATED);
    return EXPECTED(flags == ZEND_ACC_CONSTANTS_UPDATED && !wanted->create_object && wanted->type == ZEND_USER_CLASS);
}

// For a few properties, the count becomes a constant. An object's bin is then known before its class has been loaded.
[[gnu::always_inline]] inline auto with_property_count(Class owner, auto work) {
    switch (uint32_t count = owner->default_properties_count) {
    case 1: return work(1);
    case 2: return work(2);
    case 3: return work(3);
    case 4: return work(4);
    default: return work(count);
    }
}

constexpr size_t size_of_object(uint32_t property_count) {
    return offsetof(zend_object, properties_table) + property_count * sizeof(zval);
}

[[gnu::always_inline]] inline void add_to_store(zend_object* object) {
    zend_objects_store& store = EG(objects_store);
    if (UNEXPECTED(store.free_list_head == -1 || (EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE)))
        return zend_objects_store_put(object);
    uint32_t handle = store.free_list_head;
    zend_object*& bucket = store.object_buckets[handle];
    store.free_list_head = GET_OBJ_BUCKET_NUMBER(bucket);
    bucket = object;
    object->handle = handle;
}

[[gnu::always_inline]] inline void free_counted(zend_refcounted* counted);

[[gnu::always_inline]] inline void drop_part(zend_refcounted* counted) {
    if (--counted->gc.refcount == 0) return free_counted(counted);
    gc_check_possible_root(counted);
}

// A reference in a typed property knows of that property.
[[gnu::noinline]] void unbind(zend_object* object, zval* property) {
    zend_property_info* info = zend_get_typed_property_info_for_slot(object, property);
    if (info && ZEND_REF_HAS_TYPE_SOURCES(Z_REF_P(property))) ZEND_REF_DEL_TYPE_SOURCE(Z_REF_P(property), info);
}

[[gnu::noinline]] void free_object(zend_object* object) {
    Class owner = object->ce;
    bool is_plain = EXPECTED(object->handlers == &std_object_handlers && !owner->create_object && !owner->destructor &&
                             !object->properties && !(GC_FLAGS(object) & (IS_OBJ_WEAKLY_REFERENCED | IS_OBJ_FREE_CALLED)) &&
                             !(owner->ce_flags & ZEND_ACC_USE_GUARDS) && !is_lazy(object));
    if (!is_plain) return zend_objects_store_del(object);

    uint32_t handle = object->handle;
    EG(objects_store).object_buckets[handle] = SET_OBJ_INVALID(object);
    GC_ADD_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED | IS_OBJ_FREE_CALLED);
    GC_SET_REFCOUNT(object, 1);
    with_property_count(owner, [&](uint32_t count) __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (zval& property : std::span(object->properties_table, count)) {
            if (!Z_REFCOUNTED(property)) continue;
            if (UNEXPECTED(Z_ISREF(property))) unbind(object, &property);
            drop_part(Z_COUNTED(property));
        }
        GC_REMOVE_FROM_BUFFER(object);
        deallocate(object, size_of_object(count));
    });
    ZEND_OBJECTS_STORE_ADD_TO_FREE_LIST(handle);
}

[[gnu::noinline]] void free_array(zend_array* array) {
    bool is_plain = EXPECTED(array->pDestructor == ZVAL_PTR_DTOR && !HT_HAS_ITERATORS(array) && HT_IS_INITIALIZED(array));
    if (!is_plain) return zend_array_destroy(array);
    GC_REMOVE_FROM_BUFFER(array);
    GC_TYPE_INFO(array) = GC_NULL;
    if (HT_IS_PACKED(array)) {
        for (zval& element : std::span(array->arPacked, array->nNumUsed)) {
            if (Z_REFCOUNTED(element)) drop_part(Z_COUNTED(element));
        }
    } else {
        bool owns_keys = !HT_HAS_STATIC_KEYS_ONLY(array);
        for (Bucket& bucket : std::span(array->arData, array->nNumUsed)) {
            if (Z_REFCOUNTED(bucket.val)) drop_part(Z_COUNTED(bucket.val));
            if (owns_keys && !Z_ISUNDEF(bucket.val) && bucket.key) zend_string_release_ex(bucket.key, false);
        }
    }
    deallocate(HT_GET_DATA_ADDR(array));
    deallocate(array, sizeof(zend_array));
}

inline void free_counted(zend_refcounted* counted) {
    switch (GC_TYPE(counted)) {
    case IS_STRING: return deallocate(counted);
    case IS_OBJECT: return free_object(reinterpret_cast<zend_object*>(counted));
    case IS_ARRAY: return free_array(reinterpret_cast<zend_array*>(counted));
    default: return rc_dtor_func(counted);
    }
}

[[gnu::noinline]] Instance instantiate_slowly(Class wanted) {
    zval made;
    return {object_init_ex(&made, wanted) == SUCCESS ? Z_OBJ(made) : nullptr};
}

// Its table is not filled in.
[[gnu::always_inline]] inline zend_array* allocate_array(uint32_t flags, uint32_t size, uint32_t mask, void* table) {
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

}  // namespace

bool destroy(zend_refcounted* counted) {
    free_counted(counted);
    return !EG(exception);
}

bool drop_counted(zend_refcounted* counted) {
    if (--counted->gc.refcount == 0) return destroy(counted);
    if (EXPECTED(GC_TYPE_INFO(counted) != GC_REFERENCE && !GC_MAY_LEAK(counted))) return true;
    gc_check_possible_root(counted);
    return !EG(exception);
}

Instance instantiate(Class wanted) {
    if (UNEXPECTED(!has_plain_instances(wanted))) return instantiate_slowly(wanted);
    zend_object* object = with_property_count(wanted, [&](uint32_t count) __attribute__((always_inline)) {
        auto* made = static_cast<zend_object*>(allocate(size_of_object(count)));
        const zval* defaults = UNEXPECTED(wanted->ce_flags & ZEND_ACC_HAS_AST_PROPERTIES) ? CE_DEFAULT_PROPERTIES_TABLE(wanted)
                                                                                          : wanted->default_properties_table;
#pragma GCC unroll 4
        for (uint32_t index = 0; index < count; ++index) {
            if (UNEXPECTED(Z_REFCOUNTED(defaults[index]))) GC_ADDREF(Z_COUNTED(defaults[index]));
            made->properties_table[index] = defaults[index];
        }
        return made;
    });
    GC_SET_REFCOUNT(object, 1);
    GC_TYPE_INFO(object) = GC_OBJECT;
    object->ce = wanted;
    object->properties = nullptr;
    set_default_handlers(object);
    add_to_store(object);
    return {object};
}

Value new_array(uint32_t size, bool is_list) {
    if (!is_list || size > HT_MIN_SIZE) {
        zend_array* array = zend_new_array(size);
        if (is_list) zend_hash_real_init_packed(array);
        return value_of(array);
    }
    void* table = allocate(HT_PACKED_SIZE_EX(HT_MIN_SIZE, HT_MIN_MASK));
    zend_array* list = allocate_array(HASH_FLAG_PACKED, HT_MIN_SIZE, HT_MIN_MASK, table);
    HT_HASH_RESET_PACKED(list);
    return value_of(list);
}

Value duplicate(zend_array* source) {
    if (!HT_IS_PACKED(source) || source->nNumOfElements == 0) return value_of(zend_array_dup(source));
    std::span elements(reinterpret_cast<Slot*>(source->arPacked), source->nNumUsed);
    uint32_t types = 0;
    for (Slot& element : elements) types |= element.type;
    // A reference that only the source has would have to become a value.
    if ((types & Z_TYPE_FLAGS_MASK) && std::ranges::any_of(elements, [](Value it) { return is_reference(it); }))
        return value_of(zend_array_dup(source));

    void* table = allocate(HT_PACKED_SIZE_EX(source->nTableSize, HT_MIN_MASK));
    zend_array* list = allocate_array(HASH_FLAG_PACKED, source->nTableSize, HT_MIN_MASK, table);
    memcpy(table, HT_GET_DATA_ADDR(source), HT_PACKED_USED_SIZE(source));
    list->nNumUsed = source->nNumUsed;
    list->nNumOfElements = source->nNumOfElements;
    list->nNextFreeElement = source->nNextFreeElement;
    list->nInternalPointer = source->nInternalPointer < source->nNumUsed ? source->nInternalPointer : 0;
    if (types & Z_TYPE_FLAGS_MASK) {
        for (Value element : elements) copy(element);
    }
    return value_of(list);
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
