#include <php-aot/heap.h>
#include <php-aot/variables.h>

#include "../engine/step.h"
#include "arithmetic.h"

namespace php {
namespace {

Slot& bound_variable(Frame* frame, uint32_t index) {
    zend_op_array& function = frame->func->op_array;
    auto* table = static_cast<HashTable*>(ZEND_MAP_PTR_GET(function.static_variables_ptr));
    if (UNEXPECTED(!table)) {
        table = zend_array_dup(function.static_variables);
        ZEND_MAP_PTR_SET(function.static_variables_ptr, table);
    }
    return slot_at(&table->arData[index].val);
}

Value new_reference(Value value) {
    auto* reference = static_cast<zend_reference*>(allocate(sizeof(zend_reference)));
    GC_SET_REFCOUNT(reference, 1);
    GC_TYPE_INFO(reference) = GC_REFERENCE;
    slot_at(&reference->val) = value;
    reference->sources.ptr = nullptr;
    return {{.reference = reference}, IS_REFERENCE_EX};
}

}  // namespace

Value undefined_variable(zend_string* name) {
    zend_error(E_WARNING, "Undefined variable $%s", ZSTR_VAL(name));
    return unless_thrown(null);
}

Value missing_this() {
    zend_throw_error(nullptr, "Using $this when not in object context");
    return thrown;
}

bool assign_through(zend_reference* reference, Value value) {
    if (EXPECTED(!ZEND_REF_HAS_TYPE_SOURCES(reference))) return replace(slot_at(&reference->val), value);
    Value stored{{.reference = reference}, IS_REFERENCE_EX};
    zend_assign_to_typed_ref(zval_at(stored), zval_at(value), IS_TMP_VAR, uses_strict_types());
    return !EG(exception);
}

Value updated(Operator op, Value old, Value operand) {
    Slot stored{old};
    update_place_slowly(op, address(stored), operand, false);
    return stored;
}

Value update_place_slowly(Operator op, Value place, Value operand, bool is_wanted) {
    if (place.type == IS_INDIRECT) {
        Slot* stored = place.target;
        if (!*stored) stored->type = IS_NULL;
        if (is_reference(*stored) && !ZEND_REF_HAS_TYPE_SOURCES(stored->reference))
            stored = &slot_at(&stored->reference->val);
        if (op == Operator::concat && tag(*stored) == IS_STRING && is_type(operand, may_be_string | may_be_int)) {
            *stored = concat(*stored, operand);
            return if_wanted(is_wanted, *stored);
        }
        if (Value result = is_reference(*stored) ? undefined : update_quietly(op, *stored, operand, may_be_mixed)) return result;
    }
    if (is_step(op))
        return Step(step_opcode(ZEND_PRE_INC, op, is_wanted)).place(Step::first, place).result_if(is_wanted).value();
    return Step(ZEND_ASSIGN_OP, uint8_t(op))
        .place(Step::first, place)
        .borrow(Step::second, operand)
        .result_if(is_wanted)
        .value();
}

Value assign_place(Value place, Value value, bool is_wanted) {
    return Step(ZEND_ASSIGN).place(Step::first, place).consume(Step::second, value).result_if(is_wanted).value();
}

Value bind_place(Value place, Value reference) {
    Step step(ZEND_ASSIGN_REF, ZEND_RETURNS_FUNCTION);
    return unwrapped(step.place(Step::first, place).consume_result(Step::second, reference).value());
}

Value make_reference_slowly(Value place) {
    Slot temporary{copy(place)};
    Slot& stored = place.type == IS_INDIRECT ? *place.target : temporary;
    if (!stored) stored.type = IS_NULL;
    if (!is_reference(stored)) stored = new_reference(stored);
    return place.type == IS_INDIRECT ? copy(stored) : Value(temporary);
}

Value result_as_reference(Value result, ReferenceUse use) {
    if (is_reference(result)) return result;
    zend_error(E_NOTICE, "Only variable references should be %s by reference",
               use == ReferenceUse::returned ? "returned" : "yielded");
    ZVAL_MAKE_REF(zval_at(result));
    return unless_thrown(result);
}

Value static_variable(Frame* frame, uint32_t index) {
    Slot& stored = bound_variable(frame, index);
    if (tag(stored) == IS_CONSTANT_AST && zval_update_constant_ex(zval_at(stored), own_class(frame)) != SUCCESS)
        return thrown;
    return make_reference(address(stored));
}

bool static_variable_is_set(Frame* frame, uint32_t index) { return bound_variable(frame, index).type != IS_NULL; }

bool set_static_variable(Frame* frame, uint32_t index, Value value) {
    return static_variable_is_set(frame, index) ? release(value) : replace(bound_variable(frame, index), value);
}

}  // namespace php
