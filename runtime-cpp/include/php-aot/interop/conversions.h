// C++ values to PHP's, and back.
#pragma once

#include <bit>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bridge.h"

namespace php_aot {

using bridge::Tag;
using bridge::Value;

// What a stub can declare.
struct Void;
struct Int;
struct Float;
struct Bool;
struct Text;
struct List;
struct Callable;
template <class Native>
struct Object;
template <class Kind>
struct Nullable;

// Leaves native code when PHP has an exception or a fatal error. It is no `std::exception`, so few handlers stop it.
struct Unwinding {};

// That of an argument, from 1. Otherwise 0.
using Position = std::uint32_t;

constexpr Value undefined{0, std::uint64_t(Tag::undefined)}, null{0, std::uint64_t(Tag::null)};

inline Value boxed(Value value) { return value; }
inline Value boxed(std::int64_t number) { return {std::uint64_t(number), std::uint64_t(Tag::integer)}; }
inline Value boxed(double number) { return {std::bit_cast<std::uint64_t>(number), std::uint64_t(Tag::real)}; }
inline Value boxed(bool holds) { return {0, std::uint64_t(holds ? Tag::yes : Tag::no)}; }

inline Value unless_failed(Value value) { return value.tag() != Tag::undefined ? value : throw Unwinding{}; }

[[noreturn]] inline void refuse(Position position, bool is_of_type, const std::string& requirement) {
    bridge::php_aot_refuse(position, is_of_type, requirement.c_str());
    throw Unwinding{};
}

inline void expect(bool holds, Position position, const char* type) {
    if (!holds) refuse(position, true, std::string(position ? "must hold values of type " : "must be of type ") + type);
}

class Owned {
public:
    explicit Owned(Value made) : value(unless_failed(made)) {}
    Owned(Owned&& other) noexcept : value(other.take()) {}
    ~Owned() { bridge::php_aot_release(value); }

    Value get() const { return value; }
    Value take() { return std::exchange(value, undefined); }

private:
    Value value;
};

// For each type that can pass: its `Kind`, and `from_php` or `to_php` or both. The first borrows.
template <class Type>
struct Conversion {};

template <class Type>
Value to_php(Type&& value) {
    return Conversion<std::decay_t<Type>>::to_php(std::forward<Type>(value));
}

template <class Type, class Kind>
concept HasKind = std::is_same_v<typename Conversion<std::decay_t<Type>>::Kind, Kind>;

template <class Type>
concept Integer = std::is_integral_v<Type> && !std::is_same_v<Type, bool>;

template <Integer Type>
struct Conversion<Type> {
    using Kind = Int;
    static constexpr std::int64_t least = std::numeric_limits<Type>::min(),
                                  greatest = sizeof(Type) < 8 ? std::int64_t(std::numeric_limits<Type>::max()) : INT64_MAX;

    static Type from_php(Value value, Position position) {
        expect(value.tag() == Tag::integer, position, "int");
        auto number = std::int64_t(value.bits);
        if (number < least || number > greatest)
            refuse(position, false, "must be between " + std::to_string(least) + " and " + std::to_string(greatest));
        return Type(number);
    }
    static Value to_php(Type number) { return boxed(std::int64_t(number)); }
};

template <class Type>
    requires std::is_enum_v<Type>
struct Conversion<Type> {
    using Kind = Int;
    static Type from_php(Value value, Position position) {
        return Type(Conversion<std::underlying_type_t<Type>>::from_php(value, position));
    }
    static Value to_php(Type number) { return boxed(std::int64_t(number)); }
};

template <std::floating_point Type>
struct Conversion<Type> {
    using Kind = Float;
    static Type from_php(Value value, Position position) {
        if (value.tag() == Tag::integer) return Type(std::int64_t(value.bits));
        expect(value.tag() == Tag::real, position, "float");
        return Type(std::bit_cast<double>(value.bits));
    }
    static Value to_php(Type number) { return boxed(double(number)); }
};

template <>
struct Conversion<bool> {
    using Kind = Bool;
    static bool from_php(Value value, Position position) {
        expect(value.tag() == Tag::yes || value.tag() == Tag::no, position, "bool");
        return value.tag() == Tag::yes;
    }
    static Value to_php(bool holds) { return boxed(holds); }
};

template <class Type>
    requires std::is_same_v<Type, std::string_view> || std::is_same_v<Type, std::string>
struct Conversion<Type> {
    using Kind = Text;
    static Type from_php(Value value, Position position) {
        expect(value.tag() == Tag::string, position, "string");
        auto [data, size] = bridge::php_aot_bytes_of(value);
        return {data, size};
    }
    static Value to_php(std::string_view text) { return unless_failed(bridge::php_aot_new_string(text.data(), text.size())); }
};

template <>
struct Conversion<const char*> {
    using Kind = Text;
    static const char* from_php(Value value, Position position) {
        std::string_view text = Conversion<std::string_view>::from_php(value, position);
        if (text.find('\0') != text.npos) refuse(position, false, "must not contain any null bytes");
        return text.data();
    }
    static Value to_php(const char* text) { return text ? Conversion<std::string_view>::to_php(text) : null; }
};

template <class Elements>
Value list_of(Elements&& elements) {
    Owned list(bridge::php_aot_new_list(elements.size()));
    for (auto&& element : elements) {
        using Element = typename std::decay_t<Elements>::value_type;
        bridge::php_aot_push(list.get(), Conversion<Element>::to_php(std::move(element)));
    }
    return list.take();
}

inline std::size_t size_of_list(Value list, Position position) {
    expect(list.tag() == Tag::array, position, "array");
    std::int64_t size = bridge::php_aot_list_size(list);
    if (size < 0) refuse(position, false, "must be a list");
    return size;
}

template <class Element>
    requires requires { typename Conversion<Element>::Kind; }
struct Conversion<std::vector<Element>> {
    using Kind = List;
    static std::vector<Element> from_php(Value list, Position position) {
        std::size_t size = size_of_list(list, position);
        std::vector<Element> elements;
        elements.reserve(size);
        for (std::size_t index = 0; index < size; ++index)
            elements.push_back(Conversion<Element>::from_php(bridge::php_aot_element(list, index), position));
        return elements;
    }
    static Value to_php(std::vector<Element> elements) { return list_of(elements); }
};

template <class Inner>
    requires requires { typename Conversion<Inner>::Kind; }
struct Conversion<std::optional<Inner>> {
    using Kind = Nullable<typename Conversion<Inner>::Kind>;
    static std::optional<Inner> from_php(Value value, Position position) {
        if (value.tag() == Tag::null) return {};
        return Conversion<Inner>::from_php(value, position);
    }
    static Value to_php(std::optional<Inner> value) { return value ? php_aot::to_php(std::move(*value)) : null; }
};

// `function` is null if `delete` is to be used.
template <class Native, auto function>
struct Freeing {
    static constexpr bool is_made_by_new = std::is_null_pointer_v<decltype(function)>;

