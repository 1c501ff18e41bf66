// Calls from the host, and the values that pass.
#include <php-aot/exports.h>

#include "../host/runs.h"
#include "../operations/text.h"
#include "lifetime.h"

namespace php::exports {
namespace {

// What the host has for an object. It may outlast the run that the object belongs to.
struct HostObject {
    zend_object* object;
    uint64_t run;
};

bool look_up(Target& target) {
    HashTable* functions = EG(function_table);
    if (*target.class_name) {
        Value name = new_string(target.class_name);
        target.owner = zend_lookup_class(name.string);
        release(name);
        if (!target.owner) return false;
        functions = &target.owner->function_table;
    }
    target.function = static_cast<zend_function*>(zend_hash_str_find_ptr(functions, target.name, strlen(target.name)));
    return target.function || !*target.name;
}

bool find(Target& target) {
    if (EG(exception)) return false;
    if (target.run == current_run) return true;
    if (!look_up(target) && !EG(exception)) run_file(target.file);
    if (EG(exception)) return false;
    if (look_up(target)) {
        target.run = current_run;
    } else {
        zend_throw_error(nullptr, "%s did not declare %s", target.file, *target.class_name ? target.class_name : target.name);
    }
    return !EG(exception);
}

Value invoke(zend_function* function, zend_object* object, Class scope, std::initializer_list<Value> arguments) {
    Value result = undefined;
    auto* first = reinterpret_cast<zval*>(const_cast<Value*>(arguments.begin()));
    zend_call_known_function(function, object, scope, zval_at(result), arguments.size(), first, nullptr);
    return unwrapped(result);
}

// A subclass may have its own.
Value invoke_method(const Target& target, Value object, std::initializer_list<Value> arguments) {
    if (tag(object) != IS_OBJECT || !instanceof_function(object.object->ce, target.owner)) {
        zend_type_error("The object is not a %s", ZSTR_VAL(target.owner->name));
        return thrown;
    }
    Class actual = object.object->ce;
    void* method = actual == target.owner ? target.function
                                          : zend_hash_str_find_ptr(&actual->function_table, target.name, strlen(target.name));
    return invoke(static_cast<zend_function*>(method), object.object, actual, arguments);
}

Value after_releasing(std::initializer_list<Value> arguments, Value result) {
    for (Value argument : arguments) drop(argument);
    return unless_thrown(result);
}

template <class Scalar>
Scalar scalar_of(Value value) {
    if constexpr (std::is_same_v<Scalar, bool>) return value.type == IS_TRUE;
    return value.type == IS_DOUBLE ? Scalar(value.dval) : Scalar(value.lval);
}

template <class Scalar>
void scalar_to_host(Value value, Scalar* result, bool* has_result) {
    if (!value) return;
    *result = value.type == IS_NULL ? Scalar() : scalar_of<Scalar>(value);
    if (has_result) *has_result = value.type != IS_NULL;
}

template <class Element>
void list_to_host(Value list, Element** result, size_t* count, uint32_t accepted, const char* type) {
    if (!list) return;
    if (list.type == IS_NULL) return void((*result = nullptr, *count = 0));
    size_t size = zend_hash_num_elements(list.array), text_size = 0;
    auto element_at = [&](size_t index) { return referent(slot_at(zend_hash_index_find(list.array, index))); };
    bool fits = zend_array_is_list(list.array);
    for (size_t index = 0; fits && index < size; ++index) {
        fits = is_type(element_at(index), accepted);
        if (tag(element_at(index)) == IS_STRING) text_size += ZSTR_LEN(element_at(index).string) + 1;
    }
    if (fits) {
        auto* elements = static_cast<Element*>(pecalloc(1, size * sizeof(Element) + text_size + 1, true));
        [[maybe_unused]] char* text = reinterpret_cast<char*>(elements + size);
        for (size_t index = 0; index < size; ++index) {
            if constexpr (std::is_same_v<Element, php_aot_string>) {
                elements[index] = {text, ZSTR_LEN(element_at(index).string)};
                text = put(text, text_of(element_at(index))) + 1;
            } else {
                elements[index] = scalar_of<Element>(element_at(index));
            }
        }
        *result = elements, *count = size;
    } else {
        zend_type_error("The result must be a list<%s>", type);
    }
    drop(list);
}

}  // namespace

Value call(Target& target, Value object, std::initializer_list<Value> arguments) {
    Value result = thrown;
    if (find(target)) {
        bool takes_object = target.owner && !(target.function->common.fn_flags & ZEND_ACC_STATIC);
        result = takes_object ? invoke_method(target, object, arguments)
                              : invoke(target.function, nullptr, target.owner, arguments);
    }
    drop(object);
    return after_releasing(arguments, result);
}

Value construct(Target& target, std::initializer_list<Value> arguments) {
    Value made = undefined;
    if (find(target) && object_init_ex(zval_at(made), target.owner) == SUCCESS) {
        zend_function* constructor = made.object->handlers->get_constructor(made.object);
        if (constructor) drop(invoke(constructor, made.object, target.owner, arguments));
        if (EG(exception)) zend_object_store_ctor_failed(made.object);
    }
    return after_releasing(arguments, made);
}

Value from_host(php_aot_string text) { return text.data ? new_string({text.data, text.size}) : null; }

Value object_from_host(const void* object) {
    auto* held = static_cast<const HostObject*>(object);
    if (!held) return null;
    if (held->run == current_run) return copy(value_of(held->object));
    zend_throw_error(nullptr, "The object ended when PHP stopped");
    return thrown;
}

void to_host(Value value, int64_t* result, bool* has_result) { scalar_to_host(value, result, has_result); }
void to_host(Value value, double* result, bool* has_result) { scalar_to_host(value, result, has_result); }
void to_host(Value value, bool* result, bool* has_result) { scalar_to_host(value, result, has_result); }

void to_host(Value value, php_aot_string* result) {
    if (!value) return;
    *result = {};
    if (value.type == IS_NULL) return;
    *result = {zend_strndup(ZSTR_VAL(value.string), ZSTR_LEN(value.string)), ZSTR_LEN(value.string)};
    release(value);
}

void to_host(Value value, int64_t** result, size_t* count) { list_to_host(value, result, count, may_be_int, "int"); }
void to_host(Value value, double** result, size_t* count) {
    list_to_host(value, result, count, may_be_int | may_be_float, "float");
}
void to_host(Value value, bool** result, size_t* count) { list_to_host(value, result, count, may_be_bool, "bool"); }
void to_host(Value value, php_aot_string** result, size_t* count) { list_to_host(value, result, count, may_be_string, "string"); }

void object_to_host(Value value, void* address_of_result) {
    if (!value) return;
    *static_cast<void**>(address_of_result) = value.type == IS_NULL ? nullptr : new HostObject{value.object, current_run};
}

php_aot_error* release_object(void* object) {
    auto* held = static_cast<HostObject*>(object);
    bool is_alive = held && held->run == run_in_progress;
    php_aot_error* error = is_alive ? enter([&] { drop(value_of(held->object)); }) : nullptr;
    if (!error || error->kind != PHP_AOT_WRONG_THREAD) delete held;
    return error;
}

}  // namespace php::exports
