#pragma once

#include <stdlib.h>

/* Both give a block from `malloc`, or null. */
unsigned char *squeeze(const unsigned char *bytes, size_t size, int level, size_t *result_size);
unsigned char *expand(const unsigned char *bytes, size_t size, size_t limit, size_t *result_size);
