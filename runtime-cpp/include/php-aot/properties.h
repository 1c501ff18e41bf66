// The properties of objects and classes. A name that is computed has no site.
//
// A site holds a class, where the property is, and the tags that can be assigned to it with no check.
#pragma once

#include "variables.h"

namespace php {

// Beside those tags, for a property that is not readonly.
constexpr uint32_t is_mutable = 1u << 31;

// Null unless the site knows the object's class. What it points to may be undefined.
FAST_PATH Slot* cached_property(Value object, Site* site) {
    if (!site || UNEXPECTED(tag(object) != IS_OBJECT || object.object->ce != site->key)) return nullptr;
    Slot* property = &slot_at(OBJ_PROP(object.object, site->offset));
    if (!property) __builtin_unreachable();
    return property;
}

FAST_PATH bool is_plain(Value stored) { return tag(stored) - IS_NULL <= IS_RESOURCE - IS_NULL; }

Value read_property_slowly(Value object, Value name, Site* site, Mode mode);

FAST_PATH Value read_property(Value object, Value name, Site* site) {
    Slot* property = cached_property(object, site);
    if (EXPECTED(property && is_plain(*property))) return copy(*property);
    return read_property_slowly(object, name, site, Mode::read);
}

FAST_PATH Value peek_property(Value object, Value name, Site* site) {
    return read_property_slowly(object, name, site, Mode::peek);
}

// Whether writing to what the property holds can leave its declared type out of account.
FAST_PATH bool can_write_into(Value property, uintptr_t accepted, Purpose purpose) {
    if (purpose == Purpose::property) return tag(property) == IS_OBJECT;
    return purpose == Purpose::element && tag(property) == IS_ARRAY && (accepted & is_mutable);
}

Value property_place_slowly(Value place, Value name, Site* site, Mode mode, Purpose purpose);

FAST_PATH Value property_place(Value place, Value name, Site* site, Mode mode, Purpose purpose) {
    Slot* property = cached_property(content(place), site);
    if (EXPECTED(property && can_write_into(*property, site->extra, purpose))) return address(*property);
    return property_place_slowly(place, name, site, mode, purpose);
}

Value assign_property_slowly(Value place, Value name, Site* site, Value value, bool is_wanted);

FAST_PATH Value assign_property(Value place, Value name, Site* site, Value value, bool is_wanted) {
    Slot* property = cached_property(content(place), site);
    if (!property || !*property || is_counted(*property) || !is_type(value, site->extra)) {
        return assign_property_slowly(place, name, site, value, is_wanted);
    }
    *property = value;
    return if_wanted(is_wanted, value);
}

// As `update_number`, if the result has the type that the property held, which so must be allowed.
FAST_PATH Value update_typed_number(Operator op, Slot& stored, Value operand) {
    Value old = stored, result = on_numbers(op, old, operand);
    if (UNEXPECTED(!result || result.type != old.type)) return undefined;
    stored.lval = result.lval;
    return gives_old_value(op) ? old : result;
}

Value update_property_slowly(Operator op, Value place, Value name, Site* site, Value operand, bool is_wanted);

FAST_PATH Value update_property(Operator op, Value place, Value name, Site* site, Value operand, bool is_wanted) {
    Slot* property = cached_property(content(place), site);
    Value result = property && (site->extra & is_mutable) ? update_typed_number(op, *property, operand) : undefined;
    return result ? result : update_property_slowly(op, place, name, site, operand, is_wanted);
}

Value bind_property(Value place, Value name, Value reference);
Value test_property(Value object, Value name, Site* site, Test test);
bool unset_property(Value place, Value name, Site* site);

Value read_static_property(Class owner, Value name, Site* site, Mode mode);
Value static_property_place(Class owner, Value name, Site* site, Mode mode, Purpose purpose);
Value assign_static_property(Class owner, Value name, Site* site, Value value, bool is_wanted);
Value update_static_property(Operator op, Class owner, Value name, Site* site, Value operand, bool is_wanted);
Value bind_static_property(Class owner, Value name, Value reference);
Value test_static_property(Class owner, Value name, Site* site, Test test);
bool unset_static_property(Class owner, Value name);

}  // namespace php
