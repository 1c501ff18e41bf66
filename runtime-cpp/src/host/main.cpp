#include <fcntl.h>
#include <php.h>
#include <php_main.h>

#include "program.h"
#include "sapi.h"
#include "skeletons.h"

namespace php::host {
namespace {

void run_script(const char* path) {
    // Not a PHP stream, which would use up a resource number. `fopen` does not see the bundle.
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
    const Program& program = php_aot_program;
    const char* overrides = getenv("PHP_AOT_INI");
    start_module({program.ini.view(), overrides ? overrides : "", program.php_binary.data});
    swap_in_skeletons();
    start_engine();
    start_request(program.entry_script.data, argc, argv);
    run_script(program.entry_script.data);
    int status = finish_request();
    report_statistics();
    finish_module();
    return status;
}

}  // namespace
}  // namespace php::host

int main(int argc, char** argv) { php::run_on_large_stack(php::host::run, argc, argv); }
