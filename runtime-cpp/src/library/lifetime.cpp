// Starting, entering and stopping PHP inside another program. Each start is one of Zend's requests.
#include "lifetime.h"

#include <php-aot/exports.h>
#include <php_main.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <atomic>
#include <clocale>
#include <csignal>
#include <string>
#include <utility>

#include "../host/attachment.h"
#include "../host/program.h"
#include "../host/runs.h"
#include "../host/sapi.h"
#include "../interop/guard.h"
#include "errors.h"
#include "imports.h"

namespace php::exports {
namespace {

std::atomic<bool> is_taken;
bool has_module;
// How many calls are under way. PHP may call native code, and that may call PHP.
int depth;

// Puts back what PHP changes of the process as it starts and stops.
class HostSettings {
public:
    HostSettings() {
        for (int number = 1; number < NSIG; ++number) sigaction(number, nullptr, &actions[number]);
        pthread_sigmask(SIG_SETMASK, nullptr, &mask);
    }

    ~HostSettings() {
        for (int number = 1; number < NSIG; ++number) {
            // `set_time_limit` would end a host that has no handler for this one.
            if (number != SIGPROF || actions[number].sa_handler != SIG_DFL) sigaction(number, &actions[number], nullptr);
        }
        pthread_sigmask(SIG_SETMASK, &mask, nullptr);
        setlocale(LC_ALL, locale.c_str());
    }

private:
    struct sigaction actions[NSIG]{};
    sigset_t mask;
    std::string locale = setlocale(LC_ALL, nullptr);
};

php_aot_error* refusal_unless_running() {
    if (current_run) return nullptr;
    return is_taken ? refusal(PHP_AOT_WRONG_THREAD, "PHP can be called only from the thread that started it")
                    : refusal(PHP_AOT_NOT_RUNNING, "PHP has not been started, or has stopped");
}

bool start_module() {
#ifdef __SANITIZE_ADDRESS__
    // The module lasts as long as the process. Zend points past the end of some of its blocks, so they would look lost.
    __lsan::ScopedDisabler lasting;
#endif
    redirect_php();
    // At its hard timeout PHP would end the process.
    std::string ini = std::string(host::php_aot_program.ini.view()) + "hard_timeout=0\n";
    if (!host::start_module({ini, host::ini_overrides()})) return false;
    redirect_extensions();
    host::attach_to_zend();
    return true;
}

php_aot_error* start_request() {
    if (!has_module && php_get_module_initialized())
        return refusal(PHP_AOT_BUSY, "something else in this process uses PHP already");
    HostSettings kept;
    use_own_stack();
    has_module = has_module || start_module();
    bool has_started = has_module && host::start_request(host::php_aot_program.entry_script.data, {});
    return has_started ? nullptr : refusal(PHP_AOT_FATAL_ERROR, "PHP could not start");
}

void finish_request() {
    {
        HostSettings kept;
        has_fatal_error = false;
        host::finish_request();
        forget_request();
    }
    is_taken = false;
}

}  // namespace

void run_file(const char* path) {
    if (!zend_hash_str_add_empty_element(&EG(included_files), path, strlen(path))) return;
    Frame* outer = std::exchange(EG(current_execute_data), nullptr);
    zend_file_handle file;
    zend_stream_init_filename(&file, path);
    zend_op_array* code = zend_compile_file(&file, ZEND_REQUIRE);
    zend_destroy_file_handle(&file);
    if (code) {
        zend_execute(code, nullptr);
        zend_destroy_static_vars(code);
        destroy_op_array(code);
        efree(code);
    }
    EG(current_execute_data) = outer;
}

php_aot_error* start() {
    if (is_taken.exchange(true)) return refusal(PHP_AOT_BUSY, "PHP is running already");
    if (php_aot_error* error = start_request()) return is_taken = false, error;
    php_aot_error* error = enter([] { run_file(host::php_aot_program.entry_script.data); });
    if (error && current_run) finish_request();
    return error;
}

php_aot_error* stop() {
    if (!is_taken) return nullptr;
    if (php_aot_error* error = refusal_unless_running()) return error;
    if (depth > 0) return refusal(PHP_AOT_BUSY, "PHP cannot stop inside a call");
    finish_request();
    return nullptr;
}

php_aot_error* enter(void (*work)(void*), void* context) {
    if (php_aot_error* error = refusal_unless_running()) return error;
    // With no frame at all, Zend would take any exception to be uncaught.
    static zend_function host_code{.type = ZEND_INTERNAL_FUNCTION};
    Frame frame{};
    frame.func = &host_code;
    frame.prev_execute_data = std::exchange(EG(current_execute_data), &frame);
    zend_object* pending = std::exchange(EG(exception), nullptr);

    php_aot_error* error = nullptr;
    ++depth;
    bool has_survived = guarded([&] { work(context), error = take_exception(); });
    --depth;
    if (has_survived) {
        EG(current_execute_data) = frame.prev_execute_data;
        EG(exception) = pending;
        return error;
    }
    EG(current_execute_data) = nullptr;
    error = last_fatal_error();
    if (!frame.prev_execute_data && depth == 0) finish_request();
    return error;
}

}  // namespace php::exports
