// What a shortcut is made of; `compiler/codegen/src/shortcuts.rs` says what that is.
//
// These have no effect, and give a borrowed value, or undefined where the real operation has more to do.
#pragma once

#include "builtins.h"
#include "calls.h"
#include "properties.h"

namespace php::shortcut {

// A shortcut that makes calls may have done much before it gives up, so it is only let do that a few times.
struct Budget {
    uint32_t failures;
};

FAST_PATH bool may_start(Budget& budget) {
    char here;
    return EXPECTED(budget.failures < 100 && uintptr_t(&here) >= uintptr_t(stack_limit));
}

FAST_PATH Value give_up(Budget& budget) {
    ++budget.failures;
    return undefined;
}

FAST_PATH Value accepted(Value value, uint32_t tags, Site* site) {
    return EXPECTED(is_type(value, tags)) || (tag(value) == IS_OBJECT && value.object->ce == site->key) ? value : undefined;
}

FAST_PATH Value calculate(Operator op, Value left, Value right) { return on_numbers(op, left, right); }

FAST_PATH Value compare(Comparison comparison, Value left, Value right) {
    if (EXPECTED(left.type == IS_LONG && right.type == IS_LONG)) return boolean(holds(comparison, left.lval, right.lval));
    return left.type == IS_DOUBLE && right.type == IS_DOUBLE ? boolean(holds(comparison, left.dval, right.dval)) : undefined;
}

// Gives `if_missing` for a key that an array lacks.
Value find_element(Value container, Value key, Value if_missing);

FAST_PATH Value read_element(Value container, Value key) {
    if (Slot* element = packed_element(container, key)) return referent(*element);
    char* byte = byte_at(container, key);
    return byte ? byte_as_string(*byte) : find_element(container, key, undefined);
}

FAST_PATH Value peek_element(Value container, Value key) { return find_element(container, key, null); }

FAST_PATH Value test_element(Value container, Value key, Test test) {
    Value element = find_element(container, key, null);
    return element ? boolean(passes(test, element)) : undefined;
}

FAST_PATH Value read_property(Value object, Value, Site* site) {
    Slot* property = cached_property(object, site);
    return EXPECTED(property && is_plain(*property)) ? *property : undefined;
}

// The class is named or the function's own, so the site has seen no other.
FAST_PATH Value class_constant(Class, zend_string*, Site* site) { return site->value ? *static_cast<Slot*>(site->value) : undefined; }
FAST_PATH Value global_constant(zend_string* name, bool, Site* site) { return shortcut::class_constant(nullptr, name, site); }

FAST_PATH bool is_number(Value value) { return value.type == IS_LONG || value.type == IS_DOUBLE; }
FAST_PATH bool are_integers(Value left, Value right) { return left.type == IS_LONG && right.type == IS_LONG; }

FAST_PATH Value bit_not(Value value) { return value.type == IS_LONG ? php::bit_not(value) : undefined; }
FAST_PATH Value to_int(Value value) { return is_number(value) ? php::to_int(value) : undefined; }
FAST_PATH Value to_float(Value value) { return is_number(value) ? php::to_float(value) : undefined; }
FAST_PATH Value builtin_strlen(Value text, bool) { return tag(text) == IS_STRING ? php::builtin_strlen(text, false) : undefined; }
FAST_PATH Value builtin_count(Value list, bool) { return tag(list) == IS_ARRAY ? php::builtin_count(list, false) : undefined; }
FAST_PATH Value builtin_ord(Value text) { return tag(text) == IS_STRING ? php::builtin_ord(text) : undefined; }
FAST_PATH Value builtin_sqrt(Value number) { return is_number(number) ? php::builtin_sqrt(number) : undefined; }
FAST_PATH Value builtin_min(Value left, Value right) { return are_integers(left, right) ? php::builtin_min(left, right) : undefined; }
FAST_PATH Value builtin_max(Value left, Value right) { return are_integers(left, right) ? php::builtin_max(left, right) : undefined; }

FAST_PATH Value builtin_abs(Value number) {
    return is_number(number) && number.lval != ZEND_LONG_MIN ? php::builtin_abs(number) : undefined;
}

FAST_PATH Value builtin_intdiv(Value left, Value right) {
    return are_integers(left, right) && right.lval > 0 ? php::builtin_intdiv(left, right) : undefined;
}

}  // namespace php::shortcut
