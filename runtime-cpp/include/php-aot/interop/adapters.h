// Calls a C or C++ function for a stub. The function's own declaration decides how each value is converted.
#pragma once

#include <cstring>

#include "arguments.h"

namespace php_aot {

template <class...>
struct Types {};

// The last parameter of a function that returns a pointer, and stores how much is there.
struct LengthOfResult;

template <Position position>
struct Argument<position, LengthOfResult, std::size_t*> {
    std::size_t* length;

    explicit Argument(Value address) : length(reinterpret_cast<std::size_t*>(address.bits)) {}
    auto parameters() { return std::tuple(length); }
};

// The parameters of a method start with its object.
template <class Result, class... Parameters>
auto signature_of(Result (*)(Parameters...)) -> Result (*)(Parameters...);
template <class Result, class Owner, class... Parameters>
auto signature_of(Result (Owner::*)(Parameters...)) -> Result (*)(Owner&, Parameters...);
template <class Result, class Owner, class... Parameters>
auto signature_of(Result (Owner::*)(Parameters...) const) -> Result (*)(const Owner&, Parameters...);

// Shares out the parameters among the kinds. `Type` is the list of `Argument`s, or void if there is no way.
template <Position position, class Kinds, class Parameters, class... Done>
struct Plan {
    using Type = void;
};

template <Position position, class... Done>
struct Plan<position, Types<>, Types<>, Done...> {
    using Type = Types<Done...>;
};

template <class Next, Position position, class Kinds, class Parameters, class... Done>
using PlanWith = std::conditional_t<Fits<Next>, Plan<position + 1, Kinds, Parameters, Done..., Next>, Plan<0, void, void>>;

template <Position position, class Kind, class... Kinds, class Last, class... Done>
struct Plan<position, Types<Kind, Kinds...>, Types<Last>, Done...>
    : PlanWith<Argument<position, Kind, Last>, position, Types<Kinds...>, Types<>, Done...> {};

template <Position position, class Kind, class... Kinds, class First, class Second, class... Rest, class... Done>
struct Plan<position, Types<Kind, Kinds...>, Types<First, Second, Rest...>, Done...> {
    using AsTwo = PlanWith<Argument<position, Kind, First, Second>, position, Types<Kinds...>, Types<Rest...>, Done...>;
    using AsOne = PlanWith<Argument<position, Kind, First>, position, Types<Kinds...>, Types<Second, Rest...>, Done...>;
    using Type = typename std::conditional_t<std::is_void_v<typename AsTwo::Type>, AsOne, AsTwo>::Type;
};

template <class Finish, class Passed>
Value pass(Types<>, Finish finish, Passed passed, auto...) {
    return finish(std::move(passed));
}

template <class First, class... Rest, class Finish, class Passed>
Value pass(Types<First, Rest...>, Finish finish, Passed passed, Value value, auto... values) {
    First held(value);
    return pass(Types<Rest...>(), finish, std::tuple_cat(std::move(passed), held.parameters()), values...);
}

template <class Kind>
struct Shape {
    using Plain = Kind;
};
template <class Kind>
struct Shape<Nullable<Kind>> : Shape<Kind> {};

struct Misfit {};

// Gives `Misfit` if the function's result cannot be of the kind. A null pointer gives null.
template <class Kind, bool has_length, class Result>
auto result_to_php(Result&& result, std::size_t length, Value constructed) {
    using Plain = typename Shape<Kind>::Plain;
    using Type = std::decay_t<Result>;
    using Pointee = std::remove_const_t<std::remove_pointer_t<Type>>;
    if constexpr (has_length && std::is_same_v<Plain, Text> && Byte<Pointee>) {
        return result ? to_php(std::string_view(reinterpret_cast<const char*>(result), length)) : null;
    } else if constexpr (has_length && std::is_same_v<Plain, List> && std::is_arithmetic_v<Pointee>) {
        return result ? list_of(std::span(result, length)) : null;
    } else if constexpr (has_length) {
        return Misfit();
    } else if constexpr (std::is_pointer_v<Type> && std::is_same_v<Plain, Text> && Byte<Pointee> && !std::is_void_v<Pointee>) {
        return to_php(reinterpret_cast<const char*>(result));
    } else if constexpr (std::is_same_v<Type, Pointee*> && std::is_same_v<Plain, Object<Pointee>>) {
        static_assert(!Handle<Pointee>::is_made_by_new,
                      "a raw pointer is returned, so the class has to name its `free` function");
        return handle_of(result, constructed);
    } else if constexpr (std::is_pointer_v<Type> || !(HasKind<Type, Kind> || HasKind<Type, Plain>)) {
        return Misfit();
    } else if constexpr (requires { Conversion<Type>::to_php(std::forward<Result>(result), constructed); }) {
        return Conversion<Type>::to_php(std::forward<Result>(result), constructed);
    } else {
        return to_php(std::forward<Result>(result));
    }
}

template <class Thrown>
bool is_a(const std::exception& exception) {
    return dynamic_cast<const Thrown*>(&exception);
}

inline const char* php_class_of(const std::exception& exception) {
    return is_a<std::invalid_argument>(exception)  ? "InvalidArgumentException"
           : is_a<std::domain_error>(exception)    ? "DomainException"
           : is_a<std::length_error>(exception)    ? "LengthException"
           : is_a<std::out_of_range>(exception)    ? "OutOfRangeException"
           : is_a<std::logic_error>(exception)     ? "LogicException"
           : is_a<std::overflow_error>(exception)  ? "OverflowException"
           : is_a<std::range_error>(exception)     ? "RangeException"
           : is_a<std::underflow_error>(exception) ? "UnderflowException"
                                                   : "RuntimeException";
}

inline Value throw_in_php(const char* class_name, const char* message) {
    bridge::php_aot_throw(class_name, message, std::strlen(message));
    return undefined;
}

// For the exception that is being handled.
inline Value pass_exception_on() {
    try {
        throw;
    } catch (Unwinding) {
        return undefined;
    } catch (const std::exception& exception) {
        return throw_in_php(php_class_of(exception), exception.what());
    } catch (...) {
        return throw_in_php("RuntimeException", "native code threw what is not a std::exception");
    }
}

// `sdk/native` finds this name, and the signature, in the compiler's message.
template <class Signature>
struct NativeSignature {
    static_assert(sizeof(Signature*) == 0, "the stub does not agree with it");
};

// `first` is 0 for a method, whose first value is `$this`. `dispose` is null, or frees the pointer that is returned.
template <auto function, auto dispose, class Kind, Position first, class... Kinds>
struct Adapter {
    static Value call(Value constructed, auto... values) noexcept {
        try {
            return call_as(decltype(signature_of(function))(), constructed, boxed(values)...);
        } catch (...) {
            return pass_exception_on();
        }
    }

private:
    static constexpr bool disposes = !std::is_null_pointer_v<decltype(dispose)>;

