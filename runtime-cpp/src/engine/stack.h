#pragma once

namespace php {

// Gives fibers large stacks, and keeps `stack_limit` true when one is entered or left.
void watch_stacks();

}  // namespace php
