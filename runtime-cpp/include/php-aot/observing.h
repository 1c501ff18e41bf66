// What a program that is built for training reports.
#pragma once

#include "value.h"

namespace php {

// The first three are the file's key, the function's number there, and a `Point` of the compiler's.
void observe(zend_long file, uint32_t function, uint32_t point, Value value);

}  // namespace php
