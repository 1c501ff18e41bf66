#include <php-aot/attempts.h>
#include <php-aot/symbol_tables.h>

#include "../engine/step.h"
#include "keys.h"

namespace php {
namespace {

uint32_t symbol_table_flag(bool is_global) {
    if (!is_global) zend_rebuild_symbol_table();
    return is_global ? ZEND_FETCH_GLOBAL : ZEND_FETCH_LOCAL;
}

}  // namespace

Slot* attempt::find_global(zend_string* name) { return Key(name, 0).find(&EG(symbol_table)); }

Value named_variable_slowly(Value name, bool is_global, Mode mode) {
    Key key(name);
    if (Slot* variable = is_global && key.name ? variable_in(key.find(&EG(symbol_table))) : nullptr)
        return fetch_defined(*variable, mode);
    return Step(fetch_opcode(ZEND_FETCH_R, mode), symbol_table_flag(is_global)).borrow(Step::first, name).value();
}

Value test_named_variable(Value name, bool is_global, Test test) {
    return Step(ZEND_ISSET_ISEMPTY_VAR, symbol_table_flag(is_global) | uint32_t(test)).borrow(Step::first, name).value();
}

bool unset_named_variable(Value name, bool is_global) {
    return Step(ZEND_UNSET_VAR, symbol_table_flag(is_global)).borrow(Step::first, name).run();
}

Value all_globals() { return Step(ZEND_FETCH_GLOBALS).value(); }

}  // namespace php
