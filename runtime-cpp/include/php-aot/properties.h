// The properties of objects and classes. A name that is computed has no site.
//
// A site holds a class and where the property is. It has the tags that can be assigned to the property with no check,
// those that can be its first value, and the class of the last object that its type accepted.
#pragma once

#include "variables.h"

namespace php {

// Beside those tags, if the running code may write at all.
constexpr uint32_t is_writable = 1u << 31;

// A property that a method's class has is in the same place in all subclasses, so `$this` needs no test of its class.
struct PropertySite {
    Site* site;
    bool is_of_this;
    // A field is a property of `$this` whose place and type the compiler knows. Fast paths need no site for it.
    bool is_field, is_readonly;
    uint16_t position, accepted;
};

FAST_PATH PropertySite of_any(Site* site) { return {site, false, false, false, 0, 0}; }
FAST_PATH PropertySite of_this(Site* site) { return {site, true, false, false, 0, 0}; }
FAST_PATH PropertySite field(uint16_t position, uint16_t accepted, Site* site) {
    return {site, true, true, false, position, accepted};
}
FAST_PATH PropertySite readonly_field(uint16_t position, uint16_t accepted, Site* site) {
    return {site, true, true, true, position, accepted};
}

// What a slow path goes by.
FAST_PATH PropertySite as_learnt(PropertySite where) { return where.is_of_this ? of_this(where.site) : of_any(where.site); }

FAST_PATH uint32_t initializing(PropertySite where, Site* facts) {
    return where.is_field ? where.accepted | is_writable : facts->initializing;
}

FAST_PATH uint32_t assignable(PropertySite where, Site* facts) {
    return !where.is_field ? facts->assignable : where.is_readonly ? 0 : initializing(where, facts);
}

FAST_PATH bool may_have_hooks([[maybe_unused]] zend_object* object) {
#if PHP_VERSION_ID >= 80400
    return object->ce->num_hooked_props;
#else
    return false;
#endif
}

FAST_PATH Slot* property_at(zend_object* object, uint32_t offset) {
    Slot* property = &slot_at(OBJ_PROP(object, offset));
    if (!property) __builtin_unreachable();
    return property;
}

// Null unless the site knows where it is. What it points to may be undefined.
FAST_PATH Slot* cached_property(Value object, PropertySite where) {
    Site* site = where.site;
    if (!site) return nullptr;
    if (where.is_field)
        return EXPECTED(!may_have_hooks(object.object)) ? &slot_at(OBJ_PROP_NUM(object.object, where.position)) : nullptr;
    if (where.is_of_this) {
        return EXPECTED(site->offset_in_this && !may_have_hooks(object.object))
                   ? property_at(object.object, site->offset_in_this)
                   : nullptr;
    }
    return EXPECTED(tag(object) == IS_OBJECT && object.object->ce == site->key) ? property_at(object.object, site->offset)
                                                                                : nullptr;
}

FAST_PATH bool accepts(Site* site, uint32_t tags, Value value) {
    return is_type(value, tags) || (tag(value) == IS_OBJECT && value.object->ce == site->accepted && tags);
}

// Whether its type has been found to accept this class before.
[[gnu::pure]] bool has_accepted(zend_object* object, Slot* property, Class actual);

// Whether the property has never been set. One that was unset may have a `__set`.
FAST_PATH bool is_uninitialized(const Slot& property) { return !property && property.spare == IS_PROP_UNINIT; }

FAST_PATH bool is_plain(Value stored) { return tag(stored) - IS_NULL <= IS_RESOURCE - IS_NULL; }

Value read_property_slowly(Value object, Value name, PropertySite site, Mode mode);

FAST_PATH Value read_property(Value object, Value name, PropertySite site) {
    Slot* property = cached_property(object, site);
    if (EXPECTED(property && is_plain(*property))) return copy(*property);
    return read_property_slowly(object, name, as_learnt(site), Mode::read);
}

FAST_PATH Value peek_property(Value object, Value name, PropertySite site) {
    Slot* property = cached_property(object, site);
    if (EXPECTED(property && is_plain(*property))) return copy(*property);
    return read_property_slowly(object, name, as_learnt(site), Mode::peek);
}

// Whether writing to what the property holds can leave its declared type out of account.
FAST_PATH bool can_write_into(Value property, uint32_t accepted, Purpose purpose) {
    if (purpose == Purpose::property) return tag(property) == IS_OBJECT;
    // Such as `array_pop($this->list)` leaves the property a reference for good.
    if (purpose == Purpose::reference) return is_reference(property) && (accepted & is_writable);
    bool is_array = EXPECTED(tag(property) == IS_ARRAY) || tag(referent(property)) == IS_ARRAY;
    return purpose == Purpose::element && is_array && (accepted & is_writable);
}

Value property_place_slowly(Value place, Value name, PropertySite site, Mode mode, Purpose purpose);

FAST_PATH Value property_place(Value place, Value name, PropertySite site, Mode mode, Purpose purpose) {
    Slot* property = cached_property(content(place), site);
    if (EXPECTED(property && can_write_into(*property, assignable(site, site.site), purpose))) return address(*property);
    return property_place_slowly(place, name, as_learnt(site), mode, purpose);
}

Value assign_property_slowly(Value place, Value name, PropertySite site, Value value, bool is_wanted);

FAST_PATH Value assign_property(Value place, Value name, PropertySite site, Value value, bool is_wanted) {
    Slot* property = cached_property(content(place), site);
    if (!property || !*property || is_counted(*property) || !is_type(value, assignable(site, site.site))) {
        return assign_property_slowly(place, name, as_learnt(site), value, is_wanted);
    }
    *property = value;
    return if_wanted(is_wanted, value);
}

// At an address that is known to take the value.
FAST_PATH bool replace_property(Value place, Value value) {
    place.target->spare = 0;
    return replace_inline(*place.target, value);
}

// As `update_number`, if the result has the type that the property held, which so must be allowed.
FAST_PATH Value update_typed_number(Operator op, Slot& stored, Value operand) {
    Value old = stored, result = on_numbers(op, old, operand);
    if (UNEXPECTED(!result || result.type != old.type)) return undefined;
    stored.lval = result.lval;
    return gives_old_value(op) ? old : result;
}

Value update_property_slowly(Operator op, Value place, Value name, PropertySite site, Value operand, bool is_wanted);

FAST_PATH Value update_property(Operator op, Value place, Value name, PropertySite site, Value operand, bool is_wanted) {
    Slot* property = cached_property(content(place), site);
    Value result =
        property && (assignable(site, site.site) & is_writable) ? update_typed_number(op, *property, operand) : undefined;
    return result ? result : update_property_slowly(op, place, name, as_learnt(site), operand, is_wanted);
}

Value bind_property(Value place, Value name, Value reference);
Value test_property(Value object, Value name, PropertySite site, Test test);
bool unset_property(Value place, Value name);

// Null unless the site knows the class.
FAST_PATH Slot* cached_static_property(Class owner, Site* site) {
    return site && EXPECTED(site->key == owner) ? static_cast<Slot*>(site->value) : nullptr;
}

Value read_static_property(Class owner, Value name, Site* site, Mode mode);
Value static_property_place(Class owner, Value name, Site* site, Mode mode, Purpose purpose);
Value assign_static_property(Class owner, Value name, Site* site, Value value, bool is_wanted);
Value update_static_property(Operator op, Class owner, Value name, Site* site, Value operand, bool is_wanted);
Value bind_static_property(Class owner, Value name, Value reference);
Value test_static_property(Class owner, Value name, Site* site, Test test);
bool unset_static_property(Class owner, Value name);

}  // namespace php
