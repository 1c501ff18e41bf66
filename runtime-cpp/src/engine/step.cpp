#include "step.h"

#include <php-aot/variables.h>
#include <zend_vm.h>

namespace php {
namespace {

// Zend looks at the linked frame's instruction for some messages, and remembers it if something is thrown.
bool run(Frame* linked, Frame* operands, const zend_op* op) {
    const zend_op* line = linked->opline;
    // An assignment would put its result in the linked frame, if a destructor ran meanwhile.
    zend_op resultless;
    const zend_op* shown = op;
    if (op->opcode == ZEND_ASSIGN_OBJ) {
        shown = &(resultless = *op);
        resultless.result_type = IS_UNUSED;
    }
    linked->opline = shown;
    operands->opline = op;
    zend_vm_call_opcode_handler(operands);
    linked->opline = line;
    if (EG(opline_before_exception) == shown) EG(opline_before_exception) = line;
    return !EG(exception);
}

}  // namespace

bool run_in_frame(Frame* frame, const zend_op* op) { return run(frame, frame, op); }

Step::Step(uint8_t opcode, uint32_t extended_value) {
    Frame* linked = EG(current_execute_data);
    ops[0].opcode = opcode;
    ops[0].extended_value = extended_value;
    ops[0].lineno = linked->opline->lineno;
    ops[0].result_type = IS_TMP_VAR;
    ops[0].result.var = EX_NUM_TO_VAR(result_slot);
    ops[1].opcode = ZEND_OP_DATA;
    frame.call = nullptr;
    frame.func = linked->func;
    frame.This = linked->This;
    frame.prev_execute_data = linked->prev_execute_data;
    frame.symbol_table = linked->symbol_table;
    frame.run_time_cache = unused_cache;
    result() = undefined;
}

znode_op& Step::node(Position position) {
    return position == first ? ops[0].op1 : position == second ? ops[0].op2 : ops[1].op1;
}

Step& Step::set(Position position, uint8_t type, Value value) {
    (position == first ? ops[0].op1_type : position == second ? ops[0].op2_type : ops[1].op1_type) = type;
    node(position).var = EX_NUM_TO_VAR(position);
    slots[position] = value;
    return *this;
}

Step& Step::borrow(Position position, Value value) { return value ? set(position, IS_CV, value) : *this; }
Step& Step::consume(Position position, Value value) { return set(position, IS_TMP_VAR, value); }
Step& Step::consume_result(Position position, Value value) { return set(position, IS_VAR, value); }
Step& Step::place(Position position, Value place) { return set(position, IS_VAR, copy(place)); }
Step& Step::owner(Position position, Class owner) { return set(position, IS_VAR, integer(zend_long(owner))); }
Step& Step::writes_second() { return set(second, IS_VAR, undefined); }

Step& Step::constant(Position position, zend_string* text) {
    set(position, IS_CONST, literal(text));
    return number(position, reinterpret_cast<char*>(slots + position) - reinterpret_cast<char*>(ops));
}

Step& Step::number(Position position, uint32_t number) {
    node(position).num = number;
    return *this;
}

Step& Step::cache(void* cache_slots) {
    frame.run_time_cache = static_cast<void**>(cache_slots);
    return *this;
}

Step& Step::open_call(Frame* call) {
    frame.call = call;
    return *this;
}

Step& Step::result_starts_as(Value value) {
    result() = value;
    return *this;
}

Step& Step::without_result() {
    ops[0].result_type = IS_UNUSED;
    ops[0].result.num = 0;
    return *this;
}

bool Step::run() {
    zend_vm_set_opcode_handler(ops);
    return php::run(EG(current_execute_data), &frame, ops);
}

Value Step::value() {
    if (run()) return result() ? result() : null;
    discard(result());
    return thrown;
}

}  // namespace php
