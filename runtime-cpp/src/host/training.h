// What a program that is built for training leaves in its folder, for `sdk/build/src/training` to read.
#pragma once

#include <string_view>

namespace php::host {

// These do nothing in any other program.
void keep_generated_code(std::string_view text, bool is_evaluated);
void keep_observations();

}  // namespace php::host
