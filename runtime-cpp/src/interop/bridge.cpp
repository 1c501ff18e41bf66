#include <php-aot/arrays.h>
#include <php-aot/interop/bridge.h>

#include <bit>
#include <unordered_map>

#include "../host/runs.h"
#include "../operations/text.h"
#include "guard.h"

namespace php {

bool has_fatal_error;

Value adapter_failed(Value result) {
    resume_fatal_error();
    discard(result);
    return thrown;
}

namespace {

namespace bridge = php_aot::bridge;

static_assert(uint8_t(bridge::Tag::integer) == IS_LONG && uint8_t(bridge::Tag::object) == IS_OBJECT);

Value ours(bridge::Value value) { return std::bit_cast<Value>(value); }

template <class Make>
bridge::Value made_by(Make make) {
    Value made = undefined;
    guarded([&] { made = make(); });
    return std::bit_cast<bridge::Value>(made);
}

Class find_class(const char* name) {
    Value text = new_string(name);
    Class found = zend_fetch_class(text.string, ZEND_FETCH_CLASS_DEFAULT | ZEND_FETCH_CLASS_EXCEPTION);
    release(text);
    return found;
}

struct Handle {
    const bridge::HandleClass* kind;
    void* pointer;
};

// The class is declared in PHP, so its objects have no room for a pointer.
auto& handles = *new std::unordered_map<zend_object*, Handle>;

void free_handle(zend_object* object) {
    Handle handle = handles.extract(object).mapped();
    handle.kind->destroy(handle.pointer);
    zend_object_std_dtor(object);
    resume_fatal_error();
}

bool attach(zend_object* object, Handle handle) {
    static const zend_object_handlers handlers = [] {
        zend_object_handlers own = std_object_handlers;
        own.free_obj = free_handle;
        own.clone_obj = nullptr;
        own.compare = zend_objects_not_comparable;
        return own;
    }();
    if (object->handlers != &std_object_handlers) {
        bool has_one = object->handlers == &handlers;
        zend_throw_error(nullptr, has_one ? "%s object has a native value already"
                                          : "%s extends a built-in class, so it cannot hold a native value",
                         ZSTR_VAL(object->ce->name));
        return false;
    }
    object->handlers = &handlers;
    return handles.emplace(object, handle).second;
}

}  // namespace

extern "C" {

uint64_t php_aot_current_run() { return current_run; }

bridge::Bytes php_aot_bytes_of(bridge::Value string) { return {ZSTR_VAL(ours(string).string), ZSTR_LEN(ours(string).string)}; }

int64_t php_aot_list_size(bridge::Value array) {
    return zend_array_is_list(ours(array).array) ? int64_t(zend_hash_num_elements(ours(array).array)) : -1;
}

bridge::Value php_aot_element(bridge::Value list, size_t index) {
    return std::bit_cast<bridge::Value>(referent(slot_at(zend_hash_index_find(ours(list).array, index))));
}

void* php_aot_pointer_in(bridge::Value object, const bridge::HandleClass* wanted, uint32_t position) {
    bool is_object = tag(ours(object)) == IS_OBJECT;
    auto found = is_object ? handles.find(ours(object).object) : handles.end();
    if (found != handles.end() && found->second.kind == wanted) return found->second.pointer;
    guarded([&] {
        if (position == 0) return zend_throw_error(nullptr, "%s object was not made by native code", wanted->name);
        zend_argument_type_error(position, "must be a %s that native code has made", wanted->name);
    });
    return nullptr;
}

bridge::Value php_aot_new_string(const char* data, size_t size) {
    return made_by([&] { return new_string({data, size}); });
}

bridge::Value php_aot_new_list(size_t capacity) {
    return made_by([&] { return capacity ? new_array(MIN(capacity, UINT32_MAX), true) : empty_array(); });
}

void php_aot_push(bridge::Value list, bridge::Value element) { array_push(ours(list), ours(element)); }

bridge::Value php_aot_new_handle(const bridge::HandleClass* wanted, void* pointer, bridge::Value constructed) {
    bridge::Value result = made_by([&] {
        if (EG(exception)) return thrown;
        if (tag(ours(constructed)) == IS_OBJECT) return attach(ours(constructed).object, {wanted, pointer}) ? null : thrown;
        Class declared = find_class(wanted->name);
        Value made = undefined;
        if (!declared || object_init_ex(zval_at(made), declared) == FAILURE) return thrown;
        return attach(made.object, {wanted, pointer}) ? made : unless_thrown(made);
    });
    if (!ours(result)) wanted->destroy(pointer);
    return result;
}

void php_aot_retain(bridge::Value value) { copy(ours(value)); }

void php_aot_release(bridge::Value value) {
    if (is_counted(ours(value))) guarded([&] { drop(ours(value)); });
}

bridge::Value php_aot_call(bridge::Value callable, bridge::Value* arguments, uint32_t count) {
    return made_by([&] {
        Value function = ours(callable), result = undefined;
        if (EG(exception) || !EG(current_execute_data)) return thrown;
        call_user_function(nullptr, nullptr, zval_at(function), zval_at(result), count, reinterpret_cast<zval*>(arguments));
        return unless_thrown(unwrapped(result));
    });
}

void php_aot_throw(const char* class_name, const char* message, size_t size) {
    guarded([&] {
        if (EG(exception)) return;
        zend_object* exception = zend_throw_exception(find_class(class_name), nullptr, 0);
        zend_update_property_stringl(zend_get_exception_base(exception), exception, ZEND_STRL("message"), message, size);
    });
}

void php_aot_refuse(uint32_t position, bool is_of_type, const char* requirement) {
    guarded([&] {
        Class kind = is_of_type ? zend_ce_type_error : zend_ce_value_error;
        if (EG(exception)) return;
        if (position == 0) return zend_throw_error(kind, "The result of a callback %s", requirement);
        zend_argument_error(kind, position, "%s", requirement);
    });
}

}  // extern "C"

}  // namespace php
