// `usort` and `uasort` with a native callback, and `sort` and `rsort` of integers.
#include <php-aot/sorting.h>
#include <php-aot/stacks.h>

#include <algorithm>

#include "../keys.h"
#include "callback.h"
#include "entries.h"
#include "ranking.h"

namespace php {

SortKeys noted_keys;

namespace builtins {
namespace {

class Sort {
public:
    explicit Sort(const Callback& callback) : callback(callback) {}

    void run(zend_array* array, bool renumbers) {
        current = this;
        zend_hash_sort(
            array, [](Bucket* first, Bucket* second) { return current->order(first->val, second->val); }, renumbers);
    }

private:
    int order(zval& first, zval& second) {
        Value answer = ask(first, second);
        zend_long sign = EXPECTED(answer.type == IS_LONG) ? answer.lval : interpret(answer, first, second);
        current = this;
        // Equal elements keep their order, which Zend has noted in them.
        return (sign ? sign > 0 : Z_EXTRA(first) > Z_EXTRA(second)) ? 1 : -1;
    }

    Value ask(zval& first, zval& second) const {
        return UNEXPECTED(EG(exception)) ? thrown : callback.borrowing(first, second);
    }

    [[gnu::noinline]] zend_long interpret(Value answer, zval& first, zval& second) {
        if (is_type(answer, may_be_bool) && !has_warned) {
            has_warned = true;
            php_error_docref(nullptr, E_DEPRECATED,
                             "Returning bool from comparison function is deprecated, return an integer less than, equal to, "
                             "or greater than zero");
        }
        // False does not tell less from equal.
        bool is_swapped = answer.type == IS_FALSE;
        if (is_swapped) answer = ask(second, first);
        zend_long number = zval_get_long(zval_at(answer));
        drop(answer);
        return is_swapped ? -ZEND_NORMALIZE_BOOL(number) : number;
    }

    // Sorts can nest, and wait in other fibers, so each comparison puts its own back.
    static inline Sort* current;
    const Callback callback;
    bool has_warned = false;
};

// Null unless the callback has told the keys of all the elements.
zend_array* sorted_by_keys(zend_array* source, const Callback& callback, bool renumbers) {
    std::vector<Ranked> order;
    std::vector<double> keys;
    for (uint32_t index = 0; index < source->nNumUsed; ++index) {
        zval* element = ZEND_HASH_ELEMENT(source, index);
        if (Z_ISUNDEF_P(element)) continue;
        if (!callback.note_keys_of(*element)) return nullptr;
        if (order.empty()) order.reserve(source->nNumOfElements), keys.resize(size_t(source->nNumUsed) * noted_keys.count);
        order.push_back({0, index});
        std::copy_n(noted_keys.numbers, noted_keys.count, &keys[size_t(index) * noted_keys.count]);
    }
    for (uint32_t position = noted_keys.count; position-- > 0;) {
        for (Ranked& item : order) item.rank = rank_of(keys[size_t(item.index) * noted_keys.count + position]);
        sort_by_rank(order);
    }

    zend_array* sorted = new_array(order.size(), renumbers).array;
    if (!renumbers) start_map(sorted);
    for (auto [_, index] : order) {
        Value element = copy_of_element(*ZEND_HASH_ELEMENT(source, index));
        if (renumbers) {
            array_push(value_of(sorted), element);
        } else {
            const Bucket* bucket = HT_IS_PACKED(source) ? nullptr : source->arData + index;
            Key(bucket ? bucket->key : nullptr, bucket ? bucket->h : index).add(sorted, element);
        }
    }
    if (!renumbers) sorted->nNextFreeElement = source->nNextFreeElement;
    return sorted;
}

template <bool renumbers>
Value enter_sort(Frame* call) {
    zend_array* source = ZEND_CALL_NUM_ARGS(call) == 2 && is_reference(slot(call, 0)) ? array_in(call, 0) : nullptr;
    if (!source) return call_internal(call);
    Callback callback(call, 1, 2);
    if (!callback) return call_internal(call);

    EG(current_execute_data) = call;
    zend_array* sorted = sorted_by_keys(source, callback, renumbers);
    if (!sorted) Sort(callback).run(sorted = duplicate(source).array, renumbers);
    replace(slot_at(&slot(call, 0).reference->val), value_of(sorted));
    return leave_internal(call, boolean(true));
}

// Equal integers cannot be told apart, so any way to sort them gives what Zend's does.
template <bool descends>
Value sort_integers(Value reference) {
    zend_array* list = own_list(reference);
    auto is_integer = [](Value it) { return it.type == IS_LONG; };
    if (!list || list->nNumUsed == 0 || !std::ranges::all_of(elements_of(list), is_integer)) return undefined;
    // Applied twice, this gives the number back.
    auto flipped = [](int64_t number) { return rank_of(descends ? ~number : number); };
    std::vector<Ranked> order;
    order.reserve(list->nNumUsed);
    for (Slot& element : elements_of(list)) order.push_back({flipped(element.lval), 0});
    sort_by_rank(order);
    for (uint32_t index = 0; index < list->nNumUsed; ++index) Z_LVAL(list->arPacked[index]) = flipped(order[index].rank);
    list->nNextFreeElement = list->nNumUsed;
    list->nInternalPointer = 0;
    return boolean(true);
}

constexpr Named entries[] = {
    {"rsort", when<sort_integers<true>, reference>},
    {"sort", when<sort_integers<false>, reference>},
    {"uasort", enter_sort<false>},
    {"usort", enter_sort<true>},
};

}  // namespace

constinit const Table for_sorting = entries;

}  // namespace builtins
}  // namespace php
