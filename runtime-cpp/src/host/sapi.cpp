#include "sapi.h"

#include <SAPI.h>
#include <php.h>
#include <php_main.h>
#include <php_variables.h>
#include <poll.h>
#include <sapi/embed/php_embed.h>

extern "C" {
#include <ext/standard/dl.h>
}

#include <algorithm>
#include <csignal>
#include <string>
#include <vector>

#include "runs.h"

namespace php::host {
namespace {

sapi_module_struct cli;
const char* script_path;
std::string process_title;
// The bytes of the original arguments, which is where `ps` looks for the title.
char* title_area;
std::size_t title_size;

size_t write_output(const char* text, size_t length) {
    // What native code has printed comes first.
    fflush(stdout);
    size_t done = 0;
    while (done < length) {
        ssize_t written = write(STDOUT_FILENO, text + done, length - done);
        if (written >= 0) {
            done += written;
        } else if (errno == EAGAIN) {
            pollfd output{STDOUT_FILENO, POLLOUT, 0};
            poll(&output, 1, -1);
        } else if (errno != EINTR) {
            EG(exit_status) = 255;
            php_handle_aborted_connection();
            break;
        }
    }
    return done;
}

void register_server_variables(zval* server) {
    php_import_environment_variables(server);
    for (const char* name : {"PHP_SELF", "SCRIPT_NAME", "SCRIPT_FILENAME", "PATH_TRANSLATED"}) {
        php_register_variable(name, script_path, server);
    }
    php_register_variable("DOCUMENT_ROOT", "", server);
}

void register_standard_stream(std::string_view name, const char* url, const char* mode) {
    php_stream* stream = php_stream_open_wrapper_ex(url, mode, 0, nullptr, nullptr);
    if (!stream) return;
    // Extensions may still write there while they shut down.
    stream->flags |= PHP_STREAM_FLAG_NO_RSCR_DTOR_CLOSE;
    zend_constant constant;
    php_stream_to_zval(stream, &constant.value);
    ZEND_CONSTANT_SET_FLAGS(&constant, CONST_CS, 0);
    constant.name = zend_string_init_interned(name.data(), name.size(), false);
    zend_register_constant(&constant);
}

void set_process_title(zend_execute_data* execute_data, zval* return_value) {
    char* title;
    size_t length;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "s", &title, &length) == FAILURE) return;
    process_title.assign(title, length);
    std::fill_n(title_area, title_size, '\0');
    if (title_area) process_title.copy(title_area, title_size - 1);
    RETURN_TRUE;
}

void get_process_title(zend_execute_data* execute_data, zval* return_value) {
    if (zend_parse_parameters_none() == FAILURE) return;
    RETURN_STRINGL(process_title.data(), process_title.size());
}

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(dl_signature, 0, 1, _IS_BOOL, 0)
ZEND_ARG_TYPE_INFO(0, extension_filename, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(set_title_signature, 0, 1, _IS_BOOL, 0)
ZEND_ARG_TYPE_INFO(0, title, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(get_title_signature, 0, 0, IS_STRING, 1)
ZEND_END_ARG_INFO()

const zend_function_entry cli_functions[] = {
    ZEND_FE(dl, dl_signature)
    ZEND_NAMED_FE(cli_set_process_title, set_process_title, set_title_signature)
    ZEND_NAMED_FE(cli_get_process_title, get_process_title, get_title_signature)
    ZEND_FE_END,
};

// An argument of `php -d`, as a line of php.ini.
std::string ini_line(std::string setting) {
    std::size_t equals = setting.find('=');
    if (equals == setting.npos) return setting + "=1\n";
    unsigned char first = setting[equals + 1];
    bool is_taken_as_written = first == '\0' || first == '"' || first == '\'' || isalnum(first);
    return is_taken_as_written ? setting + '\n' : setting.insert(equals + 1, "\"") + "\"\n";
}

char* ini_entries(const Settings& settings) {
    std::string ini(settings.ini);
    for (std::string_view rest = settings.overrides; !rest.empty();) {
        std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (!line.empty()) ini += ini_line(std::string(line));
    }
    return strdup(ini.c_str());
}

}  // namespace

bool start_module(const Settings& settings) {
    std::signal(SIGPIPE, SIG_IGN);
#ifdef ZEND_SIGNALS
    zend_signal_startup();
#endif
    cli = php_embed_module;
    cli.name = const_cast<char*>("cli");
    cli.pretty_name = const_cast<char*>("Command Line Interface");
    cli.ub_write = write_output;
    cli.register_server_variables = register_server_variables;
    cli.header_handler = [](sapi_header_struct*, sapi_header_op_enum, sapi_headers_struct*) { return 0; };
    cli.send_headers = [](sapi_headers_struct*) { return SAPI_HEADER_SENT_SUCCESSFULLY; };
    cli.additional_functions = cli_functions;
    cli.phpinfo_as_text = 1;
    cli.php_ini_ignore = 1;
    sapi_startup(&cli);
    cli.ini_entries = ini_entries(settings);
    return php_module_startup(&cli, nullptr) == SUCCESS;
}

bool start_request(const char* script, std::span<char*> command_line) {
    static std::vector<char*> arguments;
    arguments = {const_cast<char*>(script)};
    if (!command_line.empty()) {
        for (char* argument : command_line.subspan(1)) arguments.push_back(strdup(argument));
        title_area = command_line.front();
        title_size = command_line.back() + strlen(command_line.back()) + 1 - title_area;
    }
    script_path = script;
    SG(request_info).argc = arguments.size();
    arguments.push_back(nullptr);
    SG(request_info).argv = arguments.data();
    SG(request_info).path_translated = arguments[0];
    SG(options) |= SAPI_OPTION_NO_CHDIR;
    if (php_request_startup() == FAILURE) return false;
    static std::uint64_t runs;
    run_in_progress = current_run = ++runs;
    CG(skip_shebang) = true;
    zend_register_bool_constant(ZEND_STRL("PHP_CLI_PROCESS_TITLE"), true, CONST_CS, 0);
    zend_is_auto_global(ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER));
    PG(during_request_startup) = false;
    register_standard_stream("STDIN", "php://stdin", "rb");
    register_standard_stream("STDOUT", "php://stdout", "wb");
    register_standard_stream("STDERR", "php://stderr", "wb");
    return true;
}

void name_php_binary(const char* path) {
    auto* constant = static_cast<zend_constant*>(zend_hash_str_find_ptr(EG(zend_constants), ZEND_STRL("PHP_BINARY")));
    ZVAL_PSTRING(&constant->value, path);
}

int finish_request() {
    php_request_shutdown(nullptr);
    run_in_progress = current_run = 0;
    return EG(exit_status);
}

void finish_module() {
    php_module_shutdown();
    sapi_shutdown();
}

}  // namespace php::host
