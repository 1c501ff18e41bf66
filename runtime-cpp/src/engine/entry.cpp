// How Zend enters native code: every PHP function that it runs goes through `zend_execute_ex`.
#include <php-aot/calls.h>
#include <php-aot/heap.h>

#include "binding.h"
#include "stack.h"
#include "statistics.h"

namespace php {
namespace {

void (*interpret)(Frame*);

// Gives a file's variables back to the scope that included it.
void leave_file(Frame* frame) {
    zend_detach_symbol_table(frame);
    for (Frame* outer = frame->prev_execute_data; outer; outer = outer->prev_execute_data) {
        if (!outer->func || !(ZEND_CALL_INFO(outer) & ZEND_CALL_HAS_SYMBOL_TABLE)) continue;
        if (outer->symbol_table == frame->symbol_table) zend_attach_symbol_table(outer);
        return;
    }
}

// Frees what the frame owns besides its variables. The object is the caller's to release.
void leave_function(Frame* frame) {
    uint32_t flags = ZEND_CALL_INFO(frame);
    if (flags & ZEND_CALL_HAS_SYMBOL_TABLE) zend_clean_and_cache_symbol_table(frame->symbol_table);
    zend_vm_stack_free_extra_args_ex(flags, frame);
    if (flags & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) zend_free_extra_named_params(frame->extra_named_params);
    if (flags & ZEND_CALL_CLOSURE) OBJ_RELEASE(ZEND_CLOSURE_OBJECT(frame->func));
}

void execute(Frame* frame) {
    check_stack(__builtin_frame_address(0));
    const NativeFunction* native = native_of(frame->func);
    if (!native) {
        if (keeps_statistics) count_bytecode(frame);
        return interpret(frame);
    }
    if (ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR) {
        native->entry(frame);
        return;
    }
    if (native->takes_calls) unlink(frame);
    // Zend has skipped the instructions that receive untyped arguments, and those may be all that there are.
    frame->opline = frame->func->op_array.opcodes;
    if (!frame->return_value) ZEND_ADD_CALL_FLAG(frame, result_is_unwanted);
    Value result = native->entry(frame);
    if (ZEND_CALL_INFO(frame) & ZEND_CALL_CODE) {
        leave_file(frame);
    } else {
        leave_function(frame);
    }
    if (frame->return_value) {
        slot_at(frame->return_value) = unless_thrown(result);
    } else {
        release(result);
    }
}

int (*collect_cycles)();

// The end of a call does not show a shared object to the collector. So if that has just found the object alive only
// because of the call, it has to be told to look again.
int collect_cycles_around_calls() {
    int count = collect_cycles();
    for (Frame* frame = EG(current_execute_data); frame; frame = frame->prev_execute_data) {
        if ((ZEND_CALL_INFO(frame) & shares_this) == shares_this) gc_check_possible_root(Z_COUNTED(frame->This));
    }
    return count;
}

}  // namespace

void start_engine() {
    collect_cycles = gc_collect_cycles;
    gc_collect_cycles = collect_cycles_around_calls;
    find_heap();
    start_binding();
    watch_stacks();
    interpret = zend_execute_ex;
    zend_execute_ex = execute;
}

}  // namespace php
