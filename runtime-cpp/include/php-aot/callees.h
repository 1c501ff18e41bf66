// Finding what a call calls.
#pragma once

#include "classes.h"

namespace php {

struct Callee {
    zend_function* function;
    // The object, or else the class that `static` means.
    void* target;
    // Zend's call flags. They say whether the callee owns the object, and the closure that the function is in.
    uint32_t flags;

    [[gnu::always_inline]] explicit operator bool() const { return function; }
};

constexpr uint32_t borrows_this = ZEND_CALL_HAS_THIS, owns_this = ZEND_CALL_HAS_THIS | ZEND_CALL_RELEASE_THIS;

SLOW_PATH void discard(Callee callee);

// A slow path returns its callee through memory. This keeps the fast path's in registers.
FAST_PATH Callee rebuilt(const Callee& callee) { return {callee.function, callee.target, callee.flags}; }

FAST_PATH zend_function* cached_function(Site* site) {
    if (!site->value) __builtin_unreachable();
    return static_cast<zend_function*>(site->value);
}

SLOW_PATH zend_function* look_up_function(zend_string* name, bool has_fallback, Site* site);

FAST_PATH Callee find_function(zend_string* name, Site* site) {
    return {EXPECTED(site->value) ? static_cast<zend_function*>(site->value) : look_up_function(name, false, site), nullptr, 0};
}

// Tries the name without its namespace too.
FAST_PATH Callee find_namespaced_function(zend_string* name, Site* site) {
    return {EXPECTED(site->value) ? static_cast<zend_function*>(site->value) : look_up_function(name, true, site), nullptr, 0};
}

SLOW_PATH bool means_global_function_slowly(zend_string* name, Site* site);

// Whether no function had this namespaced name when the site was first reached.
FAST_PATH bool means_global_function(zend_string* name, Site* site) {
    return EXPECTED(site->extra) || means_global_function_slowly(name, site);
}

// `flags` say whether the object is consumed. The site learns only instance methods.
Callee find_method_slowly(Value object, Value name, Site* site, uint32_t flags);

FAST_PATH Callee find_method(Value object, Value name, Site* site, uint32_t flags) {
    if (!site || UNEXPECTED(tag(object) != IS_OBJECT || object.object->ce != site->key)) {
        return rebuilt(find_method_slowly(object, name, site, flags));
    }
    return {cached_function(site), object.object, flags};
}

FAST_PATH Callee find_method(Value object, Value name, Site* site) { return find_method(object, name, site, owns_this); }

FAST_PATH Callee find_method_of_this(Frame* frame, Value name, Site* site) {
    return find_method(value_of(Z_OBJ(frame->This)), name, site, borrows_this);
}

// The site's `extra` is its class again, if the method is static.
Callee find_static_method_slowly(Frame* frame, Class owner, Value name, Site* site, bool forwards);

// `self::` and `parent::` forward the class that `static` means.
FAST_PATH Callee find_static_method(Frame* frame, Class owner, Value name, Site* site, bool forwards) {
    if (!site || site->extra != uintptr_t(owner)) return rebuilt(find_static_method_slowly(frame, owner, name, site, forwards));
    return {cached_function(site), forwards ? called_class(frame) : owner, 0};
}

Callee find_constructor(Instance instance);
Callee find_inherited_constructor(Frame* frame, Class owner);
Callee find_parent_hook(zend_string* property, bool sets);
Callee find_callable(Value callable);
// For `call_user_func` and its like, which `caller` names.
Callee find_callback(zend_string* caller, Value callable);
Value callee_as_closure(Callee callee);

}  // namespace php
