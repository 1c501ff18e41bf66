// How a stub ends, once its adapter has returned.
#pragma once

#include "value.h"

namespace php {

// A fatal error has been held back, so that native code could unwind.
extern bool has_fatal_error;

SLOW_PATH Value adapter_failed(Value result);

// Native code may have gone on after a callback failed, and may then have a result.
FAST_PATH Value adapted(Value result) { return UNEXPECTED(EG(exception) || has_fatal_error) ? adapter_failed(result) : result; }

}  // namespace php
