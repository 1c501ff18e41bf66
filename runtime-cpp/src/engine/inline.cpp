// The copy of each fast path that unoptimized code calls.
#define PHP_AOT_DEFINE_FAST_PATHS
#include <php-aot/runtime.h>
