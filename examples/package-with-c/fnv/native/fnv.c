#include "fnv.h"

uint32_t fnv_hash(const unsigned char *bytes, size_t size) {
    uint32_t hash = 2166136261u;
    for (size_t index = 0; index < size; ++index) hash = (hash ^ bytes[index]) * 16777619u;
    return hash;
}

const char *fnv_language(void) { return "C"; }
