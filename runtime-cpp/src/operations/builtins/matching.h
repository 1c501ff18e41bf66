// Running a regular expression that PHP has compiled, with none of the work that PHP repeats for each match.
#pragma once

#include "../text.h"

struct _pcre_cache_entry;

namespace php::builtins {

struct Pattern {
    static constexpr uint32_t most_groups = 32;

    // These two are kept for as long as this is.
    zend_string* source;
    _pcre_cache_entry* entry;
    void* code;
    bool is_supported, is_unicode, has_names;
    // The whole match counts as one.
    uint32_t group_count;
    zend_string* names[most_groups];
};

// Null unless PHP has compiled it to machine code, and that can run on the subject as it is.
Pattern* pattern_for(Value source, Value subject);

// Whether it is known to be valid. That is quick to tell again.
bool is_surely_utf8(Value subject);

// The groups of the latest match.
struct Match {
    enum class Outcome { found, none, left_to_zend };

    Outcome outcome;
    // Those after these have not matched.
    uint32_t group_count;
    const size_t* offsets;
    const char* mark;

    bool has(uint32_t group) const { return group < group_count && start(group) != size_t(-1); }
    size_t start(uint32_t group = 0) const { return offsets[2 * group]; }
    size_t end(uint32_t group = 0) const { return offsets[2 * group + 1]; }
    Text in(Value subject, uint32_t group) const {
        return has(group) ? Text(ZSTR_VAL(subject.string) + start(group), end(group) - start(group)) : "";
    }
};

// Errors are left to Zend, and so is a pattern that has once matched nothing: it then searches on in another way.
Match search(Pattern& pattern, Value subject, size_t offset);

void clear_pattern_error();

}  // namespace php::builtins
