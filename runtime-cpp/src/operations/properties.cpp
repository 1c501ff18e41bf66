#include "../engine/class_cache.h"
#include "../engine/step.h"
#include "property_types.h"

namespace php {
namespace {

struct Declared {
    // Null unless it is a declared property that the running code can see.
    zend_property_info* info;
    uint32_t offset;
    uint32_t assignable;
    // The class of the last object that its type accepted.
    Class accepted;
};

ClassCache<Declared> declarations;

bool has_standard_properties(const zend_object_handlers* handlers) {
    return handlers->read_property == zend_std_read_property && handlers->write_property == zend_std_write_property &&
           handlers->get_property_ptr_ptr == zend_std_get_property_ptr_ptr && handlers->has_property == zend_std_has_property;
}

Declared look_up(zend_object* object, zend_string* name) {
    if (!has_standard_properties(object->handlers)) return {};
    zend_property_info* info = zend_get_property_info(object->ce, name, true);
    if (!info || info == ZEND_WRONG_PROPERTY_INFO || (info->flags & ZEND_ACC_STATIC) || has_hooks(info)) return {};
    return {info, info->offset, assignable_tags(info), nullptr};
}

struct Property {
    // Null if the object's handlers have to be asked.
    Slot* stored;
    Declared* declared;
};

// Teaches the site too.
[[gnu::always_inline]] inline Property find(Value object, Value name, Site* site) {
    if (tag(object) != IS_OBJECT || name.type != IS_INTERNED_STRING_EX) return {};
    Declared& declared = declarations.get(object.object->ce, name.string, [&] { return look_up(object.object, name.string); });
    if (!declared.info) return {};
    if (site) *site = {object.object->ce, {.offset = declared.offset}, declared.assignable};
    return {&slot_at(OBJ_PROP(object.object, declared.offset)), &declared};
}

// Whether the property has never been set, and this code may do so. One that was unset may have a `__set`.
bool can_initialize(Property property) {
    return !*property.stored && property.stored->spare == IS_PROP_UNINIT &&
           ((property.declared->assignable & is_mutable) || property.declared->info->ce == own_class(EG(current_execute_data)));
}

// False also where it takes Zend to tell.
bool accepts(Declared& declared, Value value) {
    const zend_type& type = declared.info->type;
    if (!ZEND_TYPE_IS_SET(type) || ZEND_TYPE_CONTAINS_CODE(type, tag(value))) return true;
    if (tag(value) != IS_OBJECT) return false;
    if (value.object->ce == declared.accepted) return true;
    Class wanted = ZEND_TYPE_HAS_NAME(type) && ZSTR_HAS_CE_CACHE(ZEND_TYPE_NAME(type)) ? ZSTR_GET_CE_CACHE(ZEND_TYPE_NAME(type)) : nullptr;
    if (!wanted || !instanceof_function(value.object->ce, wanted)) return false;
    declared.accepted = value.object->ce;
    return true;
}

[[gnu::noinline]] Value read_through_handlers(Value object, Value name, Mode mode) {
    if (tag(object) != IS_OBJECT || tag(name) != IS_STRING) {
        return Step(fetch_opcode(ZEND_FETCH_OBJ_R, mode)).borrow(Step::first, object).borrow(Step::second, name).value();
    }
    Slot made{undefined};
    Slot& found = slot_at(object.object->handlers->read_property(object.object, name.string, int(mode), nullptr, zval_at(made)));
    Value result = &found == &made ? unwrapped(made) : dereference(found);
    return unless_thrown(result ? result : null);
}

[[gnu::noinline]] Value assign_on_vm(Value place, Value name, Value value, bool is_wanted) {
    Step step(ZEND_ASSIGN_OBJ);
    return step.place(Step::first, place).borrow(Step::second, name).consume(Step::data, value).result_if(is_wanted).value();
}

Value object_at(Value place) { return referent(content(place)); }

}  // namespace

Value read_property_slowly(Value object, Value name, Site* site, Mode mode) {
    Slot* stored = cached_property(object, site);
    if (!stored) stored = find(object, name, site).stored;
    return stored && *stored ? dereference(*stored) : read_through_handlers(object, name, mode);
}

Value property_place_slowly(Value place, Value name, Site* site, Mode mode, Purpose purpose) {
    auto [stored, declared] = find(object_at(place), name, site);
    if (stored && *stored && (!ZEND_TYPE_IS_SET(declared->info->type) || can_write_into(*stored, declared->assignable, purpose))) {
        return address(*stored);
    }
    Step step(fetch_opcode(ZEND_FETCH_OBJ_R, mode), fetch_flags(mode, purpose));
    return step.place(Step::first, place).borrow(Step::second, name).value();
}

Value assign_property_slowly(Value place, Value name, Site* site, Value value, bool is_wanted) {
    Value object = object_at(place);
    Slot* cached = cached_property(object, site);
    if (cached && is_plain(*cached) && is_type(value, site->extra)) return assign_unchecked(*cached, value, is_wanted);

    Property property = find(object, name, site);
    if (!property.stored || !accepts(*property.declared, value)) return assign_on_vm(place, name, value, is_wanted);
    if (can_initialize(property)) {
        Z_PROP_FLAG_P(zval_at(*property.stored)) = 0;
    } else if (!is_plain(*property.stored) || !(property.declared->assignable & is_mutable)) {
        return assign_on_vm(place, name, value, is_wanted);
    }
    return assign_unchecked(*property.stored, value, is_wanted);
}

Value update_property_slowly(Operator op, Value place, Value name, Site* site, Value operand, bool is_wanted) {
    Slot* stored = cached_property(object_at(place), site);
    bool can_change = stored && (site->extra & is_mutable);
    if (Property found = stored ? Property{} : find(object_at(place), name, site); found.stored) {
        stored = found.stored;
        can_change = found.declared->assignable & is_mutable;
    }
    if (can_change) {
        if (Value result = append_to_string(op, *stored, operand, is_wanted)) return result;
        if (Value result = update_typed_number(op, *stored, operand)) return result;
    }
    Step step(is_step(op) ? step_opcode(ZEND_PRE_INC_OBJ, op, is_wanted) : ZEND_ASSIGN_OBJ_OP, uint8_t(op));
    return step.place(Step::first, place).borrow(Step::second, name).borrow(Step::data, operand).result_if(is_wanted).value();
}

Value bind_property(Value place, Value name, Value reference) {
    Step step(ZEND_ASSIGN_OBJ_REF, ZEND_RETURNS_FUNCTION);
    return unwrapped(step.place(Step::first, place).borrow(Step::second, name).consume_result(Step::data, reference).value());
}

Value test_property(Value object, Value name, Site* site, Test test) {
    Slot* stored = cached_property(object, site);
    if (!stored) stored = find(object, name, site).stored;
    if (stored && *stored) return boolean(passes(test, referent(*stored)));
    if (stored && !object.object->ce->__isset && !(stored->spare & is_lazy_property)) return boolean(test == Test::is_empty);
    return Step(ZEND_ISSET_ISEMPTY_PROP_OBJ, uint32_t(test)).borrow(Step::first, object).borrow(Step::second, name).value();
}

bool unset_property(Value place, Value name, Site*) {
    return Step(ZEND_UNSET_OBJ).place(Step::first, place).borrow(Step::second, name).run();
}

}  // namespace php
