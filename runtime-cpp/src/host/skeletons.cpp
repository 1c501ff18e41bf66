#include "skeletons.h"

#include <php.h>

#include "place.h"
#include "training.h"

namespace php::host {
namespace {

zend_op_array* (*compile_as_written)(zend_file_handle*, int);
zend_op_array* (*evaluate_as_written)(zend_string*, const char*, zend_compile_position);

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

const Script* script_of_generated(std::string_view text, bool is_evaluated) {
    for (const GeneratedCode& code : php_aot_program.generated.all()) {
        if (code.is_evaluated == is_evaluated && code.text.view() == text) return code.script;
    }
    keep_generated_code(text, is_evaluated);
    return nullptr;
}

template <class Compile>
zend_op_array* load(const Script& script, zend_string* path, Compile compile_skeleton) {
    raise(script.early_warnings, path);
    load_unit(*script.unit);
    zend_op_array* compiled = compile_skeleton();
    raise(script.late_warnings, path);
    return compiled;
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
    bool is_as_built = entry && entry->script && entry->content.view() == std::string_view(text, length);
    const Script* script = is_as_built ? entry->script : script_of_generated({text, length}, false);
    if (!script) return compile_as_written(file, type);
    replace_text(file, script->skeleton);
    return load(*script, path, [&] { return compile_as_written(file, type); });
}

zend_op_array* evaluate(zend_string* code, const char* name, zend_compile_position position) {
    bool is_eval = position == ZEND_COMPILE_POSITION_AFTER_OPEN_TAG;
    const Script* script = is_eval ? script_of_generated({ZSTR_VAL(code), ZSTR_LEN(code)}, true) : nullptr;
    if (!script) return evaluate_as_written(code, name, position);
    zend_string* path = zend_string_init(name, strlen(name), false);
    zend_string* skeleton = zend_string_init(script->skeleton.data, script->skeleton.size, false);
    zend_op_array* compiled = load(*script, path, [&] { return evaluate_as_written(skeleton, name, position); });
    zend_string_release(skeleton);
    zend_string_release(path);
    return compiled;
}

}  // namespace

void swap_in_skeletons() {
    compile_as_written = zend_compile_file;
    zend_compile_file = compile;
    evaluate_as_written = zend_compile_string;
    zend_compile_string = evaluate;
}

}  // namespace php::host
