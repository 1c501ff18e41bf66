#include "statistics.h"

#include <php-aot/engine.h>

#include <map>
#include <string>

namespace php {
namespace {

std::map<std::string, uint64_t> runs;

std::string describe(const zend_op_array& function) {
    std::string name = function.function_name ? ZSTR_VAL(function.function_name) : "{main}";
    if (function.function_name && function.scope) name = ZSTR_VAL(function.scope->name) + ("::" + name);
    return ZSTR_VAL(function.filename) + (":" + std::to_string(function.line_start) + " " + name);
}

}  // namespace

const bool keeps_statistics = getenv("PHP_AOT_STATS") && getenv("PHP_AOT_STATS") == std::string("1");

void count_bytecode(Frame* frame) {
    // This only hands a call on to `__call`.
    if (!(frame->func->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE)) ++runs[describe(frame->func->op_array)];
}

void report_statistics() {
    if (!keeps_statistics) return;
    fprintf(stderr, "php-aot: bodies that ran on the VM: %zu\n", runs.size());
    for (const auto& [place, count] : runs) fprintf(stderr, "%10lu  %s\n", count, place.c_str());
}

}  // namespace php
