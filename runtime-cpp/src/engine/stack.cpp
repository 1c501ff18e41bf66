// PHP recurses on the heap, and native code on the C stack. So that is large, and its end is an error.
#include "stack.h"

#include <php-aot/calls.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <zend_fibers.h>
extern "C" {
#include <zend_observer.h>
}

#include "versions.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace php {

char* stack_limit;

namespace {

// Only the pages that are touched take memory.
constexpr size_t main_stack_size = size_t(1) << 30, fiber_stack_size = size_t(256) << 20;
// For what Zend and the extensions use between two checks, and for reporting the error.
constexpr size_t reserve = 1 << 20;

char *main_stack, *main_stack_top;

char* limit_in(char* lowest, size_t size) { return lowest + MIN(reserve, size / 4); }

struct {
    int (*body)(int, char**);
    int argc;
    char** argv;
} task;

void run_task() {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
    exit(task.body(task.argc, task.argv));
}

// A stack counts in full against `ulimit -v` and `ulimit -d`, used or not.
rlim_t memory_allowed() {
    rlimit address_space, data;
    getrlimit(RLIMIT_AS, &address_space);
    getrlimit(RLIMIT_DATA, &data);
    return MIN(address_space.rlim_cur, data.rlim_cur);
}

void follow_switch(zend_fiber_context*, zend_fiber_context* to) {
    // How `zend_fiber_stack`, which is private, begins.
    struct Stack {
        char* lowest;
        size_t size;
    };
    auto* stack = reinterpret_cast<Stack*>(to->stack);
    stack_limit = stack ? limit_in(stack->lowest, stack->size) : limit_in(main_stack, main_stack_top - main_stack);
}

}  // namespace

void run_on_large_stack(int (*body)(int argc, char** argv), int argc, char** argv) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    size_t size = MIN(main_stack_size, memory_allowed() / 4);
    // A system that does not overcommit may allow only a smaller one.
    while ((main_stack = static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, -1, 0))) == MAP_FAILED) {
        if ((size /= 2) <= reserve) {
            perror("cannot reserve a stack");
            exit(255);
        }
    }
    stack_limit = limit_in(main_stack, size);
    main_stack_top = main_stack + size;
    task = {body, argc, argv};

    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {.ss_sp = main_stack, .ss_flags = 0, .ss_size = size};
    makecontext(&context, run_task, 0);
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(nullptr, main_stack, size);
#endif
    setcontext(&context);
    abort();
}

void use_own_stack() {
    pthread_attr_t attributes;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, reinterpret_cast<void**>(&main_stack), &size);
    pthread_attr_destroy(&attributes);
    main_stack_top = main_stack + size;
    stack_limit = limit_in(main_stack, size);
}

void watch_stacks() {
    tell_zend_of_stack(main_stack, main_stack_top);
    if (memory_allowed() == RLIM_INFINITY && !INI_STR("fiber.stack_size")) EG(fiber_stack_size) = fiber_stack_size;
    zend_observer_fiber_switch_register(follow_switch);
}

void stack_overflow() { zend_error_noreturn(E_ERROR, "Maximum call stack size reached. Infinite recursion?"); }

}  // namespace php
