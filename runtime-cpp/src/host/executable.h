// The file that this process runs.
#pragma once

#include <ctime>
#include <string>

namespace php::host {

// Absolute and real.
const std::string& executable_path();

std::time_t executable_time();

// A static program has no `php` to give as `PHP_BINARY`. It gives its own path in a spelling that nobody types,
// and acts as `php` when it is started by that. Unlike a variable, a spelling is not inherited.
const std::string& path_as_interpreter();
bool is_started_as_interpreter();

}  // namespace php::host
