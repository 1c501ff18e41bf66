#include "../engine/step.h"
#include "property_types.h"

namespace php {
namespace {

// It leaves the site holding this class, if it has ever known it.
Slot* cached(Class owner, Site* site) {
    Site* held = site ? known(site, owner) : nullptr;
    if (held && held != site) *site = *held;
    return held ? static_cast<Slot*>(site->value) : nullptr;
}

class StaticStep : public Step {
public:
    StaticStep(uint8_t opcode, uint32_t extended_value, Class owner, Value name) : Step(opcode, extended_value) {
        borrow(first, name).owner(second, owner);
    }
};

// After an access has succeeded, a second lookup has no effect. On a trait it would warn again.
Value learn(Class owner, Value name, Site* site, Value result) {
    if (!result || !site || site->key == owner || (owner->ce_flags & ZEND_ACC_TRAIT)) return result;
    zend_property_info* info;
    if (zval* stored = zend_std_get_static_property_with_info(owner, name.string, BP_VAR_IS, &info)) {
        remember(site, {owner, {stored}, {assignable_tags(info)}, nullptr});
    }
    return result;
}

}  // namespace

Value read_static_property(Class owner, Value name, Site* site, Mode mode) {
    if (Slot* stored = cached(owner, site); EXPECTED(stored && *stored)) return dereference(*stored);
    return learn(owner, name, site, StaticStep(ZEND_FETCH_STATIC_PROP_R + int(mode), 0, owner, name).value());
}

Value static_property_place(Class owner, Value name, Site* site, Mode mode, Purpose purpose) {
    if (Slot* stored = cached(owner, site); stored && can_write_into(*stored, site->assignable, purpose))
        return address(*stored);
    return learn(owner, name, site,
                 StaticStep(ZEND_FETCH_STATIC_PROP_R + int(mode), fetch_flags(mode, purpose), owner, name).value());
}

Value assign_static_property(Class owner, Value name, Site* site, Value value, bool is_wanted) {
    if (Slot* stored = cached(owner, site); stored && !is_reference(*stored) && is_type(value, site->assignable)) {
        return assign_unchecked(*stored, value, is_wanted);
    }
    StaticStep step(ZEND_ASSIGN_STATIC_PROP, 0, owner, name);
    return learn(owner, name, site, step.consume(Step::data, value).result_if(is_wanted).value());
}

Value update_static_property(Operator op, Class owner, Value name, Site* site, Value operand, bool is_wanted) {
    if (Slot* stored = cached(owner, site)) {
        if (Value result = update_typed_number(op, *stored, operand)) return result;
        if (Value result = append_to_string(op, *stored, operand, is_wanted)) return result;
    }
    uint8_t opcode = is_step(op) ? step_opcode(ZEND_PRE_INC_STATIC_PROP, op, is_wanted) : ZEND_ASSIGN_STATIC_PROP_OP;
    StaticStep step(opcode, is_step(op) ? 0 : uint8_t(op), owner, name);
    return learn(owner, name, site, step.borrow(Step::data, operand).result_if(is_wanted).value());
}

Value bind_static_property(Class owner, Value name, Value reference) {
    StaticStep step(ZEND_ASSIGN_STATIC_PROP_REF, ZEND_RETURNS_FUNCTION, owner, name);
    return unwrapped(step.consume_result(Step::data, reference).value());
}

Value test_static_property(Class owner, Value name, Site* site, Test test) {
    if (Slot* stored = cached(owner, site)) return boolean(passes(test, peek(*stored)));
    return learn(owner, name, site, StaticStep(ZEND_ISSET_ISEMPTY_STATIC_PROP, uint32_t(test), owner, name).value());
}

bool unset_static_property(Class owner, Value name) { return StaticStep(ZEND_UNSET_STATIC_PROP, 0, owner, name).run(); }

}  // namespace php
