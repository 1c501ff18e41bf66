// The frame of a native function. It is Zend's, so that warnings, traces and visibility work unchanged.
#pragma once

#include "value.h"

namespace php {

using Frame = zend_execute_data;
using Class = zend_class_entry*;

// Runs a function on a frame that holds the arguments, and drops those.
using Entry = Value (*)(Frame*);

// Zend finds the current line in the frame's instruction. Functions such as `end` and `array_splice` look there
// too, to see whether their result is wanted.
struct Line {
    zend_op with_result, without_result;
};

extern Line lines[];

FAST_PATH void at_line(Frame* frame, uint32_t line) { frame->opline = &lines[line].with_result; }
FAST_PATH void at_line_without_result(Frame* frame, uint32_t line) { frame->opline = &lines[line].without_result; }
FAST_PATH Slot& slot(Frame* frame, uint32_t index) { return slot_at(ZEND_CALL_VAR_NUM(frame, index)); }

// The slots after a frame's variables. A function that keeps only its parameters there has none.
enum class Temporary : uint32_t { resumption, finally, sent, operand, result, count };

FAST_PATH Slot& temporary(Frame* frame, Temporary which) {
    return slot(frame, frame->func->op_array.last_var + uint32_t(which));
}

FAST_PATH void unlink(Frame* frame) { EG(current_execute_data) = frame->prev_execute_data; }
FAST_PATH bool has_this(Frame* frame) { return Z_TYPE(frame->This) == IS_OBJECT; }
FAST_PATH Class own_class(Frame* frame) { return frame->func->common.scope; }
FAST_PATH Class called_class(Frame* frame) { return has_this(frame) ? Z_OBJCE(frame->This) : Z_CE(frame->This); }

// Empties the frame's slots.
void drop_variables(Frame* frame);

// Unlinks and empties the frame of a function that an exception leaves.
SLOW_PATH void abandon(Frame* frame);

}  // namespace php
