// The common cases of operations, for code that has somewhere else to go for the others.
//
// An attempt never warns, throws or teaches a site. If it fails, it gives something false and has changed nothing that
// PHP code could see. What it reads is borrowed, and has one of the `expected` tags.
#pragma once

#include "archive.h"
#include "calls.h"
#include "control.h"
#include "iteration.h"
#include "mathematics.h"
#include "properties.h"
#include "searching.h"
#include "symbol_tables.h"

namespace php {

FAST_PATH bool is_between(zend_long number, zend_long least, zend_long greatest) {
    return least <= number && number <= greatest;
}

}  // namespace php

namespace php::attempt {

FAST_PATH Value check(Value value, uint32_t expected) {
    if (EXPECTED(is_type(value, expected & ~may_be_end))) return value;
    return (expected & may_be_end) && value.type == end_tag ? value : undefined;
}

FAST_PATH bool assume(bool flag, bool expected) { return flag == expected; }
FAST_PATH bool poll_interrupt() { return !*reinterpret_cast<volatile bool*>(&EG(vm_interrupt)); }

// What a counter is compared with until the next look for an interrupt.
FAST_PATH Value lap_end(Value counter, Value bound) {
    constexpr zend_long rounds = 4096;
    bool is_far = counter.lval < bound.lval && zend_ulong(bound.lval) - zend_ulong(counter.lval) > rounds;
    return is_far ? integer(counter.lval + rounds) : bound;
}

// Variables.

FAST_PATH Value read(Value stored, uint32_t expected) {
    if (LIKELY(is_type(stored, expected))) return stored;
    return EXPECTED(is_reference(stored)) ? check(slot_at(&stored.reference->val), expected) : undefined;
}

FAST_PATH Value read_place(Value place, uint32_t expected) {
    return EXPECTED(place.type == IS_INDIRECT) ? read(*place.target, expected) : undefined;
}

// A number that is stored right at an address, and then another of the same type in its place.
FAST_PATH Value number_at(Value place, uint32_t expected) { return check(*place.target, expected); }
FAST_PATH void store_number(Value place, Value number) { place.target->lval = number.lval; }

[[gnu::pure]] Slot* find_global(zend_string* name);

// The name is a literal.
FAST_PATH Value global_variable(Value name) {
    Slot* entry = first_field(literal(&EG(symbol_table)), name);
    Slot* variable = variable_in(LIKELY(entry) ? entry : find_global(name.string));
    return EXPECTED(variable) ? *variable : undefined;
}

FAST_PATH Value read_global(Value name, uint32_t expected) { return read(global_variable(name), expected); }

// `global` and `static`, once they have made the variable a reference.
FAST_PATH Value copy_of_reference(Value stored) { return EXPECTED(is_reference(stored)) ? copy(stored) : undefined; }
FAST_PATH Value global_reference(Value name) { return copy_of_reference(global_variable(name)); }

FAST_PATH Value static_variable(Frame* frame, uint32_t index) {
    bool has_table = ZEND_MAP_PTR_GET(frame->func->op_array.static_variables_ptr);
    return EXPECTED(has_table) ? copy_of_reference(captured_variable(frame, index)) : undefined;
}

FAST_PATH Value string_case(Value subject, Value table) {
    Slot* entry = first_field(table, subject);
    return LIKELY(entry) ? integer(uint32_t(entry->lval)) : case_of_string(subject.string, table.array);
}

FAST_PATH Value checked_this(Frame* frame) { return EXPECTED(has_this(frame)) ? this_object(frame) : undefined; }

// Whether losing it cannot run a destructor.
FAST_PATH bool is_replaceable(Value old) { return EXPECTED(!is_counted(old)) || old.type == IS_STRING_EX; }

// What ends in `_for_store` gives an address that can take the value with no more checks.
FAST_PATH Value place_for_store(Value place) {
    if (UNEXPECTED(place.type != IS_INDIRECT)) return undefined;
    Slot* stored = place.target;
    if (is_reference(*stored) && EXPECTED(!ZEND_REF_HAS_TYPE_SOURCES(stored->reference)))
        stored = &slot_at(&stored->reference->val);
    return EXPECTED(is_replaceable(*stored)) ? address(*stored) : undefined;
}

FAST_PATH void store(Value place, Value value) {
    Value old = *place.target;
    *place.target = value;
    release(old);
}

// Signatures.

FAST_PATH bool is_accepted(Value value, uint32_t accepted, Site* site) {
    return is_type(value, accepted) || (EXPECTED(tag(value) == IS_OBJECT) && known(site, value.object->ce));
}

// For the type `static`.
FAST_PATH bool is_of_called_class(Frame* frame, Value value, uint32_t accepted) {
    return is_type(value, accepted) || (EXPECTED(tag(value) == IS_OBJECT) && value.object->ce == called_class(frame));
}

// What a type that takes floats and no integers makes of a value.
FAST_PATH Value widened(Value value) { return value.type == IS_LONG ? real(value.lval) : value; }

// Zend would do the same, so that is no change.
FAST_PATH bool widen_argument(Frame* frame, uint32_t index) {
    if (!LIKELY(slot(frame, index).type != IS_LONG)) slot(frame, index) = widened(slot(frame, index));
    return true;
}

FAST_PATH bool receive(Frame* frame, uint32_t index, uint32_t accepted) { return is_type(slot(frame, index), accepted); }

FAST_PATH bool receive_instance(Frame* frame, uint32_t index, uint32_t accepted, Site* site) {
    return is_accepted(slot(frame, index), accepted, site);
}

FAST_PATH bool receive_reference(Frame* frame, uint32_t index, uint32_t accepted) {
    return EXPECTED(is_reference(slot(frame, index))) &&
           ((accepted & may_be_reference) || is_type(referent(slot(frame, index)), accepted));
}

// Zend would fill in the same default, so that is no change.
FAST_PATH bool receive_or_default(Frame* frame, uint32_t index, uint32_t accepted, Value fallback, Site* site) {
    if (!slot(frame, index)) slot(frame, index) = fallback;
    return is_accepted(slot(frame, index), accepted, site);
}

// Operators, on numbers.

FAST_PATH Value calculate(Operator op, Value left, Value right) { return on_any_numbers(op, left, right); }

FAST_PATH bool compare(Comparison comparison, Value left, Value right) {
    if (left.type == IS_LONG && right.type == IS_LONG) return holds(comparison, left.lval, right.lval);
    return holds(comparison, as_double(left), as_double(right));
}

FAST_PATH Value builtin_intdiv(Value left, Value right) {
    if (UNEXPECTED(left.type != IS_LONG || right.type != IS_LONG || right.lval <= 0)) return undefined;
    return integer(left.lval / right.lval);
}

FAST_PATH Value builtin_abs(Value number) {
    if (number.type == IS_DOUBLE) return real(__builtin_fabs(number.dval));
    return EXPECTED(number.lval != ZEND_LONG_MIN) ? integer(__builtin_labs(number.lval)) : undefined;
}

// Of integers.
FAST_PATH Value builtin_min(Value a, Value b, Value c) { return php::builtin_min(php::builtin_min(a, b), c); }
FAST_PATH Value builtin_max(Value a, Value b, Value c) { return php::builtin_max(php::builtin_max(a, b), c); }

FAST_PATH Value builtin_substr(Value text, Value offset, Value length) {
    bool fits = tag(text) == IS_STRING && offset.type == IS_LONG && is_type(length, may_be_int | may_be_null);
    return fits ? php::builtin_substr(text, offset, length) : undefined;
}

// Elements.

// Gives the tag `if_missing` for a key that an array, a string or null lacks.
[[gnu::pure]] Value find_element(Value container, Value key, uint32_t if_missing);
Slot* find_element_for_writing(Value place, Value key);
Slot* find_or_add_element(Value place, Value key);

// With a type that is a constant, for a slow path that only looks. The fast path then need not keep the real one.
FAST_PATH Value to_look_at(Value value) {
    return is_surely(value, IS_ARRAY)    ? Value{{value.lval}, IS_ARRAY}
           : is_surely(value, IS_STRING) ? Value{{value.lval}, IS_STRING}
                                         : value;
}

FAST_PATH Value element_or(uint32_t if_missing, Value container, Value key, uint32_t expected) {
    if (is_surely(container, IS_STRING) && key.type == IS_LONG) {
        char* byte = byte_at(container, key);
        return check(byte ? byte_as_string(*byte) : Value{{0}, if_missing}, expected);
    }
    Slot* element = is_surely(key, IS_STRING) ? first_field(container, key) : packed_slot(container, key);
    if (EXPECTED(element && is_type(*element, expected))) return *element;
    return check(find_element(to_look_at(container), to_look_at(key), if_missing), expected);
}

FAST_PATH Value read_element(Value container, Value key, uint32_t expected) {
    return element_or(IS_UNDEF, container, key, expected);
}

// What is asked whether it has an integer key is often a set or a cache, and often lacks it.
FAST_PATH Value peek_element(Value container, Value key, uint32_t expected) {
    if (is_surely(key, IS_LONG) && is_surely(container, IS_ARRAY)) {
        Slot* element = numbered_slot(container.array, key.lval);
        return element && *element ? read(*element, expected) : check(null, expected);
    }
    return element_or(IS_NULL, container, key, expected);
}

// Of one that exists. The array is copied if it is shared.
FAST_PATH Value element_place(Value place, Value key) {
    if (Slot* element = writable_packed_element(place, key); EXPECTED(element)) return address(*element);
    Slot* element = find_element_for_writing(place, key);
    return element ? address(*element) : undefined;
}

// Adds the element if it is missing, and drops a string that it holds. `fill` has to follow.
FAST_PATH Value element_to_fill(Value place, Value key) {
    Value list = own_array(place);
    if (key.type == IS_LONG && list && HT_IS_PACKED(list.array) && LIKELY(zend_ulong(key.lval) < list.array->nNumUsed)) {
        Slot& element = slot_at(list.array->arPacked + key.lval);
        if (EXPECTED(element.type - IS_NULL <= IS_STRING - IS_NULL)) return address(element);
    } else if (is_type(key, may_be_undefined | may_be_int) && EXPECTED(has_room_at_end(list)) &&
               (!key || EXPECTED(key.lval == list.array->nNumUsed))) {
        array_push(list, null);
        return address(slot_at(list.array->arPacked + list.array->nNumUsed - 1));
    }
    Slot* element = find_or_add_element(place, key);
    return element ? address(*element) : undefined;
}

// The same for an array that a loop keeps.
using php::own_array;

// Copies a short array that is shared, before a loop that is to write into it. That costs little if the loop never runs.
FAST_PATH void separate_if_short(Value place) {
    constexpr uint32_t longest = 64;
    Value list = *place.target;
    if (tag(list) != IS_ARRAY || EXPECTED(list.counted->gc.refcount == 1) || list.array->nNumUsed > longest) return;
    *place.target = duplicate(list.array);
    if (is_counted(list)) --list.counted->gc.refcount;
}

// Where a list has its elements. That holds while the loop runs, since the loop gives up rather than move them.
struct View {
    Slot* elements;
    // 0 unless it is a list. It may have grown since.
    zend_ulong count;
    zend_array* array;
};

FAST_PATH View view_of(Value array) {
    return {&slot_at(array.array->arPacked), HT_IS_PACKED(array.array) ? array.array->nNumUsed : 0, array.array};
}

// Null unless the list reaches so far. What it points to may be undefined.
FAST_PATH Slot* slot_in(View& view, Value key) {
    if (key.type != IS_LONG) return nullptr;
    if (UNEXPECTED(zend_ulong(key.lval) >= view.count)) {
        view = view_of(literal(view.array));
        if (zend_ulong(key.lval) >= view.count) return nullptr;
    }
    Slot* element = view.elements + key.lval;
    if (!element) __builtin_unreachable();
    return element;
}

FAST_PATH Value element_in_or(uint32_t if_missing, View& view, Value key, uint32_t expected) {
    if (Slot* element = slot_in(view, key); EXPECTED(element && is_type(*element, expected))) return *element;
    return check(find_element(literal(view.array), key, if_missing), expected);
}

FAST_PATH Value read_element_in(View& view, Value key, uint32_t expected) { return element_in_or(IS_UNDEF, view, key, expected); }
FAST_PATH Value peek_element_in(View& view, Value key, uint32_t expected) { return element_in_or(IS_NULL, view, key, expected); }

// These take the view of an array that nothing shares.
[[gnu::pure]] Slot* find_element_in(zend_array* array, Value key);
Slot* find_or_add_element_in(zend_array* array, Value key);

FAST_PATH Value element_in(View& view, Value key) {
    if (Slot* element = slot_in(view, key); EXPECTED(element && element->type != IS_UNDEF)) return address(*element);
    Slot* element = find_element_in(view.array, key);
    return element ? address(*element) : undefined;
}

FAST_PATH Value element_to_fill_in(View& view, Value key) {
    bool is_in_view = key.type == IS_LONG && EXPECTED(zend_ulong(key.lval) < view.count);
    if (is_in_view && EXPECTED(view.elements[key.lval].type - IS_NULL <= IS_STRING - IS_NULL))
        return address(view.elements[key.lval]);
    zend_array* array = view.array;
    if ((!key || (key.type == IS_LONG && key.lval == array->nNumUsed)) && has_room_at_end(value_of(array))) {
        array_push(value_of(array), null);
        view.elements = &slot_at(array->arPacked), view.count = array->nNumUsed;
        return address(view.elements[view.count - 1]);
    }
    Slot* element = find_or_add_element_in(array, key);
    view = view_of(value_of(array));
    return element ? address(*element) : undefined;
}

FAST_PATH void fill(Value place, Value value) { *place.target = value; }

// For an array. It moves on only if it succeeds.
FAST_PATH Value next_value(Iteration& iteration, uint32_t expected) {
    Value subject = subject_of(iteration);
    if (UNEXPECTED(tag(subject) != IS_ARRAY)) return undefined;
    for (uint32_t position = iteration.position; position < subject.array->nNumUsed; ++position) {
        zend_array* array = subject.array;
        Value element = slot_at(EXPECTED(HT_IS_PACKED(array)) ? array->arPacked + position : &array->arData[position].val);
        if (UNEXPECTED(!is_type(element, expected & ~may_be_end))) {
            if (!element) continue;
            if (!(element = check(referent(element), expected & ~may_be_end))) return undefined;
        }
        iteration.position = position + 1;
        return element;
    }
    return end_of_iteration;
}

// Properties.

// What a site knows of a property. A copy, so that the common case reads the site at a constant address.
struct Property {
    // Null unless the site has ever known where it is in such an object.
    Slot* stored;
    uint32_t assignable, initializing;
    Class accepted;
};

FAST_PATH Property property_of(Value object, PropertySite where) {
    auto as_in = [&](Site* facts, Slot* stored) __attribute__((always_inline)) {
        return Property{stored, assignable(where, facts), initializing(where, facts), facts->accepted};
    };
    if (Slot* stored = cached_property(object, where); EXPECTED(stored)) return as_in(where.site, stored);
    Site* facts = !where.is_of_this && tag(object) == IS_OBJECT ? recall(where.site, object.object->ce) : nullptr;
    return facts ? as_in(facts, property_at(object.object, facts->offset)) : Property{};
}

FAST_PATH Value read_property(Value object, Value, PropertySite where, uint32_t expected) {
    Property property = property_of(object, where);
    if (UNEXPECTED(!property.stored)) return undefined;
    Value stored = *property.stored;
    // An array is left in a reference once it has been passed to such as `array_pop`.
    if (expected & may_be_array) return LIKELY(is_type(stored, expected)) ? stored : check(referent(stored), expected);
    return check(stored, expected);
}

FAST_PATH Value property_place(Value place, Value, PropertySite where, Purpose purpose) {
    Property property = property_of(content(place), where);
    bool fits = property.stored && can_write_into(*property.stored, property.assignable, purpose);
    return EXPECTED(fits) ? address(*property.stored) : undefined;
}

FAST_PATH Value property_that_takes(Value place, PropertySite where, Value value, bool can_drop) {
    Property property = property_of(content(place), where);
    if (UNEXPECTED(!property.stored)) return undefined;
    Slot& stored = *property.stored;
    auto takes = [&](uint32_t tags) __attribute__((always_inline)) {
        if (!is_surely(value, IS_OBJECT) && LIKELY(is_type(value, tags))) return true;
        if (UNEXPECTED(!tags || tag(value) != IS_OBJECT)) return false;
        return LIKELY(value.object->ce == property.accepted) || is_type(value, tags) ||
               has_accepted(content(place).object, &stored, value.object->ce);
    };
    bool is_free = can_drop ? !is_reference(stored) : is_replaceable(stored);
    bool fits = stored ? EXPECTED(is_free) && takes(property.assignable)
                       : EXPECTED(is_uninitialized(stored)) && takes(property.initializing);
    return EXPECTED(fits) ? address(stored) : undefined;
}

FAST_PATH Value property_for_store(Value place, Value, PropertySite where, Value value) {
    return property_that_takes(place, where, value, false);
}

// For `replace_property`.
FAST_PATH Value property_to_replace(Value place, Value, PropertySite where, Value value) {
    return property_that_takes(place, where, value, true);
}

// For a new value of the type that it holds.
FAST_PATH Value property_to_update(Value place, Value, PropertySite where) {
    Property property = property_of(content(place), where);
    return EXPECTED(property.stored && (property.assignable & is_writable)) ? address(*property.stored) : undefined;
}

FAST_PATH void store_property(Value place, Value value) {
    place.target->spare = 0;
    store(place, value);
}

// For a static property or a class constant.
FAST_PATH Value read_member(Site* facts, uint32_t expected) {
    return facts ? check(*static_cast<Slot*>(facts->value), expected) : undefined;
}

FAST_PATH Value read_static_property(Class owner, Value, Site* site, uint32_t expected) {
    return read_member(known(site, owner), expected);
}

FAST_PATH Value static_property_place(Class owner, Value, Site* site, Purpose purpose) {
    if (!(site = known(site, owner))) return undefined;
    Slot& property = *static_cast<Slot*>(site->value);
    return can_write_into(property, site->assignable, purpose) ? address(property) : undefined;
}

FAST_PATH Value static_property_for_store(Class owner, Value, Site* site, Value value) {
    if (!(site = known(site, owner))) return undefined;
    Slot& property = *static_cast<Slot*>(site->value);
    return EXPECTED(is_replaceable(property) && is_type(value, site->assignable)) ? address(property) : undefined;
}

// Classes and constants.

FAST_PATH Class named_class(zend_string*, Site* site) { return Class(site->key); }
FAST_PATH Class scope_class(Frame* frame, Scope scope) { return class_in_scope(frame, scope); }

// The site is that of the constructor.
FAST_PATH Instance instantiate(Class wanted, Site* site, uint16_t count, uint16_t unset, uint16_t nulls, bool has_constructor) {
    Mold mold{count, unset, nulls, has_constructor};
    if (UNEXPECTED(site->key != wanted || site->mold != as_word(mold))) return {};
    zend_object* object = cast_in(mold, wanted);
    if (!object) __builtin_unreachable();
    return {object};
}

// For an object that its constructor has not stored anywhere.
FAST_PATH Value constructed(Instance instance) { return value_of(instance.object); }

FAST_PATH Value class_constant(Class owner, zend_string*, Site* site, uint32_t expected) {
    return read_member(known(site, owner), expected);
}

FAST_PATH Value global_constant(zend_string*, bool, Site* site, uint32_t expected) {
    return EXPECTED(site->value) ? check(*static_cast<Slot*>(site->value), expected) : undefined;
}

// Callees.

FAST_PATH Callee if_cached(Site* site, void* target, uint32_t flags) { return {site->function, target, flags, site->entry}; }
FAST_PATH Callee find_function(zend_string*, Site* site) { return if_cached(site, nullptr, 0); }
FAST_PATH Callee own_method(Frame* frame, zend_string*, Site* site) {
    return if_cached(site, Z_OBJ(frame->This), borrows_this);
}
FAST_PATH Callee own_static_method(Frame* frame, zend_string*, Site* site) {
    return if_cached(site, called_class(frame), 0);
}

FAST_PATH Callee method_of(Value object, Site* site, uint32_t flags) {
    return EXPECTED(tag(object) == IS_OBJECT && (site = known_inline(site, object.object->ce)))
               ? cached_callee(site, object.object, flags)
               : Callee{};
}

FAST_PATH Callee find_method(Value object, Value, Site* site) { return method_of(object, site, owns_this); }
FAST_PATH Callee find_method_of_stored(Value object, Value, Site* site) { return method_of(object, site, shares_this); }
FAST_PATH Callee find_method_of_borrowed(Value object, Value, Site* site) { return method_of(object, site, borrows_this); }
FAST_PATH Callee find_method_of_this(Frame* frame, Value, Site* site) {
    return method_of(this_object(frame), site, borrows_this);
}
FAST_PATH Callee find_constructor(Instance instance, Site* site) {
    return method_of(value_of(instance.object), site, borrows_this);
}

FAST_PATH Callee find_static_method(Frame* frame, Class owner, Value, Site* site, bool forwards) {
    return EXPECTED(site->accepted == owner) ? cached_callee(site, forwards ? called_class(frame) : owner, 0) : Callee{};
}

}  // namespace php::attempt
