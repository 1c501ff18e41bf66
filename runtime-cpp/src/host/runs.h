// Tells one start of PHP from another. Only a library can have several.
#pragma once

#include <atomic>
#include <cstdint>

namespace php {

// 0 unless PHP is running.
inline std::atomic<std::uint64_t> run_in_progress;
// The same on PHP's own thread, and 0 on the others.
inline constinit thread_local std::uint64_t current_run;

}  // namespace php
