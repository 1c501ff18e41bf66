// The elements of objects. An undefined key stands for `[]`.
#pragma once

#include <php-aot/variables.h>

namespace php {

Value read_offset(zend_object* object, Value key, Mode mode);
Value test_offset(zend_object* object, Value key, Test test);
Value assign_offset(zend_object* object, Value key, Value value, bool is_wanted);

}  // namespace php
