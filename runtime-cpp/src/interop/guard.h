// Keeps a fatal error's `longjmp` from crossing frames that are not ours.
#pragma once

#include <php-aot/adapted.h>

namespace php {

// False if this has ended in a fatal error, or an earlier one is still held back.
template <class Work>
[[gnu::noinline]] bool guarded(Work work) {
    if (has_fatal_error) return false;
    zend_try { work(); }
    zend_catch { has_fatal_error = true; }
    zend_end_try();
    return !has_fatal_error;
}

inline void resume_fatal_error() {
    if (!has_fatal_error) return;
    has_fatal_error = false;
    zend_bailout();
}

}  // namespace php
