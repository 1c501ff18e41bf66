#include <fcntl.h>
#include <php.h>
#include <php_main.h>

#include "../host/attachment.h"
#include "../host/bundle.h"
#include "../host/executable.h"
#include "../host/sapi.h"
#include "../host/training.h"

extern "C" int php_cli_main(int argc, char** argv);

namespace php::host {
namespace {

void run_script(const char* path) {
    // Not a PHP stream, which would use up a resource number. `fopen` may not see the bundle.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fprintf(stderr, "Could not open input file: %s: %s\n", path, strerror(errno));
        EG(exit_status) = 1;
        return;
    }
    zend_file_handle file;
    zend_stream_init_fp(&file, fdopen(descriptor, "rb"), path);
    file.primary_script = true;
    php_execute_script(&file);
    zend_destroy_file_handle(&file);
}

int run(int argc, char** argv) {
#ifdef PHP_AOT_STATIC
    if (is_started_as_interpreter()) {
        zend_post_startup_cb = [] { return attach_to_zend(), SUCCESS; };
        return php_cli_main(argc, argv);
    }
#endif
    const std::string script = tree_root() + php_aot_program.entry_script.data;
    if (!start_module({php_aot_program.ini.view(), ini_overrides()})) return 1;
    attach_to_zend();
    if (!start_request(script.c_str(), {argv, size_t(argc)})) return 1;
    run_script(script.c_str());
    int status = finish_request();
    report_statistics();
    keep_observations();
    finish_module();
    return status;
}

}  // namespace
}  // namespace php::host

int main(int argc, char** argv) { php::run_on_large_stack(php::host::run, argc, argv); }
