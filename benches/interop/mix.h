#pragma once

#include <stdint.h>

int64_t mix(int64_t total, int64_t number);
