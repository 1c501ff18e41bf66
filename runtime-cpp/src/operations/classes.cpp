#include <php-aot/archive.h>
#include <php-aot/classes.h>

#include "../engine/step.h"

namespace php {
namespace {

Class fetch_class(Value name_or_object, uint32_t flags) {
    if (tag(name_or_object) == IS_OBJECT) return name_or_object.object->ce;
    if (tag(name_or_object) == IS_STRING) {
        // An autoloader may change the variable that holds the name.
        Class found = zend_fetch_class(copy(name_or_object).string, flags);
        release(name_or_object);
        return EG(exception) ? nullptr : found;
    }
    Step step(ZEND_FETCH_CLASS);
    step.number(Step::first, flags).borrow(Step::second, name_or_object);
    return step.run() ? Class(step.result().lval) : nullptr;
}

// A class's ancestors are loaded before it is, so the answer lasts even if `name` is not loaded yet.
[[gnu::noinline]] bool learn_instance_of(Class actual, zend_string* name, Site* site) {
    Class wanted = zend_lookup_class_ex(name, nullptr, ZEND_FETCH_CLASS_NO_AUTOLOAD);
    remember(site, {actual, {}, {wanted && instanceof_function(actual, wanted)}, nullptr});
    return site->extra;
}

}  // namespace

Class load_class(zend_string* name, Site* site) {
    Class found = zend_fetch_class_by_name(name, nullptr, ZEND_FETCH_CLASS_EXCEPTION);
    site->key = found;
    return found;
}

Class missing_scope(Scope scope) { return zend_fetch_class(nullptr, int(scope) | ZEND_FETCH_CLASS_EXCEPTION); }

Class dynamic_class_slowly(Value name_or_object) { return fetch_class(name_or_object, ZEND_FETCH_CLASS_EXCEPTION); }

Value scope_class_name(Frame* frame, Scope scope) {
    if (scope == Scope::called && own_class(frame)) return copy(value_of(called_class(frame)->name));
    return Step(ZEND_FETCH_CLASS_NAME).number(Step::first, uint32_t(scope)).value();
}

Value object_class_name(Value object) {
    if (tag(object) == IS_OBJECT) return copy(value_of(object.object->ce->name));
    return Step(ZEND_FETCH_CLASS_NAME).borrow(Step::first, object).value();
}

Value current_class_name(Frame* frame) {
    return copy(value_of(own_class(frame) ? own_class(frame)->name : ZSTR_EMPTY_ALLOC()));
}

Value class_constant_slowly(Class owner, zend_string* name, Site* site) {
    if (Site* held = recall_and_adapt(site, owner)) return *static_cast<Slot*>(held->value);
    // The instruction caches the class and the value, as a site does, unless the constant is deprecated.
    Site found{};
    Value result =
        Step(ZEND_FETCH_CLASS_CONSTANT).owner(Step::first, owner).constant(Step::second, name).cache(&found).value();
    if (found.key) remember(site, found);
    release(result);
    if (!result) return thrown;
    return slot_at(&static_cast<zend_class_constant*>(zend_hash_find_ptr(CE_CONSTANTS_TABLE(owner), name))->value);
}

Value dynamic_class_constant(Class owner, Value name) {
    return Step(ZEND_FETCH_CLASS_CONSTANT).owner(Step::first, owner).borrow(Step::second, name).value();
}

Value global_constant_slowly(zend_string* name, bool has_fallback, Site* site) {
    zval* found = zend_get_constant_ex(name, nullptr, has_fallback ? IS_CONSTANT_UNQUALIFIED_IN_NAMESPACE : 0);
    if (!found || EG(exception)) return thrown;
    if (!(ZEND_CONSTANT_FLAGS(reinterpret_cast<zend_constant*>(found)) & CONST_DEPRECATED)) site->value = found;
    return slot_at(found);
}

bool instance_of(Value value, Class wanted) {
    return tag(value) == IS_OBJECT && instanceof_function(value.object->ce, wanted);
}

bool instance_of_slowly(Class actual, zend_string* name, Site* site) {
    Site* held = recall_and_adapt(site, actual);
    return EXPECTED(held) ? held->extra : learn_instance_of(actual, name, site);
}

Value instance_of_dynamic(Value value, Value name_or_object) {
    Class wanted =
        fetch_class(name_or_object, ZEND_FETCH_CLASS_NO_AUTOLOAD | ZEND_FETCH_CLASS_EXCEPTION | ZEND_FETCH_CLASS_SILENT);
    return unless_thrown(boolean(wanted && instance_of(value, wanted)));
}

Value constructed_slowly(Instance instance) {
    gc_check_possible_root(reinterpret_cast<zend_refcounted*>(instance.object));
    return unless_thrown(value_of(instance.object));
}

void discard(Instance instance) {
    zend_object_store_ctor_failed(instance.object);
    OBJ_RELEASE(instance.object);
}

}  // namespace php
