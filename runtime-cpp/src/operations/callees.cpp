#include <php-aot/callees.h>

#include "../engine/class_cache.h"
#include "../engine/step.h"
#include "../engine/versions.h"

namespace php {
namespace {

// Null for what only the VM can call, or refuse.
ClassCache<zend_function*> methods;

// Runs an instruction that pushes a call, and takes that off the VM's stack again.
Callee pushed_by(Step& step) {
    step.without_result().run();
    Frame* call = step.call();
    if (!call) return {};
    Callee callee{call->func, Z_PTR(call->This), ZEND_CALL_INFO(call) & ~ZEND_CALL_ALLOCATED};
    zend_vm_stack_free_call_frame(call);
    if (!EG(exception)) return callee;
    discard(callee);
    return {};
}

bool is_static(const zend_function* function) { return function->common.fn_flags & ZEND_ACC_STATIC; }
bool can_cache(const zend_function* function) { return !(function->common.fn_flags & (ZEND_ACC_CALL_VIA_TRAMPOLINE | ZEND_ACC_NEVER_CACHE)); }

zend_function* function_named(const char* name, size_t length) {
    return static_cast<zend_function*>(zend_hash_str_find_ptr_lc(EG(function_table), name, length));
}

[[gnu::noinline]] Callee find_method_on_vm(Value object, Value name, uint32_t flags) {
    Step step(ZEND_INIT_METHOD_CALL);
    return pushed_by(step.consume(Step::first, flags == owns_this ? object : copy(object)).borrow(Step::second, name));
}

[[gnu::noinline]] Callee find_static_method_on_vm(Class owner, Value name) {
    Step step(ZEND_INIT_STATIC_METHOD_CALL);
    return pushed_by(step.owner(Step::first, owner).borrow(Step::second, name));
}

bool runs_on_instance_of(Frame* frame, Class owner) { return has_this(frame) && instanceof_function(Z_OBJCE(frame->This), owner); }

}  // namespace

void discard(Callee callee) {
    if (callee.flags & ZEND_CALL_RELEASE_THIS) OBJ_RELEASE(static_cast<zend_object*>(callee.target));
    if (callee.flags & ZEND_CALL_CLOSURE) {
        OBJ_RELEASE(ZEND_CLOSURE_OBJECT(callee.function));
    } else if (callee.function->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE) {
        zend_string_release(callee.function->common.function_name);
        zend_free_trampoline(callee.function);
    }
}

zend_function* look_up_function(zend_string* name, bool has_fallback, Site* site) {
    zend_function* found = function_named(ZSTR_VAL(name), ZSTR_LEN(name));
    if (!found && has_fallback) {
        const char* global_name = strrchr(ZSTR_VAL(name), '\\') + 1;
        found = function_named(global_name, strlen(global_name));
    }
    if (!found) zend_throw_error(nullptr, "Call to undefined function %s()", ZSTR_VAL(name));
    site->value = found;
    return found;
}

bool means_global_function_slowly(zend_string* name, Site* site) {
    site->extra = !function_named(ZSTR_VAL(name), ZSTR_LEN(name));
    return site->extra;
}

Callee find_method_slowly(Value object, Value name, Site* site, uint32_t flags) {
    if (tag(object) != IS_OBJECT || name.type != IS_INTERNED_STRING_EX) return find_method_on_vm(object, name, flags);
    Class actual = object.object->ce;
    auto unknown = [] { return nullptr; };
    zend_function* method = methods.get(actual, name.string, unknown);
    if (UNEXPECTED(!method)) {
        Callee found = find_method_on_vm(object, name, flags);
        bool is_same_object = found && found.target == (is_static(found.function) ? static_cast<void*>(actual) : object.object);
        if (is_same_object && can_cache(found.function)) methods.get(actual, name.string, unknown) = found.function;
        return found;
    }
    if (UNEXPECTED(is_static(method))) return flags != owns_this || release(object) ? Callee{method, actual, 0} : Callee{};
    if (site) *site = {actual, {method}, 0};
    return {method, object.object, flags};
}

Callee find_static_method_slowly(Frame* frame, Class owner, Value name, Site* site, bool forwards) {
    if (site && site->key == owner && runs_on_instance_of(frame, owner)) return {cached_function(site), Z_OBJ(frame->This), borrows_this};
    Callee found = find_static_method_on_vm(owner, name);
    if (!found) return found;
    if (site && can_cache(found.function) && !(found.function->common.scope->ce_flags & ZEND_ACC_TRAIT)) {
        *site = {owner, {found.function}, is_static(found.function) ? uintptr_t(owner) : 0};
    }
    if (forwards && is_static(found.function)) found.target = called_class(frame);
    return found;
}

Callee find_constructor(Instance instance) {
    zend_object* object = instance.object;
    zend_function* constructor = object->ce->constructor;
    bool is_open = !constructor || (constructor->common.fn_flags & ZEND_ACC_PUBLIC);
    if (UNEXPECTED(!is_open || object->handlers->get_constructor != zend_std_get_constructor)) {
        constructor = object->handlers->get_constructor(object);
        if (EG(exception)) return {};
    }
    // Releasing the object after the call shows it to the cycle collector.
    if (constructor) return {constructor, copy(value_of(object)).object, owns_this};
    return {reinterpret_cast<zend_function*>(const_cast<zend_internal_function*>(&zend_pass_function)), nullptr, 0};
}

Callee find_inherited_constructor(Frame* frame, Class owner) {
    zend_function* constructor = owner->constructor;
    if (constructor && !(constructor->common.fn_flags & ZEND_ACC_PRIVATE) && runs_on_instance_of(frame, owner)) {
        return {constructor, Z_OBJ(frame->This), borrows_this};
    }
    return find_static_method_on_vm(owner, undefined);
}

Callee find_parent_hook(zend_string* property, bool sets) {
    return pushed_by(Step(parent_hook_opcode).constant(Step::first, property).number(Step::second, sets));
}

Callee find_callable(Value callable) {
    if (UNEXPECTED(tag(callable) != IS_OBJECT || callable.object->ce != zend_ce_closure)) {
        return pushed_by(Step(ZEND_INIT_DYNAMIC_CALL).borrow(Step::second, callable));
    }
    Class called;
    zend_function* function;
    zend_object* object;
    callable.object->handlers->get_closure(copy(callable).object, &called, &function, &object, false);
    uint32_t flags = ZEND_CALL_DYNAMIC | ZEND_CALL_CLOSURE | (function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE);
    return object ? Callee{function, object, flags | borrows_this} : Callee{function, called, flags};
}

Callee find_callback(zend_string* caller, Value callable) {
    return pushed_by(Step(ZEND_INIT_USER_CALL).constant(Step::first, caller).borrow(Step::second, callable));
}

Value callee_as_closure(Callee callee) {
    Step step(ZEND_CALLABLE_CONVERT);
    return step.open_call(zend_vm_stack_push_call_frame(callee.flags, callee.function, 0, callee.target)).value();
}

}  // namespace php
