// Freeing the commonest values. Zend's own functions serve every kind, through pointers.
#include <span>

#include "../engine/versions.h"
#include "keys.h"
#include "objects.h"

namespace php {
namespace {

// While this is set, the cycle collector hears of nothing, and so cannot run.
bool is_quiet;

[[gnu::always_inline]] inline bool free_counted(zend_refcounted* counted);

[[gnu::always_inline]] inline void drop_part(zend_refcounted* counted) {
    if (--counted->gc.refcount == 0) return void(free_counted(counted));
    if (!is_quiet) gc_check_possible_root(counted);
}

// A reference in a typed property knows of that property.
[[gnu::noinline]] void unbind(zend_object* object, zval* property) {
    zend_property_info* info = zend_get_typed_property_info_for_slot(object, property);
    if (info && ZEND_REF_HAS_TYPE_SOURCES(Z_REF_P(property))) ZEND_REF_DEL_TYPE_SOURCE(Z_REF_P(property), info);
}

// Most tables have the least size. As a constant, that saves asking the heap for it.
[[gnu::always_inline]] inline void deallocate_array(zend_array* array, bool is_list) {
    constexpr size_t list_size = HT_PACKED_SIZE_EX(HT_MIN_SIZE, HT_MIN_MASK);
    constexpr size_t map_size = HT_SIZE_EX(HT_MIN_SIZE, HT_SIZE_TO_MASK(HT_MIN_SIZE));
    void* table = HT_GET_DATA_ADDR(array);
    LIKELY(array->nTableSize == HT_MIN_SIZE) ? deallocate(table, is_list ? list_size : map_size) : deallocate(table);
    deallocate(array, sizeof(zend_array));
}

[[gnu::noinline]] bool free_any_array(zend_array* array) {
    bool is_plain = EXPECTED(array->pDestructor == ZVAL_PTR_DTOR && !HT_HAS_ITERATORS(array) && HT_IS_INITIALIZED(array));
    if (!is_plain) return zend_array_destroy(array), !EG(exception);
    GC_REMOVE_FROM_BUFFER(array);
    GC_TYPE_INFO(array) = GC_NULL;
    if (HT_IS_PACKED(array)) {
        for (Value element : elements_of(array)) {
            if (is_counted(element)) drop_part(element.counted);
        }
        deallocate_array(array, true);
    } else {
        bool owns_keys = !HT_HAS_STATIC_KEYS_ONLY(array);
        for (Bucket& bucket : std::span(array->arData, array->nNumUsed)) {
            if (Z_REFCOUNTED(bucket.val)) drop_part(Z_COUNTED(bucket.val));
            if (owns_keys && !Z_ISUNDEF(bucket.val) && bucket.key && !ZSTR_IS_INTERNED(bucket.key) && !GC_DELREF(bucket.key))
                deallocate(bucket.key);
        }
        deallocate_array(array, false);
    }
    return !EG(exception);
}

// What has no counted parts is freed with no call, and so with no registers to save.
[[gnu::noinline]] bool free_array(zend_array* array) {
    constexpr uint32_t most_checked = 4;
    bool is_plain_list = (HT_FLAGS(array) & (HASH_FLAG_PACKED | ~HASH_FLAG_MASK)) == HASH_FLAG_PACKED;
    if (!is_plain_list || GC_TYPE_INFO(array) != GC_ARRAY || array->nNumUsed - 1 >= most_checked) return free_any_array(array);
    std::span elements = elements_of(array);
    size_t size = elements.size();
    uint32_t types = elements[0].type | elements[size / 2].type | elements[(size - 1) / 2].type | elements[size - 1].type;
    if ((types & Z_TYPE_FLAGS_MASK) || UNEXPECTED(array->nTableSize != HT_MIN_SIZE || heap->is_custom))
        return free_any_array(array);
    return deallocate_array(array, true), true;
}

bool has_only_own_parts(zend_object* object) {
    return !object->properties && !(GC_FLAGS(object) & (IS_OBJ_WEAKLY_REFERENCED | IS_OBJ_FREE_CALLED));
}

// Destructors that run meanwhile must not find the object, and its handle is free only after them.
[[gnu::always_inline]] inline void retire(zend_object* object, auto free_parts) {
    uint32_t handle = object->handle;
    EG(objects_store).object_buckets[handle] = SET_OBJ_INVALID(object);
    GC_ADD_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED | IS_OBJ_FREE_CALLED);
    GC_SET_REFCOUNT(object, 1);
    free_parts();
    ZEND_OBJECTS_STORE_ADD_TO_FREE_LIST(handle);
}

[[gnu::noinline]] void free_other_object(zend_object* object) {
    if (object->handlers != closure_handlers || !has_only_own_parts(object)) return zend_objects_store_del(object);
    auto* closure = reinterpret_cast<Closure*>(object);
    zend_op_array& function = closure->function.op_array;
    bool is_plain = function.type == ZEND_USER_FUNCTION && function.refcount &&
                    !(function.fn_flags & (ZEND_ACC_FAKE_CLOSURE | ZEND_ACC_HEAP_RT_CACHE));
    if (!is_plain) return zend_objects_store_del(object);

    retire(object, [&] {
        if (zend_array* variables = function.static_variables) free_any_array(variables);
        function.static_variables = nullptr;
        ZEND_MAP_PTR_INIT(function.static_variables_ptr, nullptr);
        // It may be all that is left of a file that has ended.
        if (EXPECTED(*function.refcount > 1)) {
            --*function.refcount;
            zend_string_release_ex(function.function_name, false);
        } else {
            destroy_op_array(&function);
        }
        if (closure->bound_this) drop_part(closure->bound_this.counted);
        GC_REMOVE_FROM_BUFFER(object);
        deallocate(object, size_of_closure);
    });
}

[[gnu::noinline]] bool free_object_and_parts(zend_object* object) {
    retire(object, [&]() __attribute__((always_inline)) {
        with_property_count(object->ce, [&](uint32_t count) __attribute__((always_inline)) {
#pragma GCC unroll 4
            for (zval& property : std::span(object->properties_table, count)) {
                if (!Z_REFCOUNTED(property)) continue;
                if (UNEXPECTED(Z_ISREF(property))) unbind(object, &property);
                drop_part(Z_COUNTED(property));
            }
            GC_REMOVE_FROM_BUFFER(object);
            deallocate(object, size_of_object(count));
        });
    });
    return !EG(exception);
}

[[gnu::noinline]] bool free_unusual(zend_refcounted* counted) {
    GC_TYPE(counted) == IS_OBJECT ? free_other_object(reinterpret_cast<zend_object*>(counted)) : rc_dtor_func(counted);
    return !EG(exception);
}

[[gnu::noinline]] bool free_object(zend_object* object) {
    Class owner = object->ce;
    bool is_plain = EXPECTED(object->handlers == &std_object_handlers && !owner->create_object && !owner->destructor &&
                             has_only_own_parts(object) && !(owner->ce_flags & ZEND_ACC_USE_GUARDS) && !is_lazy(object));
    if (!is_plain) return free_unusual(reinterpret_cast<zend_refcounted*>(object));
    if (GC_INFO(object) || UNEXPECTED(heap->is_custom)) return free_object_and_parts(object);

    return with_property_count(owner, [&](uint32_t count) __attribute__((always_inline)) {
        if (count > most_unrolled) return free_object_and_parts(object);
#pragma GCC unroll 4
        for (zval& property : std::span(object->properties_table, count)) {
            if (Z_REFCOUNTED(property)) return free_object_and_parts(object);
        }
        uint32_t handle = object->handle;
        return_to_bin(object, bin_for(size_of_object(count)));
        ZEND_OBJECTS_STORE_ADD_TO_FREE_LIST(handle);
        return true;
    });
}

[[gnu::noinline]] bool free_reference(zend_reference* reference) {
    if (Z_REFCOUNTED(reference->val)) drop_part(Z_COUNTED(reference->val));
    deallocate(reference, sizeof(zend_reference));
    return !EG(exception);
}

[[gnu::noinline]] bool free_long_string(zend_refcounted* string) { return _efree(string), true; }

inline bool free_counted(zend_refcounted* counted) {
    switch (GC_TYPE(counted)) {
    case IS_STRING:
        if (uint32_t bin = bin_of(page_of(counted)); EXPECTED(bin != no_bin)) return return_to_bin(counted, bin), true;
        return free_long_string(counted);
    case IS_OBJECT: return free_object(reinterpret_cast<zend_object*>(counted));
    case IS_ARRAY: return free_array(reinterpret_cast<zend_array*>(counted));
    case IS_REFERENCE: return free_reference(reinterpret_cast<zend_reference*>(counted));
    default: return free_unusual(counted);
    }
}

[[gnu::noinline]] bool note_possible_root(zend_refcounted* counted) {
    gc_check_possible_root(counted);
    return !EG(exception);
}

}  // namespace

bool destroy(zend_refcounted* counted) { return free_counted(counted); }

void destroy_quietly(zend_refcounted* counted) {
    is_quiet = true;
    free_counted(counted);
    is_quiet = false;
}

bool drop_counted(zend_refcounted* counted) {
    if (--counted->gc.refcount == 0) return destroy(counted);
    return EXPECTED(GC_TYPE_INFO(counted) != GC_REFERENCE && !GC_MAY_LEAK(counted)) || note_possible_root(counted);
}

}  // namespace php
