#pragma once

#include <php-aot/calls.h>

namespace php {

// Makes a call whose frame is on top of the VM's stack, and pops that.
Value call_on_vm_stack(Frame* call);

// Ends the call of an internal function, whose frame is linked.
Value leave_internal(Frame* call, Value result);

}  // namespace php
