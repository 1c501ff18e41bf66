#include <php-aot/arguments.h>
#include <php-aot/control.h>

#include "../engine/binding.h"
#include "invocation.h"

namespace php {
namespace {

// An internal function may have changed the flags.
[[gnu::always_inline]] inline Value release_object(Frame* call, Value result) {
    return ZEND_CALL_INFO(call) & ZEND_CALL_RELEASE_THIS ? release_this(Z_OBJ(call->This), result) : result;
}

[[gnu::always_inline]] inline Value call_internal(Frame* call) {
    Value result = null;
    zend_function* function = call->func;
    if (UNEXPECTED(function->common.fn_flags & ZEND_ACC_DEPRECATED)) zend_deprecated_function(function);
    if (EXPECTED(!EG(exception))) {
        call->prev_execute_data = EG(current_execute_data);
        EG(current_execute_data) = call;
        function->internal_function.handler(call, zval_at(result));
        unlink(call);
    }
    for (uint32_t index = 0; index < ZEND_CALL_NUM_ARGS(call); ++index) release(slot(call, index));
    if (UNEXPECTED(ZEND_CALL_INFO(call) & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS)) zend_free_extra_named_params(call->extra_named_params);
    result = release_object(call, result);
    // It may have sent this process a signal.
    if (EXPECTED(!EG(exception))) poll_interrupt();
    return unless_thrown(result ? result : null);
}

[[gnu::noinline]] Value move_to_vm_stack(Frame* call) {
    uint32_t count = ZEND_CALL_NUM_ARGS(call);
    Frame* moved = zend_vm_stack_push_call_frame(ZEND_CALL_INFO(call), call->func, count, Z_PTR(call->This));
    for (uint32_t index = 0; index < count; ++index) slot(moved, index) = slot(call, index);
    return call_on_vm_stack(moved);
}

[[gnu::always_inline]] inline Value dispatch(Frame* call, uint32_t capacity) {
    if (call->func->type == ZEND_INTERNAL_FUNCTION) return call_internal(call);
    const zend_op_array& function = call->func->op_array;
    const NativeFunction* native = native_of(call->func);
    uint32_t count = ZEND_CALL_NUM_ARGS(call), flags = ZEND_CALL_INFO(call);
    bool is_plain = native && function.T == 0 && !(function.fn_flags & ZEND_ACC_DEPRECATED);
    if (UNEXPECTED(!is_plain || count > function.num_args || uint32_t(function.last_var) > capacity)) {
        return move_to_vm_stack(call);
    }
    link(call, EG(current_execute_data), count, function.last_var);
    Value result = native->entry(call);
    if (flags & ZEND_CALL_CLOSURE) result = release_this(ZEND_CLOSURE_OBJECT(call->func), result);
    return release_object(call, result);
}

}  // namespace

Value call_for_reference(Frame* call, uint32_t capacity) { return dispatch(call, capacity); }
Value call_for_value(Frame* call, uint32_t capacity) { return unwrapped(dispatch(call, capacity)); }

Value call_on_vm_stack(Frame* call) {
    Value result = undefined;
    if (call->func->type == ZEND_INTERNAL_FUNCTION) {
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

Value release_this(zend_object* object, Value result) {
    if (EXPECTED(object->gc.refcount > 1 && !GC_MAY_LEAK(reinterpret_cast<zend_refcounted*>(object)))) {
        --object->gc.refcount;
        return result;
    }
    OBJ_RELEASE(object);
    return unless_thrown(result);
}

}  // namespace php
