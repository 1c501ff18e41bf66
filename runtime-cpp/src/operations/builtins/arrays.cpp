#include <php-aot/builtins.h>

#include "../keys.h"
#include "entries.h"

namespace php::builtins {
namespace {

Value size(Value array) { return builtin_count(as_array(array), true); }
Value has_key(Value key, Value array) { return boolean(Key(key).find(array.array)); }

Value is_in_list(Value wanted, Value list, Value) {
    ZEND_HASH_FOREACH_VAL(list.array, zval* element) {
        if (identical(wanted, referent(slot_at(element)))) return boolean(true);
    }
    ZEND_HASH_FOREACH_END();
    return boolean(false);
}

// The list in a reference, if nothing shares it and no loop goes through it.
zend_array* own_list(Value reference) {
    Value list = referent(reference);
    bool is_own = list.type == IS_ARRAY_EX && list.counted->gc.refcount == 1;
    return is_own && HT_IS_PACKED(list.array) && HT_IS_WITHOUT_HOLES(list.array) && !HT_HAS_ITERATORS(list.array)
               ? list.array
               : nullptr;
}

Value pop(Value reference) {
    zend_array* list = own_list(reference);
    if (!list || list->nNumUsed == 0 || list->nNextFreeElement != list->nNumUsed) return undefined;
    list->nNextFreeElement = list->nNumOfElements = --list->nNumUsed;
    list->nInternalPointer = 0;
    return unwrapped(slot_at(list->arPacked + list->nNumUsed));
}

Value push(Value reference, Value element) {
    if (!has_room_at_end(referent(reference))) return undefined;
    array_push(referent(reference), copy(element));
    return size(referent(reference));
}

Value go_to_last(Value reference) {
    zend_array* list = own_list(reference);
    if (!list || list->nNumUsed == 0) return undefined;
    list->nInternalPointer = list->nNumUsed - 1;
    return dereference(slot_at(list->arPacked + list->nInternalPointer));
}

constexpr Named entries[] = {
    {"array_key_exists", when<has_key, text | number, array>},
    {"array_pop", when<pop, reference>},
    {"array_push", when<push, reference, any>},
    {"count", when<size, array>},
    {"end", when<go_to_last, reference>},
    {"in_array", when<is_in_list, text | number | may_be_object, array, may_be_true>},
};

}  // namespace

constinit const Table for_arrays = entries;

}  // namespace php::builtins
