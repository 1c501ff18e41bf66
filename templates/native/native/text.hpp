#pragma once

#include <cstddef>
#include <string_view>

namespace text {

// How many bytes have to be added, removed or replaced to turn one text into the other.
std::size_t distance(std::string_view from, std::string_view to);

}  // namespace text
