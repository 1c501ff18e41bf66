// The tables behind `iconv.cpp`. `tools/charsets.cpp` generates them.
#pragma once

#include <cstdint>
#include <span>

namespace php::charsets {

struct Mapping {
    // One byte, or two with the first above.
    std::uint16_t bytes;
    std::uint16_t code_point;
};

struct Table {
    // In capitals and digits alone, each between spaces.
    const char* names;
    // Sorted by `bytes`.
    std::span<const Mapping> mappings;
};

// What `//TRANSLIT` writes for a character that the target lacks.
struct Transliteration {
    std::uint16_t code_point;
    char ascii[6];
};

extern const std::span<const Table> tables;
// Sorted by `code_point`.
extern const std::span<const Transliteration> transliterations;

}  // namespace php::charsets
