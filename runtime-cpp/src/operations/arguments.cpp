#include <php-aot/arguments.h>

#include <span>

#include "../engine/step.h"
#include "invocation.h"
#include "text.h"

namespace php {
namespace {

// A name that no parameter has goes to the variadic one.
uint32_t position_of(const zend_function* function, zend_string* name) {
    bool has_zend_strings = function->type == ZEND_USER_FUNCTION || (function->common.fn_flags & ZEND_ACC_USER_ARG_INFO);
    auto has_name = [&](uint32_t index) {
        return has_zend_strings ? are_same_text(function->op_array.arg_info[index].name, name)
                                : strcmp(function->internal_function.arg_info[index].name, ZSTR_VAL(name)) == 0;
    };
    uint32_t index = 0;
    while (index < function->common.num_args && !has_name(index)) ++index;
    return index;
}

bool send_on_vm(OpenCall& call, Step& step) {
    bool is_sent = step.open_call(call.frame).without_result().run();
    call.frame = step.call();
    return is_sent;
}

// For the frame on top of the VM's stack. False unless that has room on its page.
bool extend_frame(uint32_t count) {
    bool has_room = EG(vm_stack_end) - EG(vm_stack_top) > count;
    if (has_room) EG(vm_stack_top) += count;
    return has_room;
}

// False unless it is a list that all goes by value, and fits.
bool send_list(OpenCall& call, Value list) {
    if (tag(list) != IS_ARRAY) return false;
    uint32_t sent = ZEND_CALL_NUM_ARGS(call.frame), count = list.array->nNumOfElements;
    if (count == 0) return true;
    if (!HT_IS_PACKED(list.array) || !HT_IS_WITHOUT_HOLES(list.array)) return false;
    for (uint32_t position = sent; position < sent + count; ++position) {
        if (takes_reference({call.frame->func, nullptr, 0, nullptr}, position)) return false;
    }
    if (!extend_frame(count)) return false;
    for (zval& element : std::span(list.array->arPacked, count)) send(call, sent++, dereference(slot_at(&element)));
    ZEND_CALL_NUM_ARGS(call.frame) = sent;
    return true;
}

// For a named argument. False if it has been sent already, or does not fit.
bool make_room(OpenCall& call, uint32_t position) {
    uint32_t sent = ZEND_CALL_NUM_ARGS(call.frame);
    if (position < sent) return !slot(call.frame, position);
    if (!extend_frame(position + 1 - sent)) return false;
    ZEND_CALL_NUM_ARGS(call.frame) = position + 1;
    if (position > sent) ZEND_ADD_CALL_FLAG(call.frame, ZEND_CALL_MAY_HAVE_UNDEF);
    for (; sent < position; ++sent) slot(call.frame, sent) = undefined;
    return true;
}

// The VM's stack has as much room for the parameters as a native caller leaves.
Value call_in_place(Frame* call) {
    call->call = nullptr;
    call->prev_execute_data = EG(current_execute_data);
    Value result = entry_of(call->func)(call);
    if (ZEND_CALL_INFO(call) & owns_callee) result = release_callee(call, result);
    zend_vm_stack_free_call_frame(call);
    return result;
}

}  // namespace

bool takes_reference_slowly(const zend_function* function, uint32_t position) {
    return ARG_SHOULD_BE_SENT_BY_REF(function, position + 1);
}

bool allow_value_slowly(zend_function* function, uint32_t position) {
    if (!ARG_MUST_BE_SENT_BY_REF(function, position + 1)) return true;
    // Zend finds the function's name in the call that is being prepared.
    Frame call{}, *caller = EG(current_execute_data);
    call.func = function;
    caller->call = &call;
    zend_cannot_pass_by_reference(position + 1);
    caller->call = nullptr;
    return false;
}

Value pass_variable_slowly(zend_function* function, uint32_t position, Slot* variable, zend_string* name) {
    return ARG_SHOULD_BE_SENT_BY_REF(function, position + 1) ? make_reference(address(*variable))
                                                             : copy(read(*variable, name));
}

Value pass_result_slowly(zend_function* function, uint32_t position, Value result) {
    if (!ARG_SHOULD_BE_SENT_BY_REF(function, position + 1)) return unwrapped(result);
    if (is_reference(result) || ARG_MAY_BE_SENT_BY_REF(function, position + 1)) return result;
    ZVAL_MAKE_REF(zval_at(result));
    zend_error(E_NOTICE, "Only variables should be passed by reference");
    return unless_thrown(result);
}

void temporary_in_write_context() { zend_throw_error(nullptr, "Cannot use temporary expression in write context"); }

Value pass_to_callback(Callee callee, uint32_t position, Value value) {
    if (!takes_reference(callee, position)) return value;
    // The instruction writes to the slot of the call that has the number of its own result.
    CallSpace<0> call(nullptr);
    call.frame.func = callee.function;
    Step(ZEND_SEND_USER).consume(Step::first, value).number(Step::second, position + 1).open_call(&call.frame).run();
    return unless_thrown(call.slots[Step::result_slot]);
}

OpenCall open_call(Callee callee, uint32_t count) {
    return {zend_vm_stack_push_call_frame(callee.flags, callee.function, count, callee.target)};
}

bool takes_named_reference(OpenCall call, zend_string* name) {
    return ARG_SHOULD_BE_SENT_BY_REF(call.frame->func, position_of(call.frame->func, name) + 1);
}

bool send_named(OpenCall& call, zend_string* name, Value value, bool is_result_or_variable) {
    Callee callee{call.frame->func, nullptr, 0, nullptr};
    uint32_t position = position_of(callee.function, name);
    bool is_by_value = position < callee.function->common.num_args && !takes_reference(callee, position);
    if (is_by_value && !is_reference(value) && make_room(call, position)) return send(call, position, value), true;
    if (!is_result_or_variable && !allow_value(callee, position)) {
        discard(value);
        return false;
    }
    Step step(is_result_or_variable ? ZEND_SEND_VAR_NO_REF_EX : ZEND_SEND_VAL_EX);
    is_result_or_variable ? step.consume_result(Step::first, value) : step.consume(Step::first, value);
    return send_on_vm(call, step.constant(Step::second, name));
}

bool send_spread(OpenCall& call, Value place) {
    if (send_list(call, referent(content(place)))) return true;
    Step step(ZEND_SEND_UNPACK);
    if (place.type != IS_INDIRECT) return send_on_vm(call, step.consume(Step::first, copy(place)));
    if (tag(referent(*place.target)) != IS_ARRAY)
        return send_on_vm(call, step.consume(Step::first, copy(peek(*place.target))));
    // Passing elements by reference may replace the variable's array.
    Value before = *place.target;
    bool is_sent = send_on_vm(call, step.borrow(Step::first, before));
    if (step.operand(Step::first).lval != before.lval) *place.target = step.operand(Step::first);
    return is_sent;
}

bool send_array(OpenCall& call, Value array) { return send_on_vm(call, Step(ZEND_SEND_ARRAY).borrow(Step::first, array)); }

Value finish_call(OpenCall call, bool keeps_reference) {
    if ((ZEND_CALL_INFO(call.frame) & ZEND_CALL_MAY_HAVE_UNDEF) && zend_handle_undef_args(call.frame) == FAILURE) {
        discard(call);
        return thrown;
    }
    if (takes_native_calls(call.frame->func) && !(ZEND_CALL_INFO(call.frame) & ZEND_CALL_ALLOCATED))
        return call_in_place(call.frame);
    Value result = call_on_vm_stack(call.frame);
    return keeps_reference ? result : unwrapped(result);
}

void discard(OpenCall call) {
    uint32_t flags = ZEND_CALL_INFO(call.frame);
    zend_vm_stack_free_args(call.frame);
    if (flags & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) zend_free_extra_named_params(call.frame->extra_named_params);
    discard(Callee{call.frame->func, Z_PTR(call.frame->This), flags, nullptr});
    zend_vm_stack_free_call_frame(call.frame);
}

}  // namespace php
