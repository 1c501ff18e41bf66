#include <php-aot/arguments.h>
#include <php-aot/control.h>

#include "invocation.h"

namespace php {
namespace {

// An internal function may have changed the flags, to have its closure released as its object.
[[gnu::always_inline]] inline Value release_object(Frame* call, Value result) {
    ZEND_DEL_CALL_FLAG(call, ZEND_CALL_CLOSURE);
    if (!(ZEND_CALL_INFO(call) & ZEND_CALL_RELEASE_THIS)) return result;
    result = release_callee(call, result);
    ZEND_DEL_CALL_FLAG(call, ZEND_CALL_RELEASE_THIS);
    return result;
}

Value as_wanted(Frame* call, Value result) {
    return UNEXPECTED(is_reference(result)) && !(ZEND_CALL_INFO(call) & result_may_be_reference) ? unwrap(result.reference)
                                                                                                 : result;
}

[[gnu::always_inline]] inline void release_arguments(Frame* call) {
    for (uint32_t index = 0; index < ZEND_CALL_NUM_ARGS(call); ++index) release(slot(call, index));
}

[[gnu::always_inline]] inline Value finish_internal(Value result) {
    if (UNEXPECTED(EG(exception))) return discard(result), thrown;
    // The function may have sent this process a signal.
    return poll_interrupt() ? result : (discard(result), thrown);
}

}  // namespace

[[gnu::flatten]] Value call_internal(Frame* call) {
    Value result = null;
    zend_function* function = call->func;
    if (UNEXPECTED(function->common.fn_flags & ZEND_ACC_DEPRECATED)) zend_deprecated_function(function);
    if (EXPECTED(!EG(exception))) {
        EG(current_execute_data) = call;
        function->internal_function.handler(call, zval_at(result));
    }
    bool is_plain = !(ZEND_CALL_INFO(call) & (owns_callee | ZEND_CALL_HAS_EXTRA_NAMED_PARAMS));
    if (!LIKELY(is_plain) || UNEXPECTED(!is_type(result, may_be_mixed))) return leave_internal(call, result);
    unlink(call);
    release_arguments(call);
    return finish_internal({{result.lval}, uint32_t(result.type)});
}

[[gnu::noinline]] Value leave_internal(Frame* call, Value result) {
    unlink(call);
    release_arguments(call);
    if (UNEXPECTED(ZEND_CALL_INFO(call) & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS))
        zend_free_extra_named_params(call->extra_named_params);
    result = release_object(call, result);
    return finish_internal(result ? as_wanted(call, Value{{result.lval}, uint32_t(result.type)}) : null);
}

Value call_on_vm(Frame* call) {
    uint32_t count = ZEND_CALL_NUM_ARGS(call);
    Frame* moved =
        zend_vm_stack_push_call_frame(ZEND_CALL_INFO(call) & ~result_may_be_reference, call->func, count, Z_PTR(call->This));
    for (uint32_t index = 0; index < count; ++index) slot(moved, index) = slot(call, index);
    ZEND_DEL_CALL_FLAG(call, owns_callee);
    return as_wanted(call, call_on_vm_stack(moved));
}

Value call_nothing(Frame* call) {
    if (EXPECTED(ZEND_CALL_NUM_ARGS(call) == 0)) return null;
    release_arguments(call);
    return unless_thrown(null);
}

Value call_on_vm_stack(Frame* call) {
    Value result = undefined;
    if (call->func->type == ZEND_INTERNAL_FUNCTION) {
        call->prev_execute_data = EG(current_execute_data);
        ZEND_ADD_CALL_FLAG(call, result_may_be_reference);
        result = call_internal(call);
    } else {
        if (UNEXPECTED(call->func->common.fn_flags & ZEND_ACC_DEPRECATED)) zend_deprecated_function(call->func);
        if (UNEXPECTED(EG(exception))) return discard(OpenCall{call}), thrown;
        ZEND_ADD_CALL_FLAG(call, ZEND_CALL_TOP);
        zend_init_func_execute_data(call, &call->func->op_array, zval_at(result));
        zend_execute_ex(call);
        result = release_object(call, result);
        if (!EG(exception)) poll_interrupt();
        result = unless_thrown(result);
    }
    zend_vm_stack_free_call_frame(call);
    return result;
}

Value destroy_result(Value result) {
    if (!is_counted(result)) return result;
    return release(result) ? null : thrown;
}

[[gnu::noinline]] Value release_callee(Frame* call, Value result) {
    uint32_t flags = ZEND_CALL_INFO(call);
    // A closure's call borrows the object that the closure holds.
    Value owned = value_of(flags & ZEND_CALL_CLOSURE ? ZEND_CLOSURE_OBJECT(call->func) : Z_OBJ(call->This));
    bool is_released = (flags & shares_this) == shares_this ? release(owned) : drop_inline(owned);
    return EXPECTED(is_released) ? result : unless_thrown(result);
}

}  // namespace php
