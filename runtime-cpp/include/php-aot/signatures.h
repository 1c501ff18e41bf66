// Checking arguments and results against their declared types. `accepted` are the tags that need no more.
#pragma once

#include "frame.h"

namespace php {

bool receive_slowly(Frame* frame, uint32_t index, Site* site);

FAST_PATH bool receive(Frame* frame, uint32_t index, uint32_t accepted, Site* site) {
    return is_type(slot(frame, index), accepted) || receive_slowly(frame, index, site);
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
    return is_type(result, accepted) ? result : verify_return_slowly(result, site);
}

SLOW_PATH void missing_return(Frame* frame);

}  // namespace php
