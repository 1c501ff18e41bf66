// Output, inclusion, exceptions, jump tables and interrupts.
#pragma once

#include "sites.h"

namespace php {

enum class Inclusion {
    include = ZEND_INCLUDE,
    include_once = ZEND_INCLUDE_ONCE,
    require = ZEND_REQUIRE,
    require_once = ZEND_REQUIRE_ONCE,
    eval = ZEND_EVAL,
};

bool echo(Value value);
Value include(Frame* frame, Value path_or_code, Inclusion kind);

SLOW_PATH void exit_program(Value status);
SLOW_PATH void throw_value(Value exception);
SLOW_PATH void unhandled_match(Value subject);

// These are for the exception that is being thrown. `exit` is one that skips `finally`.
bool catches(zend_string* class_name, Site* site);
bool is_exiting();
Value take_exception();
void rethrow(Value exception);
// Records an exception, or null, that the one being thrown has superseded.
void chain_exception(Value superseded);

// The number of the case that the subject equals, or one that no case has. The subject may be what the variable
// `name` holds. `table` maps each test to its line and its index, in 32 bits each. An integer is its own number.
Value case_slowly(Value subject, zend_string* name, Value table, bool is_strict);
Value string_case(Value subject, zend_string* name, Value table, bool is_strict);

[[gnu::pure]] Value case_of_string(zend_string* subject, zend_array* table);

FAST_PATH Value integer_case(Value subject, Name name, Value table, bool is_strict) {
    return EXPECTED(subject.type == IS_LONG) ? subject : case_slowly(subject, name, table, is_strict);
}

// The error level that `@` has replaced.
struct Silence {
    zend_long level;
};

Silence begin_silence();
void release(Silence silence);
FAST_PATH void discard(Silence silence) { release(silence); }

SLOW_PATH bool handle_interrupt();

FAST_PATH bool poll_interrupt() {
    return EXPECTED(!*reinterpret_cast<volatile bool*>(&EG(vm_interrupt))) || handle_interrupt();
}

bool tick(uint32_t interval);

FAST_PATH bool assertions_are_on() { return EG(assertions) > 0; }
// The default description of an assertion, from the source of its argument.
Value assertion_text(zend_string* source, Site* site);

}  // namespace php
