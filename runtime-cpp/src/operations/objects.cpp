// Making the commonest objects. Zend's own functions serve every kind, through pointers.
#include "objects.h"

#include <php-aot/arrays.h>

#include <algorithm>
#include <span>

#include "../engine/step.h"
#include "../engine/versions.h"

namespace php {
namespace {

constexpr uint32_t has_no_instances = ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT | ZEND_ACC_IMPLICIT_ABSTRACT_CLASS |
                                      ZEND_ACC_EXPLICIT_ABSTRACT_CLASS | ZEND_ACC_ENUM;

bool has_plain_instances(Class wanted) {
    uint32_t flags = wanted->ce_flags & (has_no_instances | ZEND_ACC_USE_GUARDS | ZEND_ACC_CONSTANTS_UPDATED);
    return EXPECTED(flags == ZEND_ACC_CONSTANTS_UPDATED && !wanted->create_object && wanted->type == ZEND_USER_CLASS);
}

[[gnu::noinline]] Instance instantiate_slowly(Class wanted) {
    zval made;
    return {object_init_ex(&made, wanted) == SUCCESS ? Z_OBJ(made) : nullptr};
}

// Null unless copying its declared properties is all there is to it.
zend_object* plain_clone(zend_object* original) {
    Class owner = original->ce;
    if (original->handlers != &std_object_handlers || original->properties || owner->clone || is_lazy(original) ||
        !has_plain_instances(owner))
        return nullptr;
    std::span properties(reinterpret_cast<Slot*>(original->properties_table), owner->default_properties_count);
    if (std::ranges::any_of(properties, [](Value it) { return is_reference(it); })) return nullptr;
    auto* made = static_cast<zend_object*>(allocate(size_of_object(properties.size())));
    zval* next = made->properties_table;
    for (Slot& property : properties) copy(property), *next++ = *zval_at(property);
    start_life(made, owner);
    return made;
}

}  // namespace

uint64_t mold_of(Class owner) {
    const zval* defaults = owner->default_properties_table;
    uint32_t count = owner->default_properties_count;
    bool is_plain = has_plain_instances(owner) && !owner->destructor && CE_DEFAULT_PROPERTIES_TABLE(owner) == defaults;
    if (!is_plain || count > Mold::most_properties) return 0;
    Mold mold{uint16_t(count), 0, 0, bool(owner->constructor)};
    for (uint32_t index = 0; index < count; ++index) {
        const zval* property = defaults + index;
        if (Z_REFCOUNTED_P(property)) return 0;
        mold.unset |= (Z_ISUNDEF_P(property) && Z_PROP_FLAG_P(property) == IS_PROP_UNINIT) << index;
        mold.nulls |= (Z_TYPE_P(property) == IS_NULL) << index;
    }
    return as_word(mold);
}

Instance instantiate(Class wanted) {
    if (UNEXPECTED(!has_plain_instances(wanted))) return instantiate_slowly(wanted);
    zend_object* object = with_property_count(wanted, [&](uint32_t count) __attribute__((always_inline)) {
        auto* made = static_cast<zend_object*>(allocate(size_of_object(count)));
        const zval* defaults = CE_DEFAULT_PROPERTIES_TABLE(wanted);
#pragma GCC unroll 4
        for (uint32_t index = 0; index < count; ++index) {
            if (UNEXPECTED(Z_REFCOUNTED(defaults[index]))) GC_ADDREF(Z_COUNTED(defaults[index]));
            made->properties_table[index] = defaults[index];
        }
        return made;
    });
    start_life(object, wanted);
    return {object};
}

Value clone_object(Value object) {
    if (zend_object* made = tag(object) == IS_OBJECT ? plain_clone(object.object) : nullptr) return value_of(made);
    zend_object_clone_obj_t make = tag(object) == IS_OBJECT ? object.object->handlers->clone_obj : nullptr;
    const zend_function* hook = make ? object.object->ce->clone : nullptr;
    if (make && (!hook || (hook->common.fn_flags & ZEND_ACC_PUBLIC))) return unless_thrown(value_of(make(object.object)));
    return Step(ZEND_CLONE).borrow(Step::first, object).value();
}

Value closure_as_before(const zend_op_array& function, Class scope, Class called, Value bound_this) {
    void* cache = ZEND_MAP_PTR_GET(function.run_time_cache);
    bool has_own_cache = !cache || function.scope != scope || (function.fn_flags & ZEND_ACC_HEAP_RT_CACHE);
    if (UNEXPECTED(!closure_handlers || has_own_cache || !function.refcount || (bound_this && !scope))) return undefined;

    auto* closure = static_cast<Closure*>(allocate(size_of_closure));
    zend_op_array& own = closure->function.op_array = function;
    ++*own.refcount;
    zend_string_addref(own.function_name);
    own.fn_flags |= scope ? ZEND_ACC_PUBLIC : 0;
    if (own.static_variables) own.static_variables = duplicate(own.static_variables).array;
    ZEND_MAP_PTR_INIT(own.static_variables_ptr, own.static_variables);
    closure->bound_this = copy(bound_this);
    closure->called = called;
    start_life(&closure->object, zend_ce_closure);
    closure->object.handlers = closure_handlers;
    return value_of(&closure->object);
}

}  // namespace php
