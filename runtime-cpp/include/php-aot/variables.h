// Variables, references and places.
//
// A place is where a write goes: an address, or the temporary that a call or an overloaded fetch gave instead.
#pragma once

#include "operators.h"
#include "sites.h"

namespace php {

enum class Mode { read = BP_VAR_R, peek = BP_VAR_IS, write = BP_VAR_W, update = BP_VAR_RW, unset = BP_VAR_UNSET };

// What a place is fetched for.
enum class Purpose {
    element = ZEND_FETCH_DIM_DIM,
    property = ZEND_FETCH_DIM_OBJ,
    reference = ZEND_FETCH_DIM_REF,
    step = ZEND_FETCH_DIM_INCDEC,
};

enum class Test { is_set = 0, is_empty = ZEND_ISEMPTY };
enum class ReferenceUse { returned, yielded };

FAST_PATH Value address(Slot& stored) { return {{.target = &stored}, IS_INDIRECT}; }
FAST_PATH Value content(Value place) { return place.type == IS_INDIRECT ? *place.target : place; }

SLOW_PATH Value undefined_variable(zend_string* name);

FAST_PATH Value read(Value stored, Name name) {
    return EXPECTED(stored.type != IS_UNDEF) ? referent(stored) : undefined_variable(name);
}

FAST_PATH Value peek(Value stored) { return stored ? referent(stored) : null; }

FAST_PATH bool passes(Test test, Value value) { return test == Test::is_set ? value.type > IS_NULL : !truthy(value); }

// The old value goes last, since its destructor may look at the variable.
FAST_PATH bool replace(Slot& stored, Value value) {
    Value old = stored;
    stored = value;
    return drop(old);
}

FAST_PATH bool replace_inline(Slot& stored, Value value) {
    Value old = stored;
    stored = value;
    return drop_inline(old);
}

bool assign_through(zend_reference* reference, Value value);

FAST_PATH bool assign(Slot& stored, Value value) {
    if (is_counted(stored) && UNEXPECTED(is_reference(stored))) return assign_through(stored.reference, value);
    return replace(stored, value);
}

FAST_PATH bool assign_inline(Slot& stored, Value value) {
    if (!is_counted(stored)) return stored = value, true;
    if (!is_reference(stored)) return replace_inline(stored, value);
    if (UNEXPECTED(ZEND_REF_HAS_TYPE_SOURCES(stored.reference))) return assign_through(stored.reference, value);
    return replace_inline(slot_at(&stored.reference->val), value);
}

// What an assignment's helper returns.
FAST_PATH Value if_wanted(bool is_wanted, Value value) { return is_wanted ? copy(value) : null; }

// Updates a number where it is stored. Undefined if that takes more than `on_numbers`.
FAST_PATH Value update_number(Operator op, Slot& stored, Value operand) {
    Value old = stored, result = on_numbers(op, old, operand);
    if (UNEXPECTED(!result)) return undefined;
    stored = result;
    return gives_old_value(op) ? old : result;
}

// Consumes what a variable holds and gives what it holds next, so that its address does not escape.
Value updated(Operator op, Value stored, Value operand);

FAST_PATH bool update(Operator op, Slot& stored, Value operand) {
    if (update_number(op, stored, operand)) return true;
    stored = updated(op, stored, operand);
    return !EG(exception);
}

Value update_place_slowly(Operator op, Value place, Value operand, bool is_wanted);

FAST_PATH Value update_place(Operator op, Value place, Value operand, bool is_wanted) {
    Value result = place.type == IS_INDIRECT ? update_number(op, *place.target, operand) : undefined;
    return result ? result : update_place_slowly(op, place, operand, is_wanted);
}

Value assign_place(Value place, Value value, bool is_wanted);
// `reference` may also be a value that a function returned.
Value bind_place(Value place, Value reference);
Value make_reference_slowly(Value place);

FAST_PATH Value make_reference(Value place) {
    return place.type == IS_INDIRECT && is_reference(*place.target) ? copy(*place.target) : make_reference_slowly(place);
}

Value result_as_reference(Value result, ReferenceUse use);
FAST_PATH Value dereference(Value value) { return is_counted(value) ? copy(referent(value)) : value; }

FAST_PATH Value this_object(Frame* frame) { return value_of(Z_OBJ(frame->This)); }
FAST_PATH Value this_or_null(Frame* frame) { return has_this(frame) ? this_object(frame) : null; }
SLOW_PATH Value missing_this();
FAST_PATH Value checked_this(Frame* frame) { return has_this(frame) ? this_object(frame) : missing_this(); }

// `index` counts the function's captured variables, and then its static ones.
FAST_PATH Slot& captured_variable(Frame* frame, uint32_t index) {
    return slot_at(
        &static_cast<HashTable*>(ZEND_MAP_PTR_GET(frame->func->op_array.static_variables_ptr))->arData[index].val);
}

FAST_PATH Value captured(Frame* frame, uint32_t index) { return copy(captured_variable(frame, index)); }
FAST_PATH Value captured_reference(Frame* frame, uint32_t index) {
    return make_reference(address(captured_variable(frame, index)));
}
Value static_variable(Frame* frame, uint32_t index);
bool static_variable_is_set(Frame* frame, uint32_t index);
// Does nothing if the initializer has set it, by recursion.
bool set_static_variable(Frame* frame, uint32_t index, Value value);

}  // namespace php
