#include "mix.h"

int64_t mix(int64_t total, int64_t number) { return total ^ (number * 3); }
