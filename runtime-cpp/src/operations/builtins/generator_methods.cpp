// `Generator::send` and `next`, for a generator that has started and waits in native code.
#include <php-aot/resumption.h>
#include <php-aot/variables.h>

#include "../invocation.h"
#include "entries.h"

namespace php::builtins {
namespace {

[[gnu::always_inline]] inline zend_generator* waiting_generator(Frame* call, uint32_t argument_count) {
    auto* generator = reinterpret_cast<zend_generator*>(Z_OBJ(call->This));
    bool fits = ZEND_CALL_NUM_ARGS(call) == argument_count && !generator->node.parent && !Z_ISUNDEF(generator->value);
    return fits && waiting_code(generator) && generator->send_target ? generator : nullptr;
}

// As `leave_internal`. The caller releases the generator.
[[gnu::always_inline]] inline Value leave_method(Frame* call, Value result, Value argument) {
    unlink(call);
    release(argument);
    return unless_thrown(result);
}

Value enter_generator_send(Frame* call) {
    zend_generator* generator = waiting_generator(call, 1);
    if (!generator) return call_internal(call);
    EG(current_execute_data) = call;
    slot_at(generator->send_target) = copy(slot(call, 0));
    zend_generator* innermost = resume(generator);
    if (UNEXPECTED(!innermost)) innermost = zend_generator_get_current(generator);
    return leave_method(call, generator->execute_data ? dereference(slot_at(&innermost->value)) : null, slot(call, 0));
}

Value enter_generator_next(Frame* call) {
    zend_generator* generator = waiting_generator(call, 0);
    if (!generator) return call_internal(call);
    EG(current_execute_data) = call;
    resume(generator);
    return leave_method(call, null, null);
}

constexpr Named entries[] = {
    {"next", enter_generator_next},
    {"send", enter_generator_send},
};

}  // namespace

constinit const Table for_generators = entries;

}  // namespace php::builtins
