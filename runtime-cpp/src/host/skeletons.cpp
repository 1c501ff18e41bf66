#include "skeletons.h"

#include <php.h>

#include "place.h"

namespace php::host {
namespace {

zend_op_array* (*compile_as_written)(zend_file_handle*, int);

void raise(List<Warning> warnings, zend_string* path) {
    for (const Warning& warning : warnings.all()) {
        zend_error_at(warning.level, path, warning.line, "%s", warning.message.data);
    }
}

void replace_text(zend_file_handle* file, Text text) {
    efree(file->buf);
    // The scanner reads a little past the end.
    file->buf = static_cast<char*>(ecalloc(1, text.size + ZEND_MMAP_AHEAD));
    file->len = text.view().copy(file->buf, text.size);
}

bool is_bundled(const char* path) { return php_aot_program.is_published ? Place(path).entry() : resolve(path, LastLink::follow); }

zend_op_array* compile(zend_file_handle* file, int type) {
    const char* name = ZSTR_VAL(file->filename);
    // The phar extension has to open an archive itself.
    if (strstr(name, ".phar") && !is_bundled(name)) return compile_as_written(file, type);

    char* text;
    size_t length;
    if (zend_stream_fixup(file, &text, &length) == FAILURE) {
        // Handing the file on would open it, and warn, a second time.
        int message = type == ZEND_REQUIRE ? ZMSG_FAILED_REQUIRE_FOPEN : ZMSG_FAILED_INCLUDE_FOPEN;
        if (!EG(exception)) zend_message_dispatcher(message, name);
        return nullptr;
    }
    zend_string* path = file->opened_path ? file->opened_path : file->filename;
    const Entry* entry = entry_at({ZSTR_VAL(path), ZSTR_LEN(path)});
    if (!entry || !entry->script || entry->content.view() != std::string_view(text, length)) {
        return compile_as_written(file, type);
    }
    const Script& script = *entry->script;
    raise(script.early_warnings, path);
    replace_text(file, script.skeleton);
    load_unit(*script.unit);
    zend_op_array* compiled = compile_as_written(file, type);
    raise(script.late_warnings, path);
    return compiled;
}

}  // namespace

void swap_in_skeletons() {
    compile_as_written = zend_compile_file;
    zend_compile_file = compile;
}

}  // namespace php::host
