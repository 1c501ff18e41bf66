// The built-in functions that use a list as a stack. Each takes a reference, and gives undefined for the unusual cases.
#pragma once

#include "builtins.h"

namespace php {

// The list in a reference, if nothing shares it and no loop goes through it.
FAST_PATH zend_array* own_list(Value reference) {
    if (UNEXPECTED(!is_reference(reference))) return nullptr;
    Value list = slot_at(&reference.reference->val);
    if (UNEXPECTED(list.type != IS_ARRAY_EX || list.counted->gc.refcount != 1)) return nullptr;
    bool is_plain = HT_IS_PACKED(list.array) && HT_IS_WITHOUT_HOLES(list.array) && !HT_HAS_ITERATORS(list.array);
    return EXPECTED(is_plain) ? list.array : nullptr;
}

FAST_PATH Value inline_array_pop(Value reference) {
    zend_array* list = own_list(reference);
    if (UNEXPECTED(!list || list->nNumUsed == 0 || list->nNextFreeElement != list->nNumUsed)) return undefined;
    uint32_t last = list->nNumUsed - 1;
    list->nNextFreeElement = list->nNumOfElements = list->nNumUsed = last;
    list->nInternalPointer = 0;
    return unwrapped(slot_at(list->arPacked + last));
}

FAST_PATH Value inline_array_push(Value reference, Value element) {
    if (UNEXPECTED(!is_reference(reference) || is_reference(element) || !has_room_at_end(referent(reference)))) return undefined;
    Value list = referent(reference);
    array_push(list, copy(element));
    return integer(list.array->nNumOfElements);
}

FAST_PATH Value inline_end(Value reference) {
    zend_array* list = own_list(reference);
    if (UNEXPECTED(!list || list->nNumUsed == 0)) return undefined;
    list->nInternalPointer = list->nNumUsed - 1;
    return dereference(slot_at(list->arPacked + list->nInternalPointer));
}

// In place of `invoke`, when the result has been found inline.
[[gnu::always_inline]] inline Value skip_builtin(Value result, const auto&... arguments) {
    bool has_thrown = false;
    ((has_thrown |= !release(arguments)), ...);
    return UNEXPECTED(has_thrown) ? unless_thrown(result) : result;
}

}  // namespace php
