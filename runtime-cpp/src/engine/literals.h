#pragma once

#include <php-aot/unit.h>

namespace php {

// Makes the unit's strings and arrays, which last as long as the request.
void make_literals(const Unit& unit);
void free_literals();

}  // namespace php
