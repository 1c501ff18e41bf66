// What Zend needs in order to run under AddressSanitizer. Empty in any other build.
#ifdef __SANITIZE_ADDRESS__

#include <dlfcn.h>

#include <cstdlib>

// Zend's allocator would hide every block inside its own pages. The tracked one keeps `memory_limit`.
[[gnu::constructor]] static void use_the_system_allocator() {
    setenv("USE_ZEND_ALLOC", "0", false);
    setenv("USE_TRACKED_ALLOC", "1", false);
}

// PHP leaves memory to the end of the process on purpose.
extern "C" const char* __asan_default_options() { return "detect_leaks=0:allocator_may_return_null=1"; }

// The sanitizer refuses RTLD_DEEPBIND, with which PHP loads extensions.
#ifdef PHP_AOT_LIBRARY
extern "C" void* __wrap_dlopen(const char* path, int flags) noexcept { return dlopen(path, flags & ~RTLD_DEEPBIND); }
#else
extern "C" void* dlopen(const char* path, int flags) noexcept {
    return reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"))(path, flags & ~RTLD_DEEPBIND);
}
#endif

#endif
