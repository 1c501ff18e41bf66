#include "attachment.h"

#include <cstdlib>

#include "executable.h"
#include "program.h"
#include "sapi.h"
#include "skeletons.h"

namespace php::host {

const char* ini_overrides() {
    const char* lines = php_aot_program.allows_overrides ? getenv("PHP_AOT_INI") : nullptr;
    return lines ? lines : "";
}

void attach_to_zend() {
    name_php_binary(php_aot_program.php_binary.size ? php_aot_program.php_binary.data : path_as_interpreter().c_str());
    swap_in_skeletons();
    start_engine();
}

}  // namespace php::host
