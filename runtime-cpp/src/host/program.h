// What a build puts into the executable. `sdk/build/src/bundle.rs` writes these structures in assembly,
// one 64-bit word for each field.
#pragma once

#include <php-aot/engine.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace php::host {

template <class Item>
struct List {
    const Item* items;
    std::uint64_t count;

    std::span<const Item> all() const { return {items, count}; }
};

// Bytes, with a NUL after them.
struct Text {
    const char* data;
    std::uint64_t size;

    std::string_view view() const { return {data, size}; }
};

// A warning that Zend raises when it compiles the original file, but not its skeleton.
struct Warning {
    std::uint64_t level;
    std::uint64_t line;
    Text message;
};

struct Script {
    const Unit* unit;
    Text skeleton;
    // Those that come before, and after, the skeleton's own first warning.
    List<Warning> early_warnings;
    List<Warning> late_warnings;
};

// A file, a folder or a symbolic link.
struct Entry {
    // From the tree's root, with a slash first and no link on the way.
    Text path;
    // For a link, its target.
    Text content;
    std::uint64_t mode;
    std::uint64_t modified;
    // Null unless the file was compiled.
    const Script* script;
};

// Code that a training run compiled, and that is no file of the program's. It is known by its text.
struct GeneratedCode {
    // For an `eval`, this and the skeleton lack the opening tag.
    Text text;
    std::uint64_t is_evaluated;
    const Script* script;
};

struct Program {
    Text entry_script;
    // Empty if the program is static, and so its own interpreter.
    Text php_binary;
    // As in php.ini.
    Text ini;
    // Sorted by path. The folders above each entry are entries too.
    List<Entry> entries;
    List<GeneratedCode> generated;
    // Empty unless the program is built for training.
    Text training_folder;
    std::uint64_t is_published;
    // Whether PHP_AOT_INI counts.
    std::uint64_t allows_overrides;
};

extern "C" const Program php_aot_program;

}  // namespace php::host
