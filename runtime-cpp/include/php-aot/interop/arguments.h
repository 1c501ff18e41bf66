// How one PHP argument becomes one or two parameters of a C or C++ function.
#pragma once

#include <span>
#include <tuple>

#include "conversions.h"

namespace php_aot {

template <class Type>
concept Length = Integer<Type> && std::is_unsigned_v<Type>;

template <class Type>
concept Byte = std::is_void_v<Type> || std::is_same_v<Type, std::byte> || (Integer<Type> && sizeof(Type) == 1);

template <class Type>
concept Writable = std::is_lvalue_reference_v<Type> && !std::is_const_v<std::remove_reference_t<Type>>;

template <class Type>
concept ComesFromPhp = requires(Value value) { Conversion<std::remove_cvref_t<Type>>::from_php(value, 0); };

template <Length Type>
Type length_as(std::size_t length, Position position) {
    if (length > std::numeric_limits<Type>::max()) refuse(position, false, "is too long");
    return Type(length);
}

// Defined where the kind fits the parameters. It is made from a `Value`, and what `parameters` gives is good while it lasts.
template <Position position, class Kind, class... Parameters>
struct Argument {};

template <class Candidate>
concept Fits = requires(Candidate argument) { argument.parameters(); };

template <Position position, class Kind, ComesFromPhp Type>
    requires HasKind<Type, Kind> && (!Writable<Type>)
struct Argument<position, Kind, Type> {
    std::remove_cvref_t<Type> held;

    explicit Argument(Value value) : held(Conversion<decltype(held)>::from_php(value, position)) {}
    auto parameters() { return std::forward_as_tuple(std::move(held)); }
};

template <Position position, class Native, class Type>
    requires std::is_same_v<std::remove_const_t<Type>, Native>
struct Argument<position, Object<Native>, Type&> {
    Type* held;

    explicit Argument(Value object) : held(Conversion<Type*>::from_php(object, position)) {}
    auto parameters() { return std::tie(*held); }
};

template <Position position, Byte Unit, Length Size>
struct Argument<position, Text, const Unit*, Size> {
    bridge::Bytes held;

    explicit Argument(Value string) : held(bridge::php_aot_bytes_of(string)) {}
    auto parameters() { return std::tuple(reinterpret_cast<const Unit*>(held.data), length_as<Size>(held.size, position)); }
};

template <Position position, ComesFromPhp Element, Length Size>
struct Argument<position, List, const Element*, Size> {
    std::size_t size;
    std::unique_ptr<Element[]> held = std::make_unique<Element[]>(size);

    explicit Argument(Value list) : size(size_of_list(list, position)) {
        for (std::size_t index = 0; index < size; ++index)
            held[index] = Conversion<Element>::from_php(bridge::php_aot_element(list, index), position);
    }
    auto parameters() { return std::tuple(held.get(), length_as<Size>(size, position)); }
};

template <Position position, ComesFromPhp Element>
struct Argument<position, List, std::span<const Element>> {
    Argument<position, List, const Element*, std::size_t> elements;

    explicit Argument(Value list) : elements(list) {}
    auto parameters() { return std::tuple(std::span<const Element>(elements.held.get(), elements.size)); }
};

// Null is a null pointer, or an empty `std::function`.
template <Position position, class Kind, class First, class... Rest>
    requires Fits<Argument<position, Kind, First, Rest...>> && (std::is_pointer_v<First> || HasKind<First, Callable>)
struct Argument<position, Nullable<Kind>, First, Rest...> {
    using Parameters = std::tuple<std::remove_cvref_t<First>, Rest...>;
    std::optional<Argument<position, Kind, First, Rest...>> held;

    explicit Argument(Value value) {
        if (value.tag() != Tag::null) held.emplace(value);
    }
    Parameters parameters() { return held ? Parameters(held->parameters()) : Parameters(); }
};

template <Position position, class Kind, class Scalar>
    requires std::is_arithmetic_v<Scalar> && HasKind<Scalar, Kind>
struct Argument<position, Nullable<Kind>, const Scalar*> {
    std::optional<Scalar> held;

    explicit Argument(Value value) : held(Conversion<decltype(held)>::from_php(value, position)) {}
    auto parameters() { return std::tuple(held ? &*held : nullptr); }
};

// What C passes to a callback. A `void*` is its context, which PHP has no use for.
inline void collect(std::vector<Owned>&) {}

template <class First, class... Rest>
void collect(std::vector<Owned>& arguments, First first, Rest... rest) {
    if constexpr (!std::is_same_v<First, void*>) arguments.emplace_back(to_php(first));
    collect(arguments, rest...);
}

template <Byte Unit, Length Size, class... Rest>
void collect(std::vector<Owned>& arguments, const Unit* data, Size size, Rest... rest) {
    arguments.emplace_back(to_php(std::string_view(reinterpret_cast<const char*>(data), size)));
    collect(arguments, rest...);
}

// C cannot be unwound. So once the callable has failed it is called no more, and C gets zeros until it returns.
template <Position position, class Result, class... Parameters>
struct Argument<position, Callable, Result (*)(Parameters...)> {
    static inline thread_local Value current = undefined;
    Value outer;

    explicit Argument(Value callable) : outer(std::exchange(current, callable)) {}
    Argument(const Argument&) = delete;
    ~Argument() { current = outer; }
    auto parameters() { return std::tuple(&relay); }

    static Result relay(Parameters... parameters) {
        // It is put back whatever the callable has done meanwhile, such as to switch fibers.
        struct Keep {
            Value callable;
            ~Keep() { current = callable; }
        } kept{std::exchange(current, undefined)};
        try {
            unless_failed(kept.callable);
            std::vector<Owned> arguments;
            collect(arguments, parameters...);
            return call_back<Result>(kept.callable, arguments);
        } catch (Unwinding) {
            return Result();
        }
    }
};

template <Position position, class Result, class... Parameters>
struct Argument<position, Callable, Result (*)(Parameters...), void*> {
    Argument<position, Callable, Result (*)(Parameters...)> function;

    explicit Argument(Value callable) : function(callable) {}
    auto parameters() { return std::tuple_cat(function.parameters(), std::tuple<void*>()); }
};

}  // namespace php_aot
