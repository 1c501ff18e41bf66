// Calls of `__get`, `__set`, `__call` and `__callStatic` in native code, for names that a class does not have at all.
#pragma once

#include <php-aot/callees.h>

#include <optional>

namespace php {

// These give nothing where the object's handlers have to be asked. The value is consumed otherwise.
std::optional<Value> read_by_magic(Value object, Value name);
std::optional<Value> assign_by_magic(Value object, Value name, Value value);

// The name is interned. False where the VM has to find the method.
Callee magic_method(zend_object* object, zend_string* name, uint32_t flags);
Callee magic_static_method(Class owner, zend_string* name);

}  // namespace php
