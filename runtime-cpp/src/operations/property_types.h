#pragma once

#include <php-aot/properties.h>

#include "../engine/versions.h"

namespace php {

inline uint32_t accepted_tags(const zend_property_info* info) {
    return is_writable | (ZEND_TYPE_IS_SET(info->type) ? ZEND_TYPE_PURE_MASK(info->type) & may_be_mixed : may_be_mixed);
}

inline uint32_t assignable_tags(const zend_property_info* info) {
    return (info->flags & ZEND_ACC_READONLY) || !has_set_access(info) ? 0 : accepted_tags(info);
}

// What Zend has to check when a typed property is fetched for writing.
inline uint32_t fetch_flags(Mode mode, Purpose purpose) {
    if (mode != Mode::write) return 0;
    return purpose == Purpose::reference ? ZEND_FETCH_REF : purpose == Purpose::element ? ZEND_FETCH_DIM_WRITE : 0;
}

// `.=` of a string or an integer to a string, which no declared type can refuse. Undefined for anything else.
inline Value append_to_string(Operator op, Slot& stored, Value operand, bool is_wanted) {
    if (op != Operator::concat || tag(stored) != IS_STRING || !is_type(operand, may_be_string | may_be_int))
        return undefined;
    stored = concat(stored, operand);
    return if_wanted(is_wanted, stored);
}

// Stores a value that is known to be allowed.
inline Value assign_unchecked(Slot& stored, Value value, bool is_wanted) {
    Value result = if_wanted(is_wanted, value);
    return replace(stored, value) ? result : unless_thrown(result);
}

}  // namespace php
