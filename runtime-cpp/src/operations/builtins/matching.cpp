#include "matching.h"

#include <dlfcn.h>

extern "C" {
#include <ext/pcre/php_pcre.h>
#include <ext/standard/basic_functions.h>
}

#include "../keys.h"

// PHP may have its own PCRE, under other names, or else the system's, which a program is not linked with.
#ifdef PHP_AOT_STATIC
#define FROM_PCRE(function) function
#else
#define FROM_PCRE(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_DEFAULT, ZEND_TOSTR(function)))
#endif

namespace php::builtins {
namespace {

struct Library {
    decltype(&pcre2_pattern_info) ask = FROM_PCRE(pcre2_pattern_info);
    decltype(&pcre2_jit_match) match = FROM_PCRE(pcre2_jit_match);
    decltype(&pcre2_get_mark) mark = FROM_PCRE(pcre2_get_mark);
    pcre2_match_data* results = ask ? FROM_PCRE(pcre2_match_data_create)(Pattern::most_groups, nullptr) : nullptr;
    const size_t* offsets = results ? FROM_PCRE(pcre2_get_ovector_pointer)(results) : nullptr;
};

const Library* pcre;

PER_REQUEST Pattern patterns[256];

template <class Fact>
Fact fact_of(pcre2_code* code, uint32_t which) {
    Fact fact{};
    pcre->ask(code, which, &fact);
    return fact;
}

// False if two groups have one name. Each row is a group's number in two bytes and its name, in the order of the names.
bool read_names(Pattern& pattern, pcre2_code* code) {
    const auto* row = fact_of<const uint8_t*>(code, PCRE2_INFO_NAMETABLE);
    zend_string* previous = nullptr;
    for (auto count = fact_of<uint32_t>(code, PCRE2_INFO_NAMECOUNT); count > 0; --count) {
        Text name = reinterpret_cast<const char*>(row + 2);
        zend_string* interned = zend_string_init_interned(name.data(), name.size(), false);
        if (interned == previous || !ZSTR_IS_INTERNED(interned)) return false;
        pattern.names[row[0] << 8 | row[1]] = previous = interned;
        pattern.has_names = true;
        row += fact_of<uint32_t>(code, PCRE2_INFO_NAMEENTRYSIZE);
    }
    return true;
}

void study(Pattern& pattern, pcre_cache_entry* entry) {
    if (!pcre) pcre = new Library;
    if (pattern.entry) php_pcre_pce_decref(pattern.entry);
    php_pcre_pce_incref(entry);
    pcre2_code* code = php_pcre_pce_re(entry);
    zend_string* source = pattern.source;
    pattern = {};
    pattern.source = source, pattern.entry = entry, pattern.code = code;
    if (!pcre->results) return;
    pattern.is_unicode = fact_of<uint32_t>(code, PCRE2_INFO_ALLOPTIONS) & PCRE2_UTF;
    pattern.group_count = fact_of<uint32_t>(code, PCRE2_INFO_CAPTURECOUNT) + 1;
    pattern.is_supported = fact_of<size_t>(code, PCRE2_INFO_JITSIZE) > 0 && pattern.group_count <= Pattern::most_groups &&
                           read_names(pattern, code);
}

// False if PHP has not compiled it yet.
[[gnu::noinline]] bool load(Pattern& pattern, Value source) {
    Slot* cached = Key(source.string, 0).find(&PCRE_G(pcre_cache));
    if (!cached) return false;
    if (pattern.source) zend_string_release(pattern.source);
    pattern.source = zend_string_copy(source.string);
    if (auto* entry = reinterpret_cast<pcre_cache_entry*>(cached->lval); pattern.entry != entry) study(pattern, entry);
    return true;
}

}  // namespace

bool is_surely_utf8(Value subject) {
    if (GC_FLAGS(subject.string) & IS_STR_VALID_UTF8) return true;
    if (!is_ascii(text_of(subject))) return false;
    if (is_counted(subject)) GC_ADD_FLAGS(subject.string, IS_STR_VALID_UTF8);
    return true;
}

Pattern* pattern_for(Value source, Value subject) {
    // PHP compiles a pattern anew for a locale that the program has set.
    if (UNEXPECTED(BG(ctype_string))) return nullptr;
    Pattern& pattern = patterns[(hash_of(source.string) * 0x9e3779b97f4a7c15 >> 32) % std::size(patterns)];
    if (!LIKELY(pattern.source == source.string) && !load(pattern, source)) return nullptr;
    return pattern.is_supported && (!pattern.is_unicode || is_surely_utf8(subject)) ? &pattern : nullptr;
}

Match search(Pattern& pattern, Value subject, size_t offset) {
    auto* bytes = reinterpret_cast<PCRE2_SPTR>(ZSTR_VAL(subject.string));
    bool is_inside_character = pattern.is_unicode && (bytes[offset] & 0xc0) == 0x80;
    int count = is_inside_character ? PCRE2_ERROR_BADUTFOFFSET
                                    : pcre->match(static_cast<pcre2_code*>(pattern.code), bytes, ZSTR_LEN(subject.string), offset,
                                                  PCRE2_NO_UTF_CHECK, pcre->results, php_pcre_mctx());
    if (count == PCRE2_ERROR_NOMATCH) return {Match::Outcome::none, 0, nullptr, nullptr};
    // `\K` can move the start of a match anywhere.
    if (UNEXPECTED(count > 0 && (pcre->offsets[0] >= pcre->offsets[1] || pcre->offsets[0] < offset)))
        pattern.is_supported = false;
    if (UNEXPECTED(count <= 0 || !pattern.is_supported)) return {Match::Outcome::left_to_zend, 0, nullptr, nullptr};
    return {Match::Outcome::found, uint32_t(count), pcre->offsets, reinterpret_cast<const char*>(pcre->mark(pcre->results))};
}

void clear_pattern_error() { PCRE_G(error_code) = PHP_PCRE_NO_ERROR; }

}  // namespace php::builtins
