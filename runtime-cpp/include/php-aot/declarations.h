// Declarations that take effect when they are reached. `site` counts those of the running body.
#pragma once

#include "frame.h"

namespace php {

bool declare(Frame* frame, uint32_t site);
Class anonymous_class(Frame* frame, uint32_t site);

Value make_closure(Frame* frame, uint32_t site);
void capture(Value closure, uint32_t index, Value value);
void capture_if_defined(Value closure, uint32_t index, Value stored);

Value file_path(Frame* frame);
Value function_name(Frame* frame);
Value file_directory(Frame* frame);

}  // namespace php
