// What an executable and a library both do as PHP starts.
#pragma once

namespace php::host {

// The lines of PHP_AOT_INI, if the program takes them.
const char* ini_overrides();

// Call it between module start-up and request start-up.
void attach_to_zend();

}  // namespace php::host
