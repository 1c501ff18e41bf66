#include "entries.h"

#include <algorithm>

namespace php {

Entry entry_of_builtin(const zend_function* function) {
    using namespace builtins;
    Text name = text_of(value_of(function->common.function_name));
    auto find_in = [&](std::initializer_list<Table> tables) {
        for (Table table : tables) {
            if (auto found = std::ranges::find(table, name, &Named::name); found != table.end()) return found->entry;
        }
        return call_internal;
    };
    if (Class owner = function->common.scope) return owner == zend_ce_generator ? find_in({for_generators}) : call_internal;
    return find_in({for_arrays, for_callbacks, for_formats, for_multibyte, for_patterns, for_sorting, for_text, for_values});
}

}  // namespace php
