#include <php-aot/arrays.h>
#include <php-aot/attempts.h>

#include "../engine/step.h"
#include "keys.h"
#include "offsets.h"

namespace php {
namespace {

// The array at a place, made fit for writing. Null if there is anything else.
[[gnu::always_inline]] inline zend_array* writable_array(Value place) {
    if (place.type != IS_INDIRECT) return nullptr;
    zval* container = zval_at(*place.target);
    ZVAL_DEREF(container);
    if (Z_TYPE_P(container) != IS_ARRAY) return nullptr;
    if (zend_array* shared = Z_ARR_P(container); UNEXPECTED(GC_REFCOUNT(shared) > 1)) {
        slot_at(container) = duplicate(shared);
        GC_TRY_DELREF(shared);
    }
    return Z_ARR_P(container);
}

// Adds null if the element is missing. Gives null where the VM has to do it.
Slot* element_for_writing(Value place, Value key_value) {
    if (Slot* container = place.type == IS_INDIRECT && !key_value ? place.target : nullptr;
        container && container->type == IS_ARRAY && container->array == &zend_empty_array) {
        *container = new_tuple_inline(1);
        set_element(*container, 0, null);
        return &slot_at(container->array->arPacked);
    }
    Key key(key_value);
    zend_array* array = key.is_plain || !key_value ? writable_array(place) : nullptr;
    if (!array) return nullptr;
    if (key_value) return &key.find_or_add(array);
    if (HT_IS_PACKED(array) && array->nNextFreeElement == array->nNumUsed) {
        push_growing(value_of(array), null);
        return &elements_of(array).back();
    }
    return reinterpret_cast<Slot*>(zend_hash_next_index_insert(array, &EG(uninitialized_zval)));
}

// The same in the cases that call nothing, and else null.
[[gnu::always_inline]] inline Slot* quick_element_for_writing(Value place, Value key) {
    Value own = own_array(place);
    if (!key && has_room_at_end(own)) {
        array_push(own, null);
        return &elements_of(own.array).back();
    }
    Glance glance(own, key);
    if (!glance.is_missing || !is_map_with_room(own.array)) return glance.found;
    return &Key(key.type == IS_LONG ? nullptr : key.string, key.lval).add_to_map(own.array, null);
}

// The same where null becomes an array. A typed property has been asked whether it may.
[[gnu::always_inline]] inline Slot* element_to_assign(Value place, Value key) {
    bool is_vacant = place.type == IS_INDIRECT && UNEXPECTED(place.target->type <= IS_NULL);
    if (is_vacant && is_type(key, may_be_int | may_be_string | may_be_undefined)) *place.target = new_array(0, !key);
    return element_for_writing(place, key);
}

[[gnu::always_inline]] inline Slot* existing_element_for_writing(Value place, Value key_value) {
    Key key(key_value);
    zend_array* array = key.is_plain ? writable_array(place) : nullptr;
    return array ? key.find(array) : nullptr;
}

// Null where emptying it could run a destructor, or take away an array that a loop has read once.
[[gnu::noinline]] Slot* emptied_element(Value place, Value key) {
    Slot* element = element_for_writing(place, key);
    if (!element || tag(*element) > IS_STRING) return nullptr;
    attempt::store(address(*element), null);
    return element;
}

// For writing. Null unless the place holds a string that nothing shares, and that has this offset.
char* own_byte(Value place, Value key) {
    Value text = place.type == IS_INDIRECT ? referent(*place.target) : undefined;
    if (text.type != IS_STRING_EX || text.counted->gc.refcount != 1) return nullptr;
    zend_string_forget_hash_val(text.string);
    return byte_at(text, key);
}

// The VM would look up the name of an undefined variable in order to warn, which has been done.
Value defined(Value place) {
    if (place.type == IS_INDIRECT && !*place.target) place.target->type = IS_NULL;
    return place;
}

[[gnu::noinline]] Value fetch(uint8_t opcode, Value container, Value key, uint32_t extended_value = 0) {
    if (!key) {
        zend_throw_error(nullptr, "Cannot use [] for reading");
        return thrown;
    }
    return unwrapped(Step(opcode, extended_value).borrow(Step::first, container).borrow(Step::second, key).value());
}

[[gnu::noinline]] Value assign_on_vm(Value place, Value key, Value value, bool is_wanted) {
    Step step(ZEND_ASSIGN_DIM);
    return step.place(Step::first, defined(place))
        .borrow(Step::second, key)
        .consume(Step::data, value)
        .result_if(is_wanted)
        .value();
}

[[gnu::noinline]] Value assign_any(Value place, Value key, Value value, bool is_wanted) {
    if (char* byte = own_byte(place, key); byte && tag(value) == IS_STRING && ZSTR_LEN(value.string) == 1) {
        *byte = *ZSTR_VAL(value.string);
        release(value);
        return byte_as_string(*byte);
    }
    if (Value container = referent(content(place)); tag(container) == IS_OBJECT)
        return assign_offset(container.object, key, value, is_wanted);
    Slot* element = element_to_assign(place, key);
    if (element && is_reference(*element))
        element = ZEND_REF_HAS_TYPE_SOURCES(element->reference) ? nullptr : &slot_at(&element->reference->val);
    if (!element) return assign_on_vm(place, key, value, is_wanted);
    Value result = if_wanted(is_wanted, value);
    return replace(*element, value) ? result : unless_thrown(result);
}

[[gnu::always_inline]] inline Slot* find(Value container, Value key_value) {
    Key key(key_value);
    return tag(container) == IS_ARRAY && key.is_plain ? key.find(container.array) : nullptr;
}

// Whether `find` gives the whole answer.
bool is_plain_lookup(Value container, Value key) {
    return tag(container) == IS_ARRAY && (is_type(key, may_be_int | may_be_string) || as_integer_key(key));
}

[[gnu::noinline]] Value read_any(Value container, Value key) {
    if (char* byte = byte_at(container, key)) return byte_as_string(*byte);
    if (Slot* element = find(container, key)) return dereference(*element);
    if (tag(container) == IS_OBJECT && key) return read_offset(container.object, key, Mode::read);
    return fetch(ZEND_FETCH_DIM_R, container, key);
}

[[gnu::noinline]] Value find_any(Value container, Value key, uint32_t if_missing) {
    if (Slot* element = find(container, key)) return referent(*element);
    if (char* byte = byte_at(container, key)) return byte_as_string(*byte);
    bool is_missing =
        is_plain_lookup(container, key) || container.type == IS_NULL || (tag(container) == IS_STRING && key.type == IS_LONG);
    return {{0}, is_missing ? if_missing : IS_UNDEF};
}

[[gnu::noinline]] Value peek_any(Value container, Value key) {
    if (Slot* element = find(container, key)) return dereference(*element);
    if (is_plain_lookup(container, key) || container.type == IS_NULL) return null;
    if (char* byte = byte_at(container, key)) return byte_as_string(*byte);
    if (tag(container) == IS_OBJECT && key) return read_offset(container.object, key, Mode::peek);
    return fetch(ZEND_FETCH_DIM_IS, container, key);
}

[[gnu::noinline]] Value test_any(Value container, Value key, Test test) {
    if (Slot* element = find(container, key)) return boolean(passes(test, referent(*element)));
    if (is_plain_lookup(container, key) || container.type == IS_NULL) return boolean(test == Test::is_empty);
    if (test == Test::is_set && byte_at(container, key)) return boolean(true);
    if (tag(container) == IS_OBJECT && key) return test_offset(container.object, key, test);
    return fetch(ZEND_ISSET_ISEMPTY_DIM_OBJ, container, key, uint32_t(test));
}

[[gnu::noinline]] Slot* find_any_in(zend_array* array, Value key) { return find(value_of(array), key); }

[[gnu::noinline]] Slot* find_any_for_writing(Value place, Value key) { return existing_element_for_writing(place, key); }

}  // namespace

bool array_add(Value array, Value key, Value value) {
    Slot stored{array};
    if (Slot* element = element_for_writing(address(stored), key)) return replace(*element, value);
    return Step(ZEND_ADD_ARRAY_ELEMENT).result_starts_as(array).consume(Step::first, value).borrow(Step::second, key).run();
}

bool array_spread(Value array, Value source) {
    zend_array* target = array.array;
    bool is_list = !HT_IS_INITIALIZED(target) || (HT_IS_PACKED(target) && MAX(target->nNextFreeElement, 0) == target->nNumUsed);
    if (is_list && tag(source) == IS_ARRAY && HT_IS_PACKED(source.array)) {
        for (Slot& stored : elements_of(source.array)) {
            if (stored) push_growing(array, copy_of_element(*zval_at(stored)));
        }
        return true;
    }
    return Step(ZEND_ADD_ARRAY_UNPACK).result_starts_as(array).borrow(Step::first, source).run();
}

Value read_element_slowly(Value container, Value key) {
    Glance glance(container, key);
    return glance.found ? dereference(*glance.found) : read_any(container, key);
}

Value attempt::find_element(Value container, Value key, uint32_t if_missing) {
    Glance glance(container, key);
    if (glance.found) return referent(*glance.found);
    return glance.is_missing ? Value{{0}, if_missing} : find_any(container, key, if_missing);
}

Slot* attempt::find_element_for_writing(Value place, Value key) {
    Glance glance(own_array(place), key);
    return glance.found ? glance.found : find_any_for_writing(place, key);
}

Slot* attempt::find_element_in(zend_array* array, Value key) {
    Glance glance(value_of(array), key);
    return glance.found ? glance.found : find_any_in(array, key);
}

Slot* attempt::find_or_add_element_in(zend_array* array, Value key) {
    if (HT_IS_PACKED(array)) {
        bool has_place = key.type == IS_LONG && zend_ulong(key.lval) < array->nTableSize &&
                         (key.lval >= array->nNumUsed || packed_element(value_of(array), key));
        if (!has_place) return nullptr;
    }
    Slot holder{value_of(array)};
    return emptied_element(address(holder), key);
}

Slot* attempt::find_or_add_element(Value place, Value key) {
    Slot* element = quick_element_for_writing(place, key);
    return element && !is_counted(*element) && tag(*element) <= IS_STRING ? element : emptied_element(place, key);
}

Value peek_element(Value container, Value key) {
    Glance glance(container, key);
    return glance.found ? dereference(*glance.found) : glance.is_missing ? null : peek_any(container, key);
}

Value test_element(Value container, Value key, Test test) {
    Glance glance(container, key);
    if (glance.is_missing) return boolean(test == Test::is_empty);
    if (glance.found && test == Test::is_set) return boolean(passes(test, referent(*glance.found)));
    return test_any(container, key, test);
}

Value list_element(Value source, Value key) {
    Slot* element = find(source, key);
    return element ? dereference(*element) : fetch(ZEND_FETCH_LIST_R, source, key);
}

Value list_element_place(Value source, Value key) {
    // This instruction does not free its first operand.
    return Step(ZEND_FETCH_LIST_W).consume_result(Step::first, source).borrow(Step::second, key).value();
}

bool autovivify(Value place) {
    Value old = peek(*place.target);
    if (old.type > IS_FALSE) return true;
    if (assign(*place.target, empty_array()) && old.type == IS_FALSE) zend_false_to_array_deprecated();
    return !EG(exception);
}

Value element_place_slowly(Value place, Value key, Mode mode, Purpose purpose) {
    Slot* element = mode == Mode::write ? element_to_assign(place, key) : existing_element_for_writing(place, key);
    if (element) return address(*element);
    if (mode == Mode::unset && !content(place)) return null;
    Step step(fetch_opcode(ZEND_FETCH_DIM_R, mode), uint32_t(purpose));
    return step.place(Step::first, defined(place)).borrow(Step::second, key).value();
}

Value assign_element_slowly(Value place, Value key, Value value, bool is_wanted) {
    Slot* element = quick_element_for_writing(place, key);
    if (!element || is_reference(*element)) return assign_any(place, key, value, is_wanted);
    Value result = if_wanted(is_wanted, value);
    return replace_inline(*element, value) ? result : unless_thrown(result);
}

Value update_element_slowly(Operator op, Value place, Value key, Value operand, bool is_wanted) {
    if (Slot* element = existing_element_for_writing(place, key))
        return update_place_slowly(op, address(*element), operand, is_wanted);
    Step step(ZEND_ASSIGN_DIM_OP, uint8_t(op));
    return step.place(Step::first, defined(place))
        .borrow(Step::second, key)
        .borrow(Step::data, operand)
        .result_if(is_wanted)
        .value();
}

bool unset_element(Value place, Value key_value) {
    Key key(key_value);
    if (zend_array* array = key.is_plain ? writable_array(place) : nullptr) {
        key.name ? zend_hash_del(array, key.name) : zend_hash_index_del(array, key.number);
        return !EG(exception);
    }
    return !content(place) || Step(ZEND_UNSET_DIM).place(Step::first, place).borrow(Step::second, key_value).run();
}

}  // namespace php