    template <class Result, class... Parameters>
    static Value call_as(Result (*)(Parameters...), [[maybe_unused]] Value constructed, [[maybe_unused]] auto... values) {
        using Plain = typename Plan<first, Types<Kinds...>, Types<Parameters...>>::Type;
        constexpr bool has_length = std::is_void_v<Plain> && std::is_pointer_v<Result>;
        using Arguments =
            std::conditional_t<has_length, typename Plan<first, Types<Kinds..., LengthOfResult>, Types<Parameters...>>::Type,
                               Plain>;
        if constexpr (std::is_void_v<Arguments> || !can_return<Result, has_length>()) {
            return NativeSignature<Result(Parameters...)>(), undefined;
        } else {
            std::size_t length = 0;
            auto finish = [&](auto parameters) {
                if constexpr (std::is_same_v<Kind, Void>) {
                    return void(std::apply(function, std::move(parameters))), null;
                } else {
                    return give<has_length>(std::apply(function, std::move(parameters)), length, constructed);
                }
            };
            return pass(Arguments(), finish, std::tuple(), values..., Value{std::uintptr_t(&length), 0});
        }
    }

    // A stub may ignore a scalar, such as a status.
    template <class Result, bool has_length>
    static constexpr bool can_return() {
        if constexpr (std::is_same_v<Kind, Void>) {
            return std::is_void_v<Result> || std::is_arithmetic_v<Result> || std::is_enum_v<Result>;
        } else if constexpr (std::is_void_v<Result> || (disposes && !std::is_pointer_v<Result>)) {
            return false;
        } else {
            return std::is_same_v<decltype(result_to_php<Kind, has_length>(std::declval<Result>(), 0, undefined)), Value>;
        }
    }

    // `length` is read only once the function has run.
    template <bool has_length, class Result>
    static Value give(Result&& result, const std::size_t& length, Value constructed) {
        struct Disposal {
            Result& pointer;
            ~Disposal() {
                if constexpr (disposes) {
                    if (pointer) dispose(const_cast<std::remove_const_t<std::remove_pointer_t<Result>>*>(pointer));
                }
            }
        } disposal{result};
        bool is_null = false;
        if constexpr (requires { result == nullptr; result.get(); } || std::is_pointer_v<std::decay_t<Result>>) is_null = !result;
        if (is_null && !std::is_same_v<Kind, Nullable<typename Shape<Kind>::Plain>>)
            return throw_in_php("RuntimeException", "native code returned a null pointer");
        return result_to_php<Kind, has_length>(std::forward<Result>(result), length, constructed);
    }
};

}  // namespace php_aot
