// Classes, constants, and new objects.
#pragma once

#include "frame.h"

namespace php {

enum class Scope { own = ZEND_FETCH_CLASS_SELF, parent = ZEND_FETCH_CLASS_PARENT, called = ZEND_FETCH_CLASS_STATIC };

SLOW_PATH Class load_class(zend_string* name, Site* site);

FAST_PATH Class named_class(zend_string* name, Site* site) {
    return EXPECTED(site->key) ? Class(site->key) : load_class(name, site);
}

Class scope_class(Frame* frame, Scope scope);
Class dynamic_class(Value name_or_object);
Value scope_class_name(Frame* frame, Scope scope);
Value object_class_name(Value object);
Value current_class_name(Frame* frame);

Value class_constant_slowly(Class owner, zend_string* name, Site* site);

FAST_PATH Value class_constant(Class owner, zend_string* name, Site* site) {
    return EXPECTED(site->key == owner) ? *static_cast<Slot*>(site->value) : class_constant_slowly(owner, name, site);
}

Value dynamic_class_constant(Class owner, Value name);

// With `has_fallback`, the name is tried without its namespace too.
SLOW_PATH Value global_constant_slowly(zend_string* name, bool has_fallback, Site* site);

FAST_PATH Value global_constant(zend_string* name, bool has_fallback, Site* site) {
    return EXPECTED(site->value) ? *static_cast<Slot*>(site->value) : global_constant_slowly(name, has_fallback, site);
}

bool instance_of(Value value, Class wanted);
bool instance_of_slowly(Class actual, zend_string* name, Site* site);
Value instance_of_dynamic(Value value, Value name_or_object);

FAST_PATH bool instance_of_named(Value value, zend_string* name, Site* site) {
    if (tag(value) != IS_OBJECT) return false;
    return value.object->ce == site->key ? site->extra : instance_of_slowly(value.object->ce, name, site);
}

// An object whose constructor has not returned. If that throws, the destructor does not run.
struct Instance {
    zend_object* object;

    [[gnu::always_inline]] explicit operator bool() const { return object; }
};

Instance instantiate(Class wanted);
FAST_PATH Value constructed(Instance instance) { return value_of(instance.object); }
SLOW_PATH void discard(Instance instance);

Value clone_object(Value object);

}  // namespace php
