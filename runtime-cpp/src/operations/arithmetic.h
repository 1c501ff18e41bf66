// The arithmetic that cannot warn, beyond what fast paths take.
#pragma once

#include <php-aot/operators.h>

namespace php {

// Undefined for any other.
Value calculate_quietly(Operator op, Value left, Value right);

// The same for a compound assignment, `++` or `--`.
inline Value updated_quietly(Operator op, Value old, Value operand) {
    if (!is_step(op)) return op == Operator::concat ? undefined : calculate_quietly(op, old, operand);
    bool goes_up = op == Operator::increment || op == Operator::post_increment;
    if (goes_up && old.type == IS_NULL) return integer(1);
    return is_number(old) ? calculate_quietly(goes_up ? Operator::add : Operator::subtract, old, operand) : undefined;
}

// Updates what is stored, if that cannot warn and the result has one of the `accepted` tags. Undefined otherwise.
inline Value update_quietly(Operator op, Slot& stored, Value operand, uint32_t accepted) {
    Value old = stored, result = updated_quietly(op, old, operand);
    if (!is_type(result, accepted)) return undefined;
    stored = result;
    return gives_old_value(op) ? old : (release(old), result);
}

}  // namespace php
