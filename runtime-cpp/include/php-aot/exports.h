// What the generated C functions of a library are made of.
#pragma once

#include <initializer_list>

#include "arrays.h"
#include "frame.h"
#include "library.h"

namespace php::exports {

php_aot_error* start();
php_aot_error* stop();

// Runs `work` inside PHP, and turns whatever has gone wrong there into an error.
php_aot_error* enter(void (*work)(void*), void* context);

template <class Work>
php_aot_error* enter(Work work) {
    return enter([](void* context) { (*static_cast<Work*>(context))(); }, &work);
}

struct Target {
    // It is run if nothing has declared the function or class yet.
    const char* file;
    // The first is empty for a function. The second is in lower case, and empty for `new`.
    const char *class_name, *name;
    // What those have been found to be, in this run.
    uint64_t run = 0;
    Class owner = nullptr;
    zend_function* function = nullptr;
};

// These consume their values, of which one may have failed. `object` is null for a function or a static method.
Value call(Target& target, Value object, std::initializer_list<Value> arguments);
Value construct(Target& target, std::initializer_list<Value> arguments);

// Arguments. A null pointer gives null.

inline Value from_host(int64_t number) { return integer(number); }
inline Value from_host(double number) { return real(number); }
inline Value from_host(bool holds) { return boolean(holds); }
Value from_host(php_aot_string text);
Value object_from_host(const void* object);

template <class Scalar>
Value optional_from_host(const Scalar* scalar) {
    return scalar ? from_host(*scalar) : null;
}

template <class Element>
Value list_from_host(const Element* elements, size_t count) {
    if (count == 0) return empty_array();
    Value list = new_array(MIN(count, UINT32_MAX), true);
    for (size_t index = 0; index < count; ++index) array_push(list, from_host(elements[index]));
    return list;
}

// Results. These consume the value, and store nothing if the call has failed.

inline void to_host(Value value) { drop(value); }
void to_host(Value value, int64_t* result, bool* has_result = nullptr);
void to_host(Value value, double* result, bool* has_result = nullptr);
void to_host(Value value, bool* result, bool* has_result = nullptr);
void to_host(Value value, php_aot_string* result);
void to_host(Value value, int64_t** result, size_t* count);
void to_host(Value value, double** result, size_t* count);
void to_host(Value value, bool** result, size_t* count);
void to_host(Value value, php_aot_string** result, size_t* count);
void object_to_host(Value value, void* address_of_result);

php_aot_error* release_object(void* object);

}  // namespace php::exports
