// The `preg_` functions.
#include <bit>

#include "../invocation.h"
#include "../keys.h"
#include "entries.h"
#include "matching.h"

namespace php::builtins {
namespace {

using enum Match::Outcome;

constexpr zend_long by_match = 2, with_offsets = 1 << 8, unmatched_as_null = 1 << 9, without_empty_parts = 1;

// Code asks with it whether a string is UTF-8, and cuts one into characters.
bool is_empty_unicode_pattern(Value source) { return text_of(source) == "//u"; }

Value captured(const Match& match, Value subject, uint32_t group, zend_long flags) {
    bool is_matched = match.has(group);
    Value text = !is_matched && (flags & unmatched_as_null) ? null : part_of(subject, match.in(subject, group));
    if (!(flags & with_offsets)) return text;
    Value pair = new_array(2, true);
    array_push(pair, text);
    array_push(pair, integer(is_matched ? match.start(group) : -1));
    return pair;
}

// An array with what `value_for` gives for each group, under its name and its number.
template <class ValueFor>
Value by_groups(const Pattern& pattern, uint32_t count, ValueFor value_for) {
    Value groups = new_array(pattern.has_names ? 2 * count - 1 : count, !pattern.has_names);
    if (pattern.has_names) start_map(groups.array);
    for (uint32_t group = 0; group < count; ++group) {
        Value value = value_for(group);
        if (zend_string* name = pattern.names[group]) Key(name, 0).add(groups.array, copy(value));
        pattern.has_names ? void(Key(nullptr, group).add(groups.array, value)) : array_push(groups, value);
    }
    return groups;
}

Value groups_of(const Pattern& pattern, const Match& match, Value subject, zend_long flags) {
    uint32_t count = flags & unmatched_as_null ? pattern.group_count : match.group_count;
    Value groups = by_groups(pattern, count, [&](uint32_t group) { return captured(match, subject, group, flags); });
    if (match.mark) add_assoc_string(zval_at(groups), "MARK", match.mark);
    return groups;
}

// Whether it is absent, or a variable with no declared type.
bool takes_any_value(Value variable) { return !variable || EXPECTED(!ZEND_REF_HAS_TYPE_SOURCES(variable.reference)); }

Value finish(Value result, Value variable, Value output) {
    clear_pattern_error();
    if (variable) replace(slot_at(&variable.reference->val), output);
    return result;
}

// Null also if the offset is not in the subject. Otherwise it empties the variable, as PHP does before it matches.
Pattern* start_matching(Value source, Value subject, Value variable, Value offset) {
    bool fits = zend_ulong(or_default(offset, 0)) <= ZSTR_LEN(subject.string) && takes_any_value(variable);
    Pattern* pattern = fits ? pattern_for(source, subject) : nullptr;
    if (!pattern || !variable || !is_counted(referent(variable))) return pattern;
    replace(slot_at(&variable.reference->val), empty_array());
    // A destructor may have put another pattern in its place.
    return pattern->source == source.string ? pattern : nullptr;
}

Value match_once(Value source, Value subject, Value variable, Value flags, Value offset) {
    if (!variable && is_empty_unicode_pattern(source) && is_surely_utf8(subject)) return finish(integer(1), undefined, null);
    zend_long options = or_default(flags, 0);
    if (options & ~(with_offsets | unmatched_as_null)) return undefined;
    Pattern* pattern = start_matching(source, subject, variable, offset);
    if (!pattern) return undefined;
    Match match = search(*pattern, subject, or_default(offset, 0));
    if (match.outcome == left_to_zend) return undefined;
    Value groups = !variable ? null : match.outcome == found ? groups_of(*pattern, match, subject, options) : new_array(0, false);
    return finish(integer(match.outcome == found), variable, groups);
}

// Gives how many there are, or undefined if Zend has to start again. `take` may ask for that too.
template <class Take>
Value each_match(Pattern& pattern, Value subject, size_t offset, Take take) {
    for (zend_long count = 0;; ++count) {
        Match match = search(pattern, subject, offset);
        if (match.outcome == none) return integer(count);
        if (match.outcome == left_to_zend || !take(match)) return undefined;
        offset = match.end();
    }
}

Value match_all(Value source, Value subject, Value variable, Value flags, Value offset) {
    zend_long options = or_default(flags, 0), order = options & ~(with_offsets | unmatched_as_null);
    if (zend_ulong(order) > by_match) return undefined;
    Pattern* pattern = start_matching(source, subject, variable, offset);
    if (!pattern) return undefined;

    Value lists[Pattern::most_groups];
    std::span used(lists, order == by_match ? 1 : pattern->group_count);
    for (Value& list : used) list = new_array(0, false);
    Value count = each_match(*pattern, subject, or_default(offset, 0), [&](const Match& match) {
        if (order == by_match) return push_growing(lists[0], groups_of(*pattern, match, subject, options)), true;
        for (uint32_t group = 0; group < used.size(); ++group)
            push_growing(lists[group], captured(match, subject, group, options));
        return !match.mark;
    });
    Value output = order == by_match ? lists[0] : by_groups(*pattern, used.size(), [&](uint32_t group) { return lists[group]; });
    return count ? finish(count, variable, output) : (release(output), undefined);
}

// Whether all that is special in it is like `$1` or `\1`, with one digit.
bool has_only_short_references(Text replacement) {
    for (const char& byte : replacement) {
        if ((byte == '$' || byte == '\\') && (!is_digit((&byte)[1]) || is_digit((&byte)[2]))) return false;
    }
    return true;
}

Value append_replacement(Value result, Text replacement, const Match& match, Value subject) {
    for (size_t at; (at = replacement.find_first_of("$\\")) != Text::npos; replacement.remove_prefix(at + 2))
        result = append(append(result, replacement.substr(0, at)), match.in(subject, replacement[at + 1] - '0'));
    return append(result, replacement);
}

Value replace_all(Value source, Value replacement, Value subject, Value limit, Value variable) {
    bool is_plain = or_default(limit, -1) == -1 && has_only_short_references(text_of(replacement)) &&
                    takes_any_value(variable) && !is_counted(referent(variable));
    Pattern* pattern = is_plain ? pattern_for(source, subject) : nullptr;
    if (!pattern) return undefined;
    Value result = literal(ZSTR_EMPTY_ALLOC());
    size_t done = 0;
    Value count = each_match(*pattern, subject, 0, [&](const Match& match) {
        result = append(result, text_of(subject).substr(done, match.start() - done));
        result = append_replacement(result, text_of(replacement), match, subject);
        done = match.end();
        return true;
    });
    if (!count) return release(result), undefined;
    return finish(count.lval ? append(result, text_of(subject).substr(done)) : copy(subject), variable, count);
}

Value split_into_characters(Value source, Value subject, Value limit, Value flags) {
    bool is_so = is_empty_unicode_pattern(source) && (limit.lval == -1 || limit.lval == 0) && flags.lval == without_empty_parts;
    if (!is_so || !is_surely_utf8(subject)) return undefined;
    Value characters = new_array(0, false);
    for (Text rest = text_of(subject); !rest.empty();) {
        size_t width = MAX(std::countl_one(uint8_t(rest.front())), 1);
        push_growing(characters, new_string(rest.substr(0, width)));
        rest.remove_prefix(width);
    }
    return finish(characters, undefined, null);
}

// As `when`, with the frame that a destructor would see.
template <auto compute, uint32_t... tags>
Value linked_when(Frame* call) {
    EG(current_execute_data) = call;
    Value result = computed<compute, tags...>(call);
    return EXPECTED(bool(result)) ? leave_internal(call, result) : call_internal(call);
}

constexpr Named entries[] = {
    {"preg_match", linked_when<match_once, text, text, reference | absent, number | absent, number | absent>},
    {"preg_match_all", linked_when<match_all, text, text, reference, number | absent, number | absent>},
    {"preg_replace", when<replace_all, text, text, text, number | absent, reference | absent>},
    {"preg_split", when<split_into_characters, text, text, number, number>},
};

}  // namespace

constinit const Table for_patterns = entries;

}  // namespace php::builtins
