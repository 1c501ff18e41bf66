// Checking arguments and results against their declared types. `accepted` are the tags that need no more.
#pragma once

#include "sites.h"

namespace php {

bool receive_slowly(Frame* frame, uint32_t index, Site* site);

FAST_PATH bool receive(Frame* frame, uint32_t index, uint32_t accepted, Site* site) {
    return EXPECTED(is_type(slot(frame, index), accepted)) || receive_slowly(frame, index, site);
}

FAST_PATH bool is_known_instance(Value value, Site* site) {
    return EXPECTED(tag(value) == IS_OBJECT) && value.object->ce == site->key;
}

// For a type that names a class.
FAST_PATH bool receive_instance(Frame* frame, uint32_t index, uint32_t accepted, Site* site) {
    return EXPECTED(is_known_instance(slot(frame, index), site)) || receive(frame, index, accepted, site);
}

// `fallback` is a literal.
FAST_PATH bool receive_or_default(Frame* frame, uint32_t index, uint32_t accepted, Value fallback, Site* site) {
    if (slot(frame, index)) return receive(frame, index, accepted, site);
    slot(frame, index) = fallback;
    return true;
}

bool receive_rest(Frame* frame, uint32_t index);

Value verify_return_slowly(Value result, Site* site);

FAST_PATH Value verify_return(Value result, uint32_t accepted, Site* site) {
    return EXPECTED(is_type(result, accepted)) ? result : verify_return_slowly(result, site);
}

FAST_PATH Value verify_returned_instance(Value result, uint32_t accepted, Site* site) {
    return EXPECTED(is_known_instance(result, site)) ? result : verify_return(result, accepted, site);
}

SLOW_PATH void missing_return(Frame* frame);

}  // namespace php
