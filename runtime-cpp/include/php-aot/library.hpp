// What the C++ wrappers of every library that php-aot builds have in common. It needs C++17.
#ifndef PHP_AOT_LIBRARY_HPP
#define PHP_AOT_LIBRARY_HPP

#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "library.h"

namespace php_aot {

class Error : public std::runtime_error {
public:
    explicit Error(const php_aot_error& error)
        : runtime_error(error.message), kind(error.kind), code(error.code), class_name(error.class_name),
          file(error.file), line(error.line) {}

    php_aot_error_kind kind;
    int64_t code;
    std::string class_name, file;
    int64_t line;
};

namespace detail {

template <class Type>
using Result = std::unique_ptr<Type, void (*)(const void*)>;

inline void check(php_aot_error* error) {
    if (error) throw Error(*Result<php_aot_error>(error, php_aot_free));
}

// A null pointer would stand for PHP's null.
inline const char* bytes(std::string_view text) { return text.data() ? text.data() : ""; }

template <class Element>
std::unique_ptr<Element[]> elements(const std::vector<Element>& list) {
    auto copied = std::make_unique<Element[]>(list.size());
    std::copy(list.begin(), list.end(), copied.get());
    return copied;
}

inline std::unique_ptr<php_aot_string[]> elements(const std::vector<std::string>& list) {
    auto views = std::make_unique<php_aot_string[]>(list.size());
    std::transform(list.begin(), list.end(), views.get(),
                   [](const std::string& it) { return php_aot_string{it.data(), it.size()}; });
    return views;
}

inline std::string take(php_aot_string text) { return {Result<const char>(text.data, php_aot_free).get(), text.size}; }

template <class Element>
std::vector<Element> take(Element* list, size_t count) {
    Result<Element> owned(list, php_aot_free);
    return std::vector<Element>(list, list + count);
}

inline std::vector<std::string> take(php_aot_string* list, size_t count) {
    Result<php_aot_string> owned(list, php_aot_free);
    std::vector<std::string> strings;
    for (size_t index = 0; index < count; ++index) strings.emplace_back(list[index].data, list[index].size);
    return strings;
}

// A destructor has nowhere to report to.
template <auto release>
struct Releaser {
    template <class Object>
    void operator()(Object* object) const {
        php_aot_free(release(object));
    }
};

}  // namespace detail
}  // namespace php_aot

#endif
