#include "offsets.h"

#include "invocation.h"

namespace php {
namespace {

// Null unless native code can call it.
zend_function* method_of(zend_object* object, zend_function* zend_class_arrayaccess_funcs::*which, uint32_t count) {
    const zend_class_arrayaccess_funcs* methods = object->ce->arrayaccess_funcs_ptr;
    return methods && can_call_directly(object, methods->*which, count) ? methods->*which : nullptr;
}

// A handler may run code that drops every other owner of the object.
Value holding(zend_object* object, auto work) {
    Value held = copy(value_of(object)), result = work();
    release(held);
    return unless_thrown(result);
}

}  // namespace

Value read_offset(zend_object* object, Value key, Mode mode) {
    zend_function* getter = mode == Mode::read ? method_of(object, &zend_class_arrayaccess_funcs::zf_offsetget, 1) : nullptr;
    if (getter) return call_directly(object, getter, key);
    return holding(object, [&] {
        Slot made{undefined};
        zval* found = object->handlers->read_dimension(object, zval_at(key), int(mode), zval_at(made));
        Value result = !found ? null : found == zval_at(made) ? unwrapped(made) : dereference(slot_at(found));
        return result ? result : null;
    });
}

Value test_offset(zend_object* object, Value key, Test test) {
    zend_function* tester = test == Test::is_set ? method_of(object, &zend_class_arrayaccess_funcs::zf_offsetexists, 1) : nullptr;
    if (tester) return as_flag(call_directly(object, tester, key));
    bool is_there = object->handlers->has_dimension(object, zval_at(key), int(test));
    return unless_thrown(boolean(is_there == (test == Test::is_set)));
}

Value assign_offset(zend_object* object, Value key, Value value, bool is_wanted) {
    return holding(object, [&] {
        if (zend_function* setter = method_of(object, &zend_class_arrayaccess_funcs::zf_offsetset, 2)) {
            release(call_directly(object, setter, key ? key : null, value));
        } else {
            object->handlers->write_dimension(object, key ? zval_at(key) : nullptr, zval_at(value));
        }
        return is_wanted ? value : (release(value), null);
    });
}

}  // namespace php
