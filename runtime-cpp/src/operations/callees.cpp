#include <php-aot/archive.h>
#include <php-aot/arrays.h>
#include <php-aot/callees.h>

#include "../engine/class_cache.h"
#include "../engine/step.h"
#include "../engine/versions.h"
#include "builtins/entries.h"
#include "invocation.h"
#include "keys.h"
#include "magic.h"
#include "objects.h"

namespace php {
namespace {

// Null for what only the VM can call, or refuse.
PER_REQUEST ClassCache<zend_function*> methods, public_methods;

// Runs an instruction that pushes a call, and takes that off the VM's stack again.
Callee pushed_by(Step& step) {
    step.without_result().run();
    Frame* call = step.call();
    if (!call) return {};
    Callee callee{call->func, Z_PTR(call->This), ZEND_CALL_INFO(call) & ~ZEND_CALL_ALLOCATED, entry_of(call->func)};
    zend_vm_stack_free_call_frame(call);
    if (!EG(exception)) return callee;
    discard(callee);
    return {};
}

bool is_static(const zend_function* function) { return function->common.fn_flags & ZEND_ACC_STATIC; }
bool can_cache(const zend_function* function) {
    return !(function->common.fn_flags & (ZEND_ACC_CALL_VIA_TRAMPOLINE | ZEND_ACC_NEVER_CACHE));
}

zend_function* function_named(const char* name, size_t length) {
    return static_cast<zend_function*>(zend_hash_str_find_ptr_lc(EG(function_table), name, length));
}

[[gnu::noinline]] Callee find_method_on_vm(Value object, Value name, uint32_t flags) {
    Step step(ZEND_INIT_METHOD_CALL);
    return pushed_by(
        step.consume(Step::first, flags & ZEND_CALL_RELEASE_THIS ? object : copy(object)).borrow(Step::second, name));
}

[[gnu::noinline]] Callee find_static_method_on_vm(Class owner, Value name) {
    Step step(ZEND_INIT_STATIC_METHOD_CALL);
    return pushed_by(step.owner(Step::first, owner).borrow(Step::second, name));
}

Site site_for(Class key, zend_function* function, Entry entry) {
    return {key, {.function = function}, {.entry = entry}, {is_static(function) ? key : nullptr}};
}

zend_function* no_constructor() {
    return reinterpret_cast<zend_function*>(const_cast<zend_internal_function*>(&zend_pass_function));
}

bool runs_on_instance_of(Frame* frame, Class owner) {
    return has_this(frame) && instanceof_function(Z_OBJCE(frame->This), owner);
}

Entry best_entry(zend_function* function) {
    return function->type == ZEND_INTERNAL_FUNCTION ? entry_of_builtin(function) : entry_of(function);
}

// Zend interns only the lower-case name. With the declared one too, the caches will know a computed name next time.
void intern_name(const zend_function* method) {
    if (!method || !can_cache(method)) return;
    zend_string_init_interned(ZSTR_VAL(method->common.function_name), ZSTR_LEN(method->common.function_name), false);
}

zend_function* look_up_public_method(Class owner, zend_string* name) {
    auto* method = static_cast<zend_function*>(zend_hash_find_ptr_lc(&owner->function_table, name));
    constexpr uint32_t telling = ZEND_ACC_PUBLIC | ZEND_ACC_STATIC | ZEND_ACC_CHANGED | ZEND_ACC_ABSTRACT;
    return method && (method->common.fn_flags & telling) == ZEND_ACC_PUBLIC ? method : nullptr;
}

// Null unless the name means the same instance method to all code.
zend_function* public_method(Value object, Value name) {
    if (tag(object) != IS_OBJECT || tag(name) != IS_STRING || object.object->handlers->get_method != zend_std_get_method)
        return nullptr;
    auto look_up = [&] { return look_up_public_method(object.object->ce, name.string); };
    if (!is_counted(name)) return public_methods.get(object.object->ce, name.string, look_up);
    zend_function* method = look_up();
    intern_name(method);
    return method;
}

struct Method {
    zend_function* function;
    Value object;
};

// Its function is null unless it is an object with `__invoke`, or a pair of an object and a public method's name.
Method method_in(Value callable) {
    if (tag(callable) == IS_OBJECT) {
        bool is_plain = callable.object->handlers == &std_object_handlers;
        return {is_plain ? public_method(callable, literal(ZSTR_KNOWN(ZEND_STR_MAGIC_INVOKE))) : nullptr, callable};
    }
    Slot *object = packed_element(callable, integer(0)), *name = packed_element(callable, integer(1));
    if (!object || !name || callable.array->nNumOfElements != 2) return {};
    return {public_method(*object, interned_if_known(*name)), *object};
}

// For a plain callee that is no closure.
Callee with_own_object(Callee callee) {
    if (!callee.target) return callee;
    GC_ADDREF(static_cast<zend_object*>(callee.target));
    return with_flag(callee, owns_this);
}

[[gnu::noinline]] Callee learn_method(Value object, Value name, Site* site, uint32_t flags) {
    name = interned_if_known(name);
    if (tag(object) != IS_OBJECT || name.type != IS_INTERNED_STRING_EX) {
        if (zend_function* method = public_method(object, name)) return {method, object.object, flags, entry_of(method)};
        Callee found = find_method_on_vm(object, name, flags);
        intern_name(found.function);
        return found;
    }
    Class actual = object.object->ce;
    auto unknown = [] { return nullptr; };
    zend_function* method = methods.get(actual, name.string, unknown);
    if (UNEXPECTED(!method)) {
        if (Callee magic = magic_method(object.object, name.string, flags)) return magic;
        Callee found = find_method_on_vm(object, name, flags);
        bool is_same_object =
            found && found.target == (is_static(found.function) ? static_cast<void*>(actual) : object.object);
        if (is_same_object && can_cache(found.function)) methods.get(actual, name.string, unknown) = found.function;
        return found;
    }
    if (UNEXPECTED(is_static(method))) {
        return !(flags & ZEND_CALL_RELEASE_THIS) || release(object) ? Callee{method, actual, 0, entry_of(method)} : Callee{};
    }
    if (site) remember(site, site_for(actual, method, best_entry(method)));
    return {method, object.object, flags, entry_of(method)};
}

}  // namespace

void discard_callee(zend_function* function, void* target, uint32_t flags) {
    if (flags & ZEND_CALL_RELEASE_THIS) OBJ_RELEASE(static_cast<zend_object*>(target));
    if (flags & ZEND_CALL_CLOSURE) {
        OBJ_RELEASE(ZEND_CLOSURE_OBJECT(function));
    } else if (function->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE) {
        zend_string_release(function->common.function_name);
        zend_free_trampoline(function);
    }
}

bool look_up_function(zend_string* name, bool has_fallback, Site* site) {
    zend_function* found = function_named(ZSTR_VAL(name), ZSTR_LEN(name));
    if (!found && has_fallback) {
        const char* global_name = strrchr(ZSTR_VAL(name), '\\') + 1;
        found = function_named(global_name, strlen(global_name));
    }
    if (found) {
        *site = site_for(nullptr, found, best_entry(found));
    } else {
        zend_throw_error(nullptr, "Call to undefined function %s()", ZSTR_VAL(name));
    }
    return found;
}

bool means_global_function_slowly(zend_string* name, Site* site) {
    site->extra = !function_named(ZSTR_VAL(name), ZSTR_LEN(name));
    return site->extra;
}

Callee find_method_slowly(Value object, Value name, Site* site, uint32_t flags) {
    Site* held = site && tag(object) == IS_OBJECT ? recall_and_adapt(site, object.object->ce) : nullptr;
    return held ? cached_callee(held, object.object, flags) : learn_method(object, name, site, flags);
}

void look_up_own_method(Frame* frame, zend_string* name, Site* site) {
    auto* method = static_cast<zend_function*>(zend_hash_find_ptr_lc(&own_class(frame)->function_table, name));
    *site = site_for(nullptr, method, entry_of(method));
}

Callee find_static_method_slowly(Frame* frame, Class owner, Value name, Site* site, bool forwards) {
    if (Site* held = site ? known(site, owner) : nullptr) {
        if (held->accepted) return cached_callee(held, forwards ? called_class(frame) : owner, 0);
        if (runs_on_instance_of(frame, owner)) return cached_callee(held, Z_OBJ(frame->This), borrows_this);
    }
    Callee found = name.type == IS_INTERNED_STRING_EX ? magic_static_method(owner, name.string) : Callee{};
    if (!found && !(found = find_static_method_on_vm(owner, name))) return found;
    if (site && can_cache(found.function) && !(found.function->common.scope->ce_flags & ZEND_ACC_TRAIT)) {
        remember(site, site_for(owner, found.function, found.entry));
    }
    if (forwards && is_static(found.function)) found.target = called_class(frame);
    return found;
}

Callee find_constructor_slowly(Instance instance, Site* site) {
    zend_object* object = instance.object;
    if (Site* held = recall_and_adapt(site, object->ce)) return cached_callee(held, object, borrows_this);
    zend_function* constructor = object->handlers->get_constructor(object);
    if (EG(exception)) return {};
    Callee found{constructor ? constructor : no_constructor(), object, borrows_this,
                 constructor ? entry_of(constructor) : call_nothing};
    if (object->handlers->get_constructor != zend_std_get_constructor) return found;
    Site contents = site_for(object->ce, found.function, found.entry);
    contents.mold = mold_of(object->ce);
    remember(site, contents);
    return found;
}

Callee find_inherited_constructor(Frame* frame, Class owner) {
    zend_function* constructor = owner->constructor;
    if (constructor && !(constructor->common.fn_flags & ZEND_ACC_PRIVATE) && runs_on_instance_of(frame, owner)) {
        return {constructor, Z_OBJ(frame->This), borrows_this, entry_of(constructor)};
    }
    return find_static_method_on_vm(owner, undefined);
}

Callee find_parent_hook(zend_string* property, bool sets) {
    return pushed_by(Step(parent_hook_opcode).constant(Step::first, property).number(Step::second, sets));
}

Callee plain_callee(Value callable) {
    if (is_closure(callable)) return callee_in(callable);
    if (tag(callable) == IS_STRING) {
        Slot* exact = Key(callable.string, 0).find(EG(function_table));
        auto* function = exact ? reinterpret_cast<zend_function*>(exact->target)
                               : function_named(ZSTR_VAL(callable.string), ZSTR_LEN(callable.string));
        return function ? Callee{function, nullptr, ZEND_CALL_DYNAMIC, entry_of(function)} : Callee{};
    }
    auto [method, object] = method_in(callable);
    return method ? Callee{method, object.object, borrows_this | ZEND_CALL_DYNAMIC, entry_of(method)} : Callee{};
}

Callee find_callable_slowly(Value callable) {
    if (Callee callee = plain_callee(callable)) return with_own_object(callee);
    return pushed_by(Step(ZEND_INIT_DYNAMIC_CALL).borrow(Step::second, callable));
}

Callee find_callback(zend_string* caller, Value callable) {
    if (is_closure(callable)) return find_callable(callable);
    if (Callee callee = plain_callee(callable)) return with_own_object(callee);
    return pushed_by(Step(ZEND_INIT_USER_CALL).constant(Step::first, caller).borrow(Step::second, callable));
}

bool is_plainly_callable(Value value) { return is_closure(value) || method_in(value).function; }

Value callee_as_closure(Callee callee) {
    Step step(ZEND_CALLABLE_CONVERT);
    return step.open_call(zend_vm_stack_push_call_frame(callee.flags, callee.function, 0, callee.target)).value();
}

}  // namespace php
