// Classes, constants, and new objects.
#pragma once

#include "sites.h"

namespace php {

enum class Scope { own = ZEND_FETCH_CLASS_SELF, parent = ZEND_FETCH_CLASS_PARENT, called = ZEND_FETCH_CLASS_STATIC };

SLOW_PATH Class load_class(zend_string* name, Site* site);

FAST_PATH Class named_class(Name name, Site* site) {
    return EXPECTED(site->key) ? Class(site->key) : load_class(name, site);
}

// Null if there is none.
FAST_PATH Class class_in_scope(Frame* frame, Scope scope) {
    Class own = own_class(frame);
    return scope == Scope::called ? called_class(frame) : scope == Scope::parent && own ? own->parent : own;
}

SLOW_PATH Class missing_scope(Scope scope);

FAST_PATH Class scope_class(Frame* frame, Scope scope) {
    Class found = class_in_scope(frame, scope);
    return EXPECTED(found) ? found : missing_scope(scope);
}

Class dynamic_class_slowly(Value name);

FAST_PATH Class dynamic_class(Value name_or_object) {
    return is_surely(name_or_object, IS_OBJECT) ? name_or_object.object->ce : dynamic_class_slowly(name_or_object);
}

Value scope_class_name(Frame* frame, Scope scope);
Value object_class_name(Value object);
Value current_class_name(Frame* frame);

Value class_constant_slowly(Class owner, zend_string* name, Site* site);

FAST_PATH Value class_constant(Class owner, Name name, Site* site) {
    return EXPECTED(site->key == owner) ? *static_cast<Slot*>(site->value) : class_constant_slowly(owner, name, site);
}

Value dynamic_class_constant(Class owner, Value name);

// With `has_fallback`, the name is tried without its namespace too.
SLOW_PATH Value global_constant_slowly(zend_string* name, bool has_fallback, Site* site);

FAST_PATH Value global_constant(Name name, bool has_fallback, Site* site) {
    return EXPECTED(site->value) ? *static_cast<Slot*>(site->value) : global_constant_slowly(name, has_fallback, site);
}

bool instance_of(Value value, Class wanted);
bool instance_of_slowly(Class actual, zend_string* name, Site* site);
Value instance_of_dynamic(Value value, Value name_or_object);

FAST_PATH bool instance_of_named(Value value, Name name, Site* site) {
    if (tag(value) != IS_OBJECT) return false;
    return LIKELY(value.object->ce == site->key) ? site->extra : instance_of_slowly(value.object->ce, name, site);
}

// An object whose constructor has not returned. If that throws, the destructor does not run.
struct Instance {
    zend_object* object;

    [[gnu::always_inline]] explicit operator bool() const { return object; }
};

Instance instantiate(Class wanted);
Value constructed_slowly(Instance instance);

// The cycle collector has to hear of an object that its constructor has stored somewhere.
FAST_PATH Value constructed(Instance instance) {
    return EXPECTED(instance.object->gc.refcount == 1) ? value_of(instance.object) : constructed_slowly(instance);
}

SLOW_PATH void discard(Instance instance);

Value clone_object(Value object);

}  // namespace php
