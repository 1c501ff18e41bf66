// What a static executable has to arrange before PHP starts.

#include <nss.h>
#include <php.h>
#include <php_main.h>

#include <initializer_list>

// `sdk/toolchain` writes these for each link.
extern "C" zend_module_entry* php_aot_modules[];
extern "C" const int php_aot_module_count;

extern "C" int php_register_internal_extensions() {
    // glibc has these sources built in. For any other that the machine names it would load the machine's own
    // libraries, which need not be of its version.
    __nss_configure_lookup("hosts", "files dns");
    for (const char* database : {"group", "initgroups", "passwd", "protocols", "services"}) {
        __nss_configure_lookup(database, "files");
    }
    return php_register_extensions(php_aot_modules, php_aot_module_count);
}
