#pragma once

namespace php::exports {

// As `require_once` from no function.
void run_file(const char* path);

}  // namespace php::exports
