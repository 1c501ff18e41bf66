#pragma once

#include <php-aot/library.h>

namespace php::exports {

php_aot_error* refusal(php_aot_error_kind kind, const char* message);

// Clears the exception, which may stand for an `exit`. Null if there is none.
php_aot_error* take_exception();

php_aot_error* last_fatal_error();

}  // namespace php::exports
