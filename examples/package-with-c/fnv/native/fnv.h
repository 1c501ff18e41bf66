#pragma once

#include <stddef.h>
#include <stdint.h>

uint32_t fnv_hash(const unsigned char *bytes, size_t size);
const char *fnv_language(void);
