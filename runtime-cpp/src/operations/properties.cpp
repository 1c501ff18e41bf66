#include <php-aot/archive.h>

#include <algorithm>
#include <span>

#include "../engine/class_cache.h"
#include "../engine/step.h"
#include "arithmetic.h"
#include "keys.h"
#include "magic.h"
#include "property_types.h"

namespace php {
namespace {

// What a site would hold, for names that are computed too. The offset is 0 unless the running code can see the property.
PER_REQUEST ClassCache<Site> declarations;

bool has_standard_properties(const zend_object_handlers* handlers) {
    return handlers->read_property == zend_std_read_property && handlers->write_property == zend_std_write_property &&
           handlers->get_property_ptr_ptr == zend_std_get_property_ptr_ptr &&
           handlers->has_property == zend_std_has_property;
}

zend_property_info* visible_property(Class owner, zend_string* name) {
    zend_property_info* info = zend_get_property_info(owner, name, true);
    return !info || info == ZEND_WRONG_PROPERTY_INFO || (info->flags & ZEND_ACC_STATIC) || has_hooks(info) ? nullptr : info;
}

bool may_initialize(const zend_property_info* info, Class scope) { return assignable_tags(info) || info->ce == scope; }

Site look_up(zend_object* object, zend_string* name) {
    zend_property_info* info = has_standard_properties(object->handlers) ? visible_property(object->ce, name) : nullptr;
    if (!info) return {};
    Class scope = own_class(EG(current_execute_data));
    zend_property_info* in_scope = scope && instanceof_function(object->ce, scope) ? visible_property(scope, name) : nullptr;
    Site found{};
    found.key = object->ce;
    found.offset = info->offset;
    found.offset_in_this =
        in_scope && in_scope->offset == info->offset && may_initialize(in_scope, scope) == may_initialize(info, scope)
            ? info->offset
            : 0;
    found.assignable = assignable_tags(info);
    found.initializing = may_initialize(info, scope) ? accepted_tags(info) : 0;
    return found;
}

struct Property {
    // Null if the object's handlers have to be asked.
    Slot* stored;
    Site* facts;
};

[[gnu::noinline]] Property learn(Value object, Value name, Site* site) {
    name = interned_if_known(name);
    if (tag(object) != IS_OBJECT || name.type != IS_INTERNED_STRING_EX) return {};
    Site& facts = declarations.get(object.object->ce, name.string, [&] { return look_up(object.object, name.string); });
    if (!facts.offset) return {};
    if (site) remember(site, facts);
    return {property_at(object.object, facts.offset), site ? site : &facts};
}

[[gnu::always_inline]] inline Property find_known(Value object, PropertySite where) {
    if (Slot* stored = cached_property(object, where)) return {stored, where.site};
    if (!where.site || tag(object) != IS_OBJECT) return {};
    Site* held = where.site->key == object.object->ce ? where.site : recall_and_adapt(where.site, object.object->ce);
    return held ? Property{property_at(object.object, held->offset), held} : Property{};
}

[[gnu::always_inline]] inline Property find(Value object, Value name, PropertySite where) {
    Property property = find_known(object, where);
    return property.stored ? property : learn(object, name, where.site);
}

// What stands for one property of one class in the archive, where it is paired with the classes that it has accepted.
const void* identity_of(zend_object* object, Slot* stored) {
    return object->ce->default_properties_table + (zval_at(*stored) - object->properties_table);
}

[[gnu::always_inline]] inline bool accepts_at(zend_object* object, Property property, Value value) {
    const Slot& stored = *property.stored;
    uint32_t tags = is_plain(stored)           ? property.facts->assignable
                    : is_uninitialized(stored) ? property.facts->initializing
                                               : 0;
    if (accepts(property.facts, tags, value)) return true;
    if (!tags || tag(value) != IS_OBJECT || !has_accepted(object, property.stored, value.object->ce)) return false;
    property.facts->accepted = value.object->ce;
    return true;
}

// Whether the type names a class that the object is of. It loads none, since an object's classes are all loaded.
bool names_class_of(zend_type type, zend_object* object, Class declaring) {
    if (ZEND_TYPE_HAS_LIST(type)) {
        std::span members(ZEND_TYPE_LIST(type)->types, ZEND_TYPE_LIST(type)->num_types);
        return !ZEND_TYPE_IS_INTERSECTION(type) &&
               std::ranges::any_of(members, [&](zend_type it) { return names_class_of(it, object, declaring); });
    }
    if (!ZEND_TYPE_HAS_NAME(type)) return false;
    zend_string* name = ZEND_TYPE_NAME(type);
    Class wanted = zend_string_equals_literal_ci(name, "self")
                       ? declaring
                       : zend_lookup_class_ex(name, nullptr, ZEND_FETCH_CLASS_NO_AUTOLOAD);
    return wanted && instanceof_function(object->ce, wanted);
}

void learn_class(zend_object* object, Slot* stored, Value value) {
    zend_property_info* info = zend_get_typed_property_info_for_slot(object, zval_at(*stored));
    if (info && names_class_of(info->type, value.object, info->ce))
        archive.store(identity_of(object, stored), {value.object->ce, {}, {}, nullptr});
}

bool is_plain_record(Value object, Value name) {
    return tag(object) == IS_OBJECT && object.object->ce == zend_standard_class_def && tag(name) == IS_STRING;
}

// Null unless it is a `stdClass` that has the property, in a table that nothing shares.
Slot* dynamic_property(Value object, Value name) {
    zend_array* table = is_plain_record(object, name) ? object.object->properties : nullptr;
    // The names of private properties start so, and cannot be asked for.
    return table && GC_REFCOUNT(table) == 1 && *ZSTR_VAL(name.string) ? Key(name.string, 0).find(table) : nullptr;
}

Value assign_dynamic(Value object, Value name, Value value) {
    if (Slot* stored = dynamic_property(object, name)) return assign(*stored, value) ? null : thrown;
    zend_std_write_property(object.object, name.string, zval_at(value), nullptr);
    release(value);
    return unless_thrown(null);
}

[[gnu::noinline]] Value read_through_handlers(Value object, Value name, Mode mode) {
    if (tag(object) != IS_OBJECT || tag(name) != IS_STRING) {
        return Step(fetch_opcode(ZEND_FETCH_OBJ_R, mode)).borrow(Step::first, object).borrow(Step::second, name).value();
    }
    if (auto result = mode == Mode::read ? read_by_magic(object, name) : std::nullopt) return *result;
    Slot made{undefined};
    Slot& found =
        slot_at(object.object->handlers->read_property(object.object, name.string, int(mode), nullptr, zval_at(made)));
    Value result = &found == &made ? unwrapped(made) : dereference(found);
    return unless_thrown(result ? result : null);
}

Value object_at(Value place) { return referent(content(place)); }

[[gnu::noinline]] Value assign_through_handlers(Value place, Value name, Value value, bool is_wanted) {
    if (auto result = is_wanted ? std::nullopt : assign_by_magic(object_at(place), name, value)) return *result;
    Step step(ZEND_ASSIGN_OBJ);
    return step.place(Step::first, place).borrow(Step::second, name).consume(Step::data, value).result_if(is_wanted).value();
}

[[gnu::noinline]] Value assign_with_checks(Value place, Value name, PropertySite site, Value value, bool is_wanted) {
    Value object = object_at(place);
    if (is_plain_record(object, name) && !is_wanted) return assign_dynamic(object, name, value);
    Property property = find(object, name, site);
    if (property.stored && is_reference(*property.stored) && !is_wanted &&
        accepts(property.facts, property.facts->assignable, value))
        return assign_through(property.stored->reference, value) ? null : thrown;
    if (property.stored && tag(value) == IS_OBJECT && !accepts_at(object.object, property, value)) {
        learn_class(object.object, property.stored, value);
        // The archive may have moved.
        property = find(object, name, site);
    }
    // A type that takes floats and no integers converts them.
    if (property.stored && value.type == IS_LONG && !accepts_at(object.object, property, value) &&
        accepts_at(object.object, property, real(0)))
        value = real(value.lval);
    if (!property.stored || !accepts_at(object.object, property, value))
        return assign_through_handlers(place, name, value, is_wanted);
    if (!*property.stored) property.stored->spare = 0;
    return assign_unchecked(*property.stored, value, is_wanted);
}

}  // namespace

bool has_accepted(zend_object* object, Slot* property, Class actual) {
    return archive.row_of(identity_of(object, property), actual).owner;
}

Value read_property_slowly(Value object, Value name, PropertySite site, Mode mode) {
    Slot* stored = is_plain_record(object, name) ? dynamic_property(object, name) : find(object, name, site).stored;
    return stored && *stored ? dereference(*stored) : read_through_handlers(object, name, mode);
}

Value property_place_slowly(Value place, Value name, PropertySite site, Mode mode, Purpose purpose) {
    Value object = object_at(place);
    if (Slot* dynamic = dynamic_property(object, name)) return address(*dynamic);
    auto [stored, facts] = find(object, name, site);
    if (stored && *stored &&
        (can_write_into(*stored, facts->assignable, purpose) ||
         (facts->assignable && can_write_into(referent(*stored), facts->assignable, purpose)) ||
         !zend_get_typed_property_info_for_slot(object.object, zval_at(*stored)))) {
        return address(*stored);
    }
    Step step(fetch_opcode(ZEND_FETCH_OBJ_R, mode), fetch_flags(mode, purpose));
    return step.place(Step::first, place).borrow(Step::second, name).value();
}

Value assign_property_slowly(Value place, Value name, PropertySite site, Value value, bool is_wanted) {
    Property property = find_known(content(place), site);
    if (!property.stored || is_wanted || !accepts_at(content(place).object, property, value)) {
        return assign_with_checks(place, name, site, value, is_wanted);
    }
    property.stored->spare = 0;
    return replace(*property.stored, value) ? null : thrown;
}

Value update_property_slowly(Operator op, Value place, Value name, PropertySite site, Value operand, bool is_wanted) {
    Value object = object_at(place);
    auto [stored, facts] = is_plain_record(object, name) ? Property{dynamic_property(object, name), nullptr}
                                                         : find(object, name, site);
    uint32_t assignable = facts ? facts->assignable : may_be_mixed;
    if (stored && assignable && is_plain(*stored)) {
        if (Value result = append_to_string(op, *stored, operand, is_wanted)) return result;
        if (Value result = update_quietly(op, *stored, operand, assignable)) return result;
    }
    Step step(is_step(op) ? step_opcode(ZEND_PRE_INC_OBJ, op, is_wanted) : ZEND_ASSIGN_OBJ_OP, uint8_t(op));
    return step.place(Step::first, place)
        .borrow(Step::second, name)
        .borrow(Step::data, operand)
        .result_if(is_wanted)
        .value();
}

Value bind_property(Value place, Value name, Value reference) {
    Step step(ZEND_ASSIGN_OBJ_REF, ZEND_RETURNS_FUNCTION);
    return unwrapped(
        step.place(Step::first, place).borrow(Step::second, name).consume_result(Step::data, reference).value());
}

Value test_property(Value object, Value name, PropertySite site, Test test) {
    Slot* stored = is_plain_record(object, name) ? dynamic_property(object, name) : find(object, name, site).stored;
    if (stored && *stored) return boolean(passes(test, referent(*stored)));
    if (stored && !object.object->ce->__isset && !(stored->spare & is_lazy_property)) return boolean(test == Test::is_empty);
    if (tag(object) == IS_OBJECT && tag(name) == IS_STRING) {
        bool is_there = object.object->handlers->has_property(object.object, name.string, int(test), nullptr);
        return unless_thrown(boolean(is_there == (test == Test::is_set)));
    }
    return Step(ZEND_ISSET_ISEMPTY_PROP_OBJ, uint32_t(test)).borrow(Step::first, object).borrow(Step::second, name).value();
}

bool unset_property(Value place, Value name) {
    return Step(ZEND_UNSET_OBJ).place(Step::first, place).borrow(Step::second, name).run();
}

}  // namespace php
