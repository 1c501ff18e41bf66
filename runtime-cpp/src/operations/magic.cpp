#include "magic.h"

#include "../engine/class_cache.h"
#include "../engine/versions.h"
#include "invocation.h"
#include "keys.h"

namespace php {
namespace {

// The flags by which Zend keeps a magic method from calling itself for the same property.
constexpr uint32_t is_getting = 1, is_setting = 2;

PER_REQUEST ClassCache<bool> missing_methods;

bool lacks_property(zend_object* object, zend_string* name) {
    Key key(name, 0);
    // The names of private properties start so, and cannot be asked for.
    return *ZSTR_VAL(name) && !is_lazy(object) && !key.find(&object->ce->properties_info) &&
           !(object->properties && key.find(object->properties));
}

std::optional<Value> call_guarded(zend_function* zend_class_entry::*which, uint32_t flag, Value object, Value name,
                                  auto... rest) {
    if (tag(object) != IS_OBJECT || tag(name) != IS_STRING) return {};
    zend_function* method = object.object->ce->*which;
    if (!can_call_directly(object.object, method, 1 + sizeof...(rest)) || !lacks_property(object.object, name.string)) return {};
    uint32_t& guard = *zend_get_property_guard(object.object, name.string);
    if (guard & flag) return {};
    Value held = copy(object);
    guard |= flag;
    Value result = call_directly(object.object, method, name, rest...);
    if (flag == is_setting) result = destroy_result(result);
    guard &= ~flag;
    return drop_inline(held) ? result : unless_thrown(result);
}

// The frame is that of a trampoline, which owns the name that was called.
Value call_magic_method(Frame* call) {
    zend_function* trampoline = call->func;
    uint32_t count = ZEND_CALL_NUM_ARGS(call);
    Value arguments = count ? new_array(count, true) : empty_array();
    for (uint32_t index = 0; index < count; ++index) array_push(arguments, slot(call, index));
    slot(call, 0) = value_of(trampoline->common.function_name);
    slot(call, 1) = arguments;
    ZEND_CALL_NUM_ARGS(call) = 2;
    Class scope = trampoline->common.scope;
    call->func = trampoline->common.fn_flags & ZEND_ACC_STATIC ? scope->__callstatic : scope->__call;
    zend_free_trampoline(trampoline);
    return entry_of(call->func)(call);
}

Callee by_trampoline(Class owner, zend_string* name, bool is_static, void* target, uint32_t flags) {
    zend_function* method = is_static ? owner->__callstatic : owner->__call;
    auto is_missing = [&] { return !zend_hash_find_ptr_lc(&owner->function_table, name); };
    if (!method || !takes_native_calls(method) || !missing_methods.get(owner, name, is_missing)) return {};
    return {zend_get_call_trampoline_func(owner, name, is_static), target, flags, call_magic_method};
}

}  // namespace

std::optional<Value> read_by_magic(Value object, Value name) {
    return call_guarded(&zend_class_entry::__get, is_getting, object, name);
}

std::optional<Value> assign_by_magic(Value object, Value name, Value value) {
    std::optional result = call_guarded(&zend_class_entry::__set, is_setting, object, name, value);
    if (!result) return {};
    release(value);
    return unless_thrown(null);
}

Callee magic_method(zend_object* object, zend_string* name, uint32_t flags) {
    return object->handlers == &std_object_handlers ? by_trampoline(object->ce, name, false, object, flags) : Callee{};
}

Callee magic_static_method(Class owner, zend_string* name) {
    // From one of its instances, the call would go to `__call`.
    bool is_plain = !owner->__call && !owner->get_static_method && !(owner->ce_flags & ZEND_ACC_TRAIT);
    return is_plain ? by_trampoline(owner, name, true, owner, 0) : Callee{};
}

}  // namespace php
