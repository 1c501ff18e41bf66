#include <php-aot/mathematics.h>

#include "digits.h"
#include "invocation.h"

namespace php {

Value builtin_round_to(Value number, Value places) {
    zend_ulong count = places ? places.lval : 0;
    if (is_number(number) && count < std::size(powers_of_ten)) {
        if (number.type == IS_LONG) return to_float(number);
        double scaled = number.dval * powers_of_ten[count], nearest = __builtin_rint(scaled);
        // Versions of PHP differ in what they take for a tie.
        if (fabs(scaled) < 1e11 && fabs(scaled - nearest) < 0.499) return real(nearest / powers_of_ten[count]);
    }
    return builtin_call("round", number, places);
}

[[gnu::noinline]] static Value call_with_two(const char* name, Value left, Value right) {
#if PHP_VERSION_ID >= 80400
    const zend_internal_function& function = builtin_named(name)->internal_function;
    auto of_two = reinterpret_cast<zend_frameless_function_2>(function.frameless_function_infos->handler);
    Value result = null;
    of_two(zval_at(result), zval_at(left), zval_at(right));
    return unless_thrown(result);
#else
    return builtin_call(name, left, right);
#endif
}

Value builtin_extreme(bool is_max, Value left, Value right) {
    if (is_number(left) && is_number(right)) {
        if (left.type == right.type && left.lval == right.lval) return left;
        double first = as_double(left), second = as_double(right);
        if (__builtin_islessgreater(first, second)) return (first > second) == is_max ? left : right;
    }
    return call_with_two(is_max ? "max" : "min", left, right);
}

}  // namespace php
