// Finding what a call calls. A site keeps the function and its entry.
#pragma once

#include "classes.h"
#include "unit.h"

namespace php {

struct Callee {
    zend_function* function;
    // The object, or else the class that `static` means.
    void* target;
    // Zend's call flags. They say whether the callee owns the object, and the closure that the function is in.
    uint32_t flags;
    Entry entry;

    [[gnu::always_inline]] explicit operator bool() const { return function; }
};

constexpr uint32_t borrows_this = ZEND_CALL_HAS_THIS, owns_this = ZEND_CALL_HAS_THIS | ZEND_CALL_RELEASE_THIS;
// It owns an object that is stored elsewhere too, and so is not for the cycle collector to hear of. Only the VM's
// instructions for passing arguments use that flag otherwise.
constexpr uint32_t shares_this = owns_this | ZEND_CALL_SEND_ARG_BY_REF;

// Passing a whole callee to a function would keep it out of registers.
SLOW_PATH void discard_callee(zend_function* function, void* target, uint32_t flags);
FAST_PATH void discard(Callee callee) { discard_callee(callee.function, callee.target, callee.flags); }

// The entries of what is not native code that takes calls.
Value call_internal(Frame* call);
Value call_on_vm(Frame* call);
Value call_nothing(Frame* call);

FAST_PATH Entry entry_of(zend_function* function) {
    if (function->type == ZEND_INTERNAL_FUNCTION) return call_internal;
    const NativeFunction* native = native_of(function);
    return EXPECTED(native && native->takes_calls) ? native->entry : call_on_vm;
}

// A slow path returns its callee through memory. This keeps the fast path's in registers.
FAST_PATH Callee rebuilt(const Callee& callee) { return {callee.function, callee.target, callee.flags, callee.entry}; }

FAST_PATH Callee cached_callee(Site* site, void* target, uint32_t flags) {
    if (!site->function) __builtin_unreachable();
    return {site->function, target, flags, site->entry};
}

SLOW_PATH bool look_up_function(zend_string* name, bool has_fallback, Site* site);

FAST_PATH Callee find_function(Name name, Site* site) {
    return EXPECTED(site->function) || look_up_function(name, false, site) ? cached_callee(site, nullptr, 0) : Callee{};
}

// Tries the name without its namespace too.
FAST_PATH Callee find_namespaced_function(Name name, Site* site) {
    return EXPECTED(site->function) || look_up_function(name, true, site) ? cached_callee(site, nullptr, 0) : Callee{};
}

SLOW_PATH bool means_global_function_slowly(zend_string* name, Site* site);

// Whether no function had this namespaced name when the site was first reached.
FAST_PATH bool means_global_function(Name name, Site* site) {
    return EXPECTED(site->extra) || means_global_function_slowly(name, site);
}

FAST_PATH bool is_builtin(Callee callee) { return EXPECTED(callee.function->type == ZEND_INTERNAL_FUNCTION); }

// `flags` say whether the object is consumed. The site learns only instance methods.
Callee find_method_slowly(Value object, Value name, Site* site, uint32_t flags);

FAST_PATH Callee find_method(Value object, Value name, Site* site, uint32_t flags) {
    if (!site || UNEXPECTED(tag(object) != IS_OBJECT || object.object->ce != site->key)) {
        return rebuilt(find_method_slowly(object, name, site, flags));
    }
    return cached_callee(site, object.object, flags);
}

FAST_PATH Callee find_method(Value object, Value name, Site* site) { return find_method(object, name, site, owns_this); }
// For an object that has just been read from a property or an element.
FAST_PATH Callee find_method_of_stored(Value object, Value name, Site* site) {
    return find_method(object, name, site, shares_this);
}
// For an object that stays where it is until the call has ended.
FAST_PATH Callee find_method_of_borrowed(Value object, Value name, Site* site) {
    return find_method(object, name, site, borrows_this);
}

FAST_PATH Callee find_method_of_this(Frame* frame, Value name, Site* site) {
    return find_method(value_of(Z_OBJ(frame->This)), name, site, borrows_this);
}

SLOW_PATH void look_up_own_method(Frame* frame, zend_string* name, Site* site);

// For a method of the running code's class that no subclass can replace.
FAST_PATH Callee own_method(Frame* frame, Name name, Site* site) {
    if (UNEXPECTED(!site->function)) look_up_own_method(frame, name, site);
    return cached_callee(site, Z_OBJ(frame->This), borrows_this);
}

FAST_PATH Callee own_static_method(Frame* frame, Name name, Site* site) {
    if (UNEXPECTED(!site->function)) look_up_own_method(frame, name, site);
    return cached_callee(site, called_class(frame), 0);
}

// The site's `accepted` is its class again, if the method is static.
Callee find_static_method_slowly(Frame* frame, Class owner, Value name, Site* site, bool forwards);

// `self::` and `parent::` forward the class that `static` means.
FAST_PATH Callee find_static_method(Frame* frame, Class owner, Value name, Site* site, bool forwards) {
    if (!site || !LIKELY(site->accepted == owner)) return rebuilt(find_static_method_slowly(frame, owner, name, site, forwards));
    return cached_callee(site, forwards ? called_class(frame) : owner, 0);
}

Callee find_constructor_slowly(Instance instance, Site* site);

FAST_PATH Callee find_constructor(Instance instance, Site* site) {
    if (UNEXPECTED(instance.object->ce != site->key)) return rebuilt(find_constructor_slowly(instance, site));
    return cached_callee(site, instance.object, borrows_this);
}

// Zend's `zend_closure`, which is private.
struct Closure {
    zend_object object;
    zend_function function;
    Slot bound_this;
    Class called;
};

FAST_PATH bool is_closure(Value value) { return tag(value) == IS_OBJECT && value.object->ce == zend_ce_closure; }

// It does not own the closure.
FAST_PATH Callee callee_in(Value value) {
    auto* closure = reinterpret_cast<Closure*>(value.object);
    zend_function* function = &closure->function;
    uint32_t flags = ZEND_CALL_DYNAMIC | (function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE);
    if (!closure->bound_this) return {function, closure->called, flags, entry_of(function)};
    return {function, closure->bound_this.object, flags | borrows_this, entry_of(function)};
}

Callee find_callable_slowly(Value callable);

FAST_PATH Callee find_callable(Value callable) {
    if (UNEXPECTED(!is_closure(callable))) return rebuilt(find_callable_slowly(callable));
    Callee callee = callee_in(copy(as_object(callable)));
    callee.flags |= ZEND_CALL_CLOSURE;
    return callee;
}

Callee find_inherited_constructor(Frame* frame, Class owner);
Callee find_parent_hook(zend_string* property, bool sets);
// For `call_user_func` and its like, which `caller` names.
Callee find_callback(zend_string* caller, Value callable);
Value callee_as_closure(Callee callee);

}  // namespace php
