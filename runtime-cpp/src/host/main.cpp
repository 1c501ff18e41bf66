#include <fcntl.h>
#include <php.h>
#include <php_main.h>

#include "bundle.h"
#include "executable.h"
#include "sapi.h"
#include "skeletons.h"
#include "training.h"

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

const char* php_binary() { return php_aot_program.php_binary.size ? php_aot_program.php_binary.data : path_as_interpreter().c_str(); }

void attach_to_zend() {
    name_php_binary(php_binary());
    swap_in_skeletons();
    start_engine();
}

int run(int argc, char** argv) {
#ifdef PHP_AOT_STATIC
    if (is_started_as_interpreter()) {
        zend_post_startup_cb = [] { return attach_to_zend(), SUCCESS; };
        return php_cli_main(argc, argv);
    }
#endif
    const Program& program = php_aot_program;
    const char* overrides = program.allows_overrides ? getenv("PHP_AOT_INI") : nullptr;
    const std::string script = tree_root() + program.entry_script.data;
    start_module({program.ini.view(), overrides ? overrides : ""});
    attach_to_zend();
    start_request(script.c_str(), argc, argv);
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
