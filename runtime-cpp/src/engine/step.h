// Runs a single VM instruction. It is the slow path wherever Zend exports no function for an operation.
#pragma once

#include <php-aot/variables.h>

namespace php {

// The instruction gets a frame of its own for its operands. That is never linked, so traces do not show it.
class Step {
public:
    enum Position { first, second, data };
    static constexpr uint32_t result_slot = 3;

    explicit Step(uint8_t opcode, uint32_t extended_value = 0);
    Step(const Step&) = delete;

    // An undefined value leaves the operand unused.
    Step& borrow(Position position, Value value);
    Step& consume(Position position, Value value);
    // For an operand that has to be a VAR, which may be a reference.
    Step& consume_result(Position position, Value value);
    Step& place(Position position, Value place);
    Step& constant(Position position, zend_string* text);
    Step& owner(Position position, Class owner);
    Step& number(Position position, uint32_t number);
    Step& cache(void* slots);
    Step& open_call(Frame* call);
    // For an instruction that adds to its result, or leaves a value in its second operand.
    Step& result_starts_as(Value value);
    Step& writes_second();
    Step& without_result();
    Step& result_if(bool is_wanted) { return is_wanted ? *this : without_result(); }

    // False if it threw.
    bool run();
    // Runs it, and gives its result. That is null if there is none.
    Value value();

    Slot& operand(Position position) { return slots[position]; }
    Slot& result() { return slots[result_slot]; }
    Frame* call() const { return frame.call; }
    // An instruction that can jump does so to itself.
    bool has_jumped() const { return frame.opline == ops; }

private:
    Step& set(Position position, uint8_t type, Value value);
    znode_op& node(Position position);

    zend_op ops[2]{};
    void* unused_cache[3]{};
    Frame frame;
    Slot slots[4];
};

// The variant for a mode of FETCH_R, FETCH_DIM_R or FETCH_OBJ_R.
constexpr uint8_t fetch_opcode(uint8_t for_reading, Mode mode) { return for_reading + 3 * int(mode); }

// The variant for an operator of PRE_INC or its like. A postfix one always writes its result.
constexpr uint8_t step_opcode(uint8_t pre_increment, Operator op, bool is_wanted) {
    return pre_increment + (int(op) - ZEND_PRE_INC) % (is_wanted ? 4 : 2);
}

inline bool uses_strict_types() { return ZEND_CALL_USES_STRICT_TYPES(EG(current_execute_data)); }

// Runs an instruction on the current frame, and leaves that on its line. False if it threw.
bool run_in_frame(Frame* frame, const zend_op* op);

}  // namespace php
