// Zend's iterators. For a class that implements `Iterator` in native code, these call its methods directly.
#pragma once

#include <zend_interfaces.h>

#include "invocation.h"

namespace php {

class Iterator {
public:
    explicit Iterator(zend_object_iterator* own) : own(own) {
        // PHP 8.2 gives the two different result types.
        bool is_users = reinterpret_cast<void*>(own->funcs->valid) == reinterpret_cast<void*>(zend_user_it_valid);
        methods = is_users ? user().ce->iterator_funcs_ptr : nullptr;
    }

    void rewind() const {
        if (!own->funcs->rewind) return;
        is_direct(own->funcs->rewind == zend_user_it_rewind, &Methods::zf_rewind) ? move(methods->zf_rewind)
                                                                                  : own->funcs->rewind(own);
    }

    void advance() const {
        is_direct(own->funcs->move_forward == zend_user_it_move_forward, &Methods::zf_next) ? move(methods->zf_next)
                                                                                            : own->funcs->move_forward(own);
    }

    // False too if it threw.
    bool is_valid() const {
        if (is_direct(true, &Methods::zf_valid)) return as_flag(call(methods->zf_valid)).type == IS_TRUE;
        return own->funcs->valid(own) == SUCCESS && !EG(exception);
    }

    // It is the iterator's. Null if there is none.
    zval* current() const {
        bool asks = is_direct(own->funcs->get_current_data == zend_user_it_get_current_data, &Methods::zf_current);
        if (!asks || !Z_ISUNDEF(user().value)) return own->funcs->get_current_data(own);
        slot_at(&user().value) = call(methods->zf_current);
        return &user().value;
    }

    // Undefined if there is none.
    Value key() const {
        if (is_direct(own->funcs->get_current_key == zend_user_it_get_current_key, &Methods::zf_key))
            return call(methods->zf_key);
        Slot key{integer(own->index)};
        if (own->funcs->get_current_key) own->funcs->get_current_key(own, zval_at(key));
        return key;
    }

private:
    using Methods = zend_class_iterator_funcs;

    zend_user_iterator& user() const { return *reinterpret_cast<zend_user_iterator*>(own); }

    bool is_direct(bool is_usual, zend_function* Methods::*method) const {
        return methods && is_usual && can_call_directly(Z_OBJ(own->data), methods->*method);
    }

    Value call(zend_function* method) const { return call_directly(Z_OBJ(own->data), method); }

    void move(zend_function* method) const {
        if (replace(slot_at(&user().value), undefined)) release(call(method));
    }

    zend_object_iterator* own;
    const Methods* methods;
};

}  // namespace php
