// What adapters may ask of the runtime. It names nothing of Zend's, so that users' headers meet none of its macros.
// `runtime-rust/src/bridge.rs` declares the same.
//
// No function here leaves by `longjmp`. One that fails gives undefined, null or false, and the adapter then returns
// undefined: the runtime has the exception, or the fatal error, and goes on with it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace php_aot::bridge {

// Zend's numbers for the types.
enum class Tag : std::uint8_t { undefined, null, no, yes, integer, real, string, array, object };

// The same two words as `php::Value`.
struct Value {
    std::uint64_t bits, type;

    Tag tag() const { return Tag(type); }
};

struct Bytes {
    const char* data;
    std::size_t size;
};

// A PHP class whose objects hold pointers. It is known by its address.
struct HandleClass {
    const char* name;
    void (*destroy)(void* pointer);
};

extern "C" {

// Differs for each start of PHP. It is 0 unless PHP is running, on this thread.
std::uint64_t php_aot_current_run();

Bytes php_aot_bytes_of(Value string);
// -1 if the array is no list.
std::int64_t php_aot_list_size(Value array);
// Borrowed.
Value php_aot_element(Value list, std::size_t index);
void* php_aot_pointer_in(Value object, const HandleClass* wanted, std::uint32_t position);

Value php_aot_new_string(const char* data, std::size_t size);
Value php_aot_new_list(std::size_t capacity);
// Consumes the element.
void php_aot_push(Value list, Value element);
// Gives a new object, or null after filling `constructed` if that is an object. If it fails, it destroys the pointer.
Value php_aot_new_handle(const HandleClass* wanted, void* pointer, Value constructed);

void php_aot_retain(Value value);
void php_aot_release(Value value);

// Borrows the arguments.
Value php_aot_call(Value callable, Value* arguments, std::uint32_t count);

// These two do nothing if there is an exception already.
void php_aot_throw(const char* class_name, const char* message, std::size_t size);
// A `TypeError` or a `ValueError`. The position of an argument starts at 1, and 0 stands for a callback's result.
void php_aot_refuse(std::uint32_t position, bool is_of_type, const char* requirement);

}  // extern "C"

}  // namespace php_aot::bridge
