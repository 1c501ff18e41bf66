#include "binding.h"

#include <zend_extensions.h>

#include <algorithm>
#include <cinttypes>
#include <span>
#include <unordered_map>
#include <vector>

#include <php-aot/archive.h>
#include "literals.h"

namespace php {

// `MAX_LINES` in the code generator. Only the pages that are used take memory.
Line lines[1 << 22];

int native_handle, layout_handle;

namespace {

std::unordered_map<uint64_t, const Unit*> loaded_units;

std::span<zend_op> instructions(zend_op_array& function) { return {function.opcodes, function.last}; }

bool is_print(const zend_op& op) { return op.opcode == ZEND_ECHO && op.extended_value && op.op1_type == IS_CONST; }

const NativeFunction* marked_by(const zend_op& op, zend_op_array& function) {
    if (!is_print(op)) return nullptr;
    zval* text = function.literals + op.op1.constant;
    uint64_t key;
    uint32_t body;
    if (Z_TYPE_P(text) != IS_STRING || sscanf(Z_STRVAL_P(text), "php-aot:%" SCNx64 ":%u", &key, &body) != 2) return nullptr;
    auto unit = loaded_units.find(key);
    return unit == loaded_units.end() ? nullptr : unit->second->functions + body;
}

zend_op plain_instruction(uint8_t opcode, uint32_t line) {
    zend_op op{};
    op.opcode = opcode;
    op.lineno = line;
    return op;
}

bool is_prologue(const zend_op& op) {
    if (op.opcode == ZEND_BIND_STATIC) return op.extended_value & (ZEND_BIND_IMPLICIT | ZEND_BIND_EXPLICIT);
    return op.opcode == ZEND_RECV || op.opcode == ZEND_RECV_INIT || op.opcode == ZEND_RECV_VARIADIC ||
           op.opcode == ZEND_GENERATOR_CREATE;
}

void add_declarations(zend_op_array& function, std::vector<zend_op>& table) {
    uint8_t previous = ZEND_NOP;
    for (zend_op op : instructions(function)) {
        bool follows_class = is_print(op) && Z_TYPE(function.literals[op.op1.constant]) == IS_LONG;
        if (follows_class && previous != ZEND_DECLARE_CLASS) table.push_back(plain_instruction(ZEND_NOP, op.lineno));
        switch (previous = op.opcode) {
        case ZEND_DECLARE_CLASS:
        case ZEND_DECLARE_ANON_CLASS:
        case ZEND_DECLARE_CONST:
        case ZEND_DECLARE_FUNCTION:
        case ZEND_DECLARE_LAMBDA_FUNCTION: op.result_type = IS_UNUSED; table.push_back(op);
        }
    }
}

void add_yields(const char* yields, std::vector<zend_op>& table) {
    for (char* next; *yields; yields = next) {
        zend_op op = plain_instruction(*yields == 'f' ? ZEND_YIELD_FROM : ZEND_YIELD, strtoul(yields + 1, &next, 10));
        op.op1_type = op.result_type = IS_TMP_VAR;
        op.op1.var = uint32_t(Temporary::operand);
        op.result.var = uint32_t(Temporary::sent);
        table.insert(table.end(), {op, plain_instruction(ZEND_NOP, op.lineno)});
    }
}

// Makes it seem that one `finally` block, at the last instruction, follows every `yield`.
void add_finally(zend_op_array& function, uint32_t first_yield) {
    uint32_t last = function.last - 1;
    function.opcodes[last].op1_type = IS_TMP_VAR;
    function.opcodes[last].op1.var = uint32_t(Temporary::finally);
    function.try_catch_array = static_cast<zend_try_catch_element*>(emalloc(sizeof(zend_try_catch_element)));
    *function.try_catch_array = {.try_op = first_yield, .catch_op = 0, .finally_op = last, .finally_end = last};
    function.last_try_catch = 1;
    function.fn_flags |= ZEND_ACC_HAS_FINALLY_BLOCK;
}

void set_variables(zend_op_array& function, zend_array* const* names) {
    int parameters = function.num_args + bool(function.fn_flags & ZEND_ACC_VARIADIC);
    while (function.last_var > (names ? 0 : parameters)) zend_string_release(function.vars[--function.last_var]);
    function.T = names ? uint32_t(Temporary::count) : 0;
    if (!names) return;

    uint32_t count = zend_hash_num_elements(*names);
    CG(context).vars_size = function.last_var = count;
    function.vars = static_cast<zend_string**>(erealloc(function.vars, count * sizeof(zend_string*)));
    for (uint32_t index = 0; index < count; ++index) function.vars[index] = Z_STR((*names)->arPacked[index]);
}

void bind(zend_op_array& function, const NativeFunction& native) {
    std::vector<zend_op> table;
    Layout layout;
    std::ranges::copy_if(instructions(function), std::back_inserter(table), is_prologue);
    if (table.empty()) table.push_back(plain_instruction(ZEND_NOP, function.line_start));
    layout.first_declaration = table.size();
    add_declarations(function, table);
    layout.first_yield = table.size();
    if (native.yields) add_yields(native.yields, table);
    table.push_back(plain_instruction(ZEND_NOP, function.line_end));

    CG(context).opcodes_size = function.last = table.size();
    function.opcodes = static_cast<zend_op*>(erealloc(function.opcodes, table.size() * sizeof(zend_op)));
    std::ranges::copy(table, function.opcodes);
    if (native.has_finally) add_finally(function, layout.first_yield);
    set_variables(function, native.variables);

    function.reserved[native_handle] = const_cast<NativeFunction*>(&native);
    function.reserved[layout_handle] = __builtin_bit_cast(void*, layout);
}

// Zend calls this for each function that it has compiled, before it resolves the operands.
void bind_if_marked(zend_op_array* function) {
    for (const zend_op& op : instructions(*function)) {
        if (const NativeFunction* native = marked_by(op, *function)) return bind(*function, *native);
    }
}

void fill_lines(uint32_t last) {
    static uint32_t filled;
    for (; filled <= last; ++filled) {
        zend_op call = plain_instruction(ZEND_DO_FCALL, filled);
        lines[filled] = {call, call};
        lines[filled].with_result.result_type = IS_VAR;
    }
}

}  // namespace

void start_binding() {
    zend_extension extension{};
    extension.name = const_cast<char*>("php-aot");
    extension.op_array_handler = bind_if_marked;
    zend_register_extension(&extension, nullptr);
    native_handle = zend_get_resource_handle(extension.name);
    layout_handle = zend_get_resource_handle(extension.name);
}

void load_unit(const Unit& unit) {
    if (!loaded_units.emplace(unit.key, &unit).second) return;
    fill_lines(unit.line_count);
    make_literals(unit);
}

void forget_request() {
    loaded_units.clear();
    free_literals();
    forget_sites();
}

void** run_time_cache(zend_op_array& function) {
    if (UNEXPECTED(!RUN_TIME_CACHE(&function))) zend_init_func_run_time_cache(&function);
    return static_cast<void**>(RUN_TIME_CACHE(&function));
}

}  // namespace php
