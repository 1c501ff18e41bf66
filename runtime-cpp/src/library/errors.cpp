#include "errors.h"

#include <php-aot/frame.h>

#include "../operations/text.h"

namespace php::exports {
namespace {

// One block has the strings too.
php_aot_error* new_error(php_aot_error_kind kind, int64_t code, Text class_name, Text message, Text file, int64_t line) {
    size_t size = sizeof(php_aot_error) + class_name.size() + message.size() + file.size() + 3;
    auto* error = static_cast<php_aot_error*>(pecalloc(1, size, true));
    auto keep = [next = reinterpret_cast<char*>(error + 1)](Text text) mutable {
        char* start = next;
        next = put(start, text) + 1;
        return start;
    };
    *error = {kind, code, keep(class_name), keep(message), keep(file), line};
    return error;
}

Text text_or_nothing(zend_string* string) { return string ? text_of(literal(string)) : ""; }

php_aot_error* described(zend_object* exception) {
    auto property = [&](zend_known_string_id name, uint32_t wanted) {
        zval scratch;
        zval* property = zend_read_property_ex(zend_get_exception_base(exception), exception, ZSTR_KNOWN(name), true, &scratch);
        Value value = referent(slot_at(property));
        return tag(value) == wanted ? value : undefined;
    };
    return new_error(PHP_AOT_EXCEPTION, property(ZEND_STR_CODE, IS_LONG).lval, text_or_nothing(exception->ce->name),
                     text_or_nothing(property(ZEND_STR_MESSAGE, IS_STRING).string),
                     text_or_nothing(property(ZEND_STR_FILE, IS_STRING).string), property(ZEND_STR_LINE, IS_LONG).lval);
}

}  // namespace

php_aot_error* refusal(php_aot_error_kind kind, const char* message) { return new_error(kind, 0, "", message, "", 0); }

php_aot_error* take_exception() {
    zend_object* exception = EG(exception);
    if (!exception) return nullptr;
    EG(exception) = nullptr;
    php_aot_error* error = zend_is_unwind_exit(exception)
                               ? new_error(PHP_AOT_EXIT, EG(exit_status), "", "the code called exit", "", 0)
                               : described(exception);
    EG(exit_status) = 0;
    OBJ_RELEASE(exception);
    // Its destructor may throw another.
    while (EG(exception)) zend_clear_exception();
    return error;
}

php_aot_error* last_fatal_error() {
    if (!PG(last_error_message)) return refusal(PHP_AOT_FATAL_ERROR, "PHP gave up, as it does when it cannot write its output");
    return new_error(PHP_AOT_FATAL_ERROR, PG(last_error_type), "", text_or_nothing(PG(last_error_message)),
                     text_or_nothing(PG(last_error_file)), PG(last_error_lineno));
}

}  // namespace php::exports

void php_aot_free(const void* result) { free(const_cast<void*>(result)); }
