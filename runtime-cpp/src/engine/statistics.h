#pragma once

#include <php-aot/frame.h>

namespace php {

extern const bool keeps_statistics;

// Notes that the VM is about to run this frame.
void count_bytecode(Frame* frame);

}  // namespace php