    static void destroy(void* pointer) noexcept {
        if constexpr (is_made_by_new) {
            static_assert(sizeof(Native) > 0);
            delete static_cast<Native*>(pointer);
        } else {
            function(static_cast<Native*>(pointer));
        }
    }
};

// Generated for the type behind each handle class: a `Freeing` that has its `bridge::HandleClass`.
template <class Native>
struct Handle {};

template <class Native>
concept IsHandle = requires { Handle<Native>::declared; };

template <IsHandle Native>
Value handle_of(Native* owned, Value constructed = undefined) {
    return owned ? unless_failed(bridge::php_aot_new_handle(&Handle<Native>::declared, owned, constructed)) : null;
}

template <class Native>
    requires IsHandle<std::remove_const_t<Native>>
struct Conversion<Native*> {
    using Plain = std::remove_const_t<Native>;
    using Kind = Object<Plain>;
    static Native* from_php(Value object, Position position) {
        void* pointer = bridge::php_aot_pointer_in(object, &Handle<Plain>::declared, position);
        return pointer ? static_cast<Native*>(pointer) : throw Unwinding{};
    }
};

template <IsHandle Native>
    requires Handle<Native>::is_made_by_new
struct Conversion<std::unique_ptr<Native>> {
    using Kind = Object<Native>;
    static Value to_php(std::unique_ptr<Native> owned, Value constructed = undefined) {
        return handle_of(owned.release(), constructed);
    }
};

template <IsHandle Native>
    requires Handle<Native>::is_made_by_new
struct Conversion<Native> {
    using Kind = Object<Native>;
    static Value to_php(Native value, Value constructed = undefined) {
        return handle_of(new Native(std::move(value)), constructed);
    }
};

// Whether it points into the PHP value that it was made from.
template <class Type>
constexpr bool is_borrowed = std::is_pointer_v<Type> || std::is_same_v<Type, std::string_view>;
template <class Inner>
constexpr bool is_borrowed<std::optional<Inner>> = is_borrowed<Inner>;
template <class Element>
constexpr bool is_borrowed<std::vector<Element>> = is_borrowed<Element>;

template <class Result>
Result call_back(Value callable, const std::vector<Owned>& arguments) {
    static_assert(!is_borrowed<Result>, "a callback's result is freed at once, so its type has to own its content");
    std::vector<Value> values;
    for (const Owned& argument : arguments) values.push_back(argument.get());
    Owned result(bridge::php_aot_call(callable, values.data(), values.size()));
    if constexpr (!std::is_void_v<Result>) return Conversion<Result>::from_php(result.get(), 0);
}

// Native code may keep it past the call, past PHP's end, or on another thread.
class KeptCallable {
public:
    explicit KeptCallable(Value borrowed) : value(borrowed) { bridge::php_aot_retain(value); }
    KeptCallable(const KeptCallable&) = delete;
    ~KeptCallable() {
        if (run == bridge::php_aot_current_run()) bridge::php_aot_release(value);
    }

    Value get() const {
        if (run == bridge::php_aot_current_run()) return value;
        throw std::logic_error("a PHP callback was called on another thread, or after PHP had stopped");
    }

private:
    Value value;
    std::uint64_t run = bridge::php_aot_current_run();
};

template <class Result, class... Parameters>
struct Conversion<std::function<Result(Parameters...)>> {
    using Kind = Callable;
    static std::function<Result(Parameters...)> from_php(Value callable, Position) {
        return [kept = std::make_shared<KeptCallable>(callable)](Parameters... parameters) {
            // The callback may have native code drop this very function.
            std::shared_ptr alive = kept;
            Value function = alive->get();
            std::vector<Owned> arguments;
            (arguments.emplace_back(php_aot::to_php(std::forward<Parameters>(parameters))), ...);
            return call_back<Result>(function, arguments);
        };
    }
};

}  // namespace php_aot
