// The PHP that built programs run on, for the build to ask questions of. One start of it checks any
// number of files, where `php -l` takes one.
//
//     inspector INI OVERRIDES CODE    runs CODE
//     inspector INI OVERRIDES         compiles the files on stdin, without running them
//
// Each file on stdin is a 32-bit length and its name, then a 32-bit length and its text. Each problem
// goes to stdout as four fields that end in NUL: the file's index, the level, the line and the message.

#include <php.h>
#include <sys/wait.h>
#include <zend_exceptions.h>

#include <string>

#include "../src/host/sapi.h"

namespace {

unsigned file_index;

void report(int level, zend_string*, uint32_t line, zend_string* message) {
    printf("%u%c%d%c%u%c%s%c", file_index, 0, level & E_ALL, 0, line, 0, ZSTR_VAL(message), 0);
    fflush(stdout);
    if (level & E_FATAL_ERRORS) _exit(0);
}

[[noreturn]] void compile(const std::string& name, const std::string& text) {
    zend_error_cb = report;
    zend_file_handle file;
    zend_stream_init_filename(&file, name.c_str());
    file.buf = static_cast<char*>(ecalloc(1, text.size() + ZEND_MMAP_AHEAD));
    file.len = text.copy(file.buf, text.size());
    // With no script running, Zend reports a ParseError as it is thrown.
    compile_file(&file, ZEND_INCLUDE);
    if (EG(exception)) zend_exception_error(EG(exception), E_ERROR);
    _exit(0);
}

bool read_field(std::string& field) {
    uint32_t length;
    if (fread(&length, sizeof length, 1, stdin) != 1) return false;
    field.resize(length);
    return fread(field.data(), 1, length, stdin) == length;
}

// A fatal error ends a process, and declarations would clash, so each file gets a process of its own.
int compile_each() {
    for (std::string name, text; read_field(name) && read_field(text); file_index++) {
        pid_t child = fork();
        if (child == 0) compile(name, text);
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            perror("cannot start a process");
            return 1;
        }
        if (status != 0) {
            const char* message = "PHP itself crashes on this file";
            printf("%u%c%d%c0%c%s%c", file_index, 0, E_COMPILE_ERROR, 0, 0, message, 0);
            fflush(stdout);
        }
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    if (!php::host::start_module({argv[1], argv[2]}) || !php::host::start_request("inspector", {argv, 1})) return 1;
    if (argc == 3) _exit(compile_each());
    zend_try { zend_eval_string_ex(argv[3], nullptr, "inspector", true); }
    zend_end_try();
    return php::host::finish_request();
}
