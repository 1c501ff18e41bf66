// A function that is too long for the C++ compiler is a struct: its variables, and a method for each part of it.
#pragma once

#include "frame.h"

namespace php {

template <class Function>
struct InParts {
    // `label` says where in the part to start. 0 is its top.
    using Part = Value (Function::*)(int label);

    Frame* frame;
    Part next_part;
    int next_label;

    explicit InParts(Frame* frame) : frame(frame) {}

    // A part returns this to jump into another.
    Value continue_in(Part part, int label) {
        next_part = part;
        next_label = label;
        return undefined;
    }

    Value run_parts() {
        Value result = continue_in(&Function::part0, 0);
        while (Part part = next_part) {
            next_part = nullptr;
            result = (static_cast<Function*>(this)->*part)(next_label);
        }
        return result;
    }
};

}  // namespace php
