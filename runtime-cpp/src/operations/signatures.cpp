#include <php-aot/archive.h>
#include <php-aot/arrays.h>
#include <php-aot/signatures.h>

#include <algorithm>
#include <span>

#include "../engine/binding.h"
#include "../engine/step.h"
#include "invocation.h"

namespace php {
namespace {

// Zend wants a slot of cache for each class that a type names.
size_t class_count(zend_type type) {
    if (!ZEND_TYPE_HAS_LIST(type)) return 1;
    size_t count = 0;
    for (uint32_t index = 0; index < ZEND_TYPE_LIST(type)->num_types; ++index)
        count += class_count(ZEND_TYPE_LIST(type)->types[index]);
    return count;
}

#define CACHE_FOR(type) \
    static_cast<void**>(memset(alloca(class_count(type) * sizeof(void*)), 0, class_count(type) * sizeof(void*)))

bool matches_a_class(zend_type type, Value object) {
    // Without the other members nothing is coerced, and the answer depends on the class alone.
    ZEND_TYPE_FULL_MASK(type) &= ~_ZEND_TYPE_MAY_BE_MASK;
    return zend_check_user_type_slow(&type, zval_at(object), nullptr, CACHE_FOR(type), false);
}

// False also where it takes Zend to tell.
bool accepts_object(const zend_type& type, Value object, Site* site) {
    Class actual = object.object->ce;
    if (ZEND_TYPE_FULL_MASK(type) & MAY_BE_STATIC && actual == called_class(EG(current_execute_data))) return true;
    bool matches = (ZEND_TYPE_FULL_MASK(type) & MAY_BE_CALLABLE && actual == zend_ce_closure) ||
                   (ZEND_TYPE_IS_COMPLEX(type) && matches_a_class(type, object));
    if (matches) remember(site, {actual, {}, {}, nullptr});
    return matches;
}

[[gnu::always_inline]] inline bool is_known(Value value, Site* site) {
    return tag(value) == IS_OBJECT && (site->key == value.object->ce || recall_and_adapt(site, value.object->ce));
}

// What a type makes of a value that none of its tags and classes accept, where that cannot warn. Otherwise undefined.
Value admitted(const zend_type& type, Value value) {
    uint32_t mask = ZEND_TYPE_FULL_MASK(type);
    if (value.type == IS_LONG && (mask & (MAY_BE_LONG | MAY_BE_DOUBLE)) == MAY_BE_DOUBLE) return real(value.lval);
    return (mask & MAY_BE_CALLABLE) && is_plainly_callable(value) ? value : undefined;
}

bool run_receiving_instruction(Frame* frame, uint32_t index) {
    frame->run_time_cache = run_time_cache(frame->func->op_array);
    return run_in_frame(frame, frame->func->op_array.opcodes + index);
}

[[gnu::noinline]] bool check_argument(Frame* frame, uint32_t index, Site* site) {
    Value argument = slot(frame, index);
    const zend_type& type = frame->func->op_array.arg_info[index].type;
    if (tag(argument) == IS_OBJECT && accepts_object(type, argument, site)) return true;
    if (Value passed = admitted(type, argument)) return slot(frame, index) = passed, true;
    if (is_reference(argument) && ZEND_TYPE_CONTAINS_CODE(type, tag(referent(argument)))) return true;
    // The instruction for one default goes on to those after it.
    if (argument && index >= ZEND_CALL_NUM_ARGS(frame)) return true;
    return run_receiving_instruction(frame, index);
}

[[gnu::noinline]] Value check_result(Value result, Site* site) {
    const zend_type& type = EG(current_execute_data)->func->op_array.arg_info[-1].type;
    if (tag(result) == IS_OBJECT && accepts_object(type, result, site)) return result;
    if (Value returned = admitted(type, result)) return returned;
    Step step(ZEND_VERIFY_RETURN_TYPE);
    step.consume_result(Step::first, result).cache(CACHE_FOR(type)).run();
    return unless_thrown(step.operand(Step::first));
}

}  // namespace

bool receive_slowly(Frame* frame, uint32_t index, Site* site) {
    return is_known(slot(frame, index), site) || check_argument(frame, index, site);
}

bool receive_rest(Frame* frame, uint32_t index) {
    const zend_op_array& function = frame->func->op_array;
    const zend_type& type = function.arg_info[index].type;
    // Zend has moved the extra arguments to the end of the frame.
    std::span rest(&slot(frame, function.last_var + function.T), MAX(ZEND_CALL_NUM_ARGS(frame), index) - index);
    auto passes = [&](Value it) { return !ZEND_TYPE_IS_SET(type) || is_type(it, ZEND_TYPE_PURE_MASK(type) & may_be_mixed); };
    if ((ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) || !std::ranges::all_of(rest, passes))
        return run_receiving_instruction(frame, index);
    Value list = rest.empty() ? empty_array() : new_array(rest.size(), true);
    for (Value argument : rest) array_push(list, copy(argument));
    slot(frame, index) = list;
    return true;
}

Value verify_return_slowly(Value result, Site* site) { return is_known(result, site) ? result : check_result(result, site); }

void missing_return(Frame* frame) {
    bool is_never = ZEND_TYPE_CONTAINS_CODE(frame->func->op_array.arg_info[-1].type, IS_NEVER);
    Step(is_never ? ZEND_VERIFY_NEVER_TYPE : ZEND_VERIFY_RETURN_TYPE).run();
}

}  // namespace php
