// What the program's host (main, the SAPI, the bundle) needs in order to run compiled code.
#pragma once

#include <cstdio>

namespace php {

// One compiled PHP file. Generated code defines it as `extern "C" const php::Unit SYMBOL`.
struct Unit;

// Runs `body` on a stack that is large enough for deep recursion, and exits with its result.
[[noreturn]] void run_on_large_stack(int (*body)(int argc, char** argv), int argc, char** argv);

// For a library, which runs on the stack of the thread that calls this.
void use_own_stack();

// Makes Zend enter native code. Call it between module start-up and request start-up.
void start_engine();

// Call it before each compilation of the unit's skeleton.
void load_unit(const Unit& unit);

// Empties the caches of a library whose request has ended, so that another can start.
void forget_request();

// A line for each point that has been observed: its three numbers, the tags that it has seen, and how often.
void write_observations(FILE* file);

// With PHP_AOT_STATS=1, lists on stderr the code that ran on the VM. Call it after request shutdown.
void report_statistics();

}  // namespace php
