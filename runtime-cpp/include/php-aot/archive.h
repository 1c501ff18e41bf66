// Behind the inline caches.
#pragma once

#include "sites.h"

namespace php {

// What each site, or other owner, has held for each class. They all last as long as the request, so no row is removed.
class Archive {
public:
    struct Row {
        const void* owner;
        Site contents;
    };

    // The row of this pair, or the empty one where it belongs.
    [[gnu::always_inline]] Row& row_of(const void* owner, const void* key) const {
        // Only the owner is scrambled. It is known early, whereas a call waits for its object's class.
        size_t index = (uintptr_t(owner) * 0x9e3779b97f4a7c15 >> 40) ^ uintptr_t(key) / alignof(zend_class_entry);
        for (;; ++index) {
            Row& row = rows[index & mask];
            if (EXPECTED(row.owner == owner && row.contents.key == key) || !row.owner) return row;
        }
    }

    void store(const void* owner, const Site& contents) {
        if (4 * used >= mask) grow();
        Row& row = row_of(owner, contents.key);
        used += !row.owner;
        row = {owner, contents};
    }

    void clear() {
        if (rows != &nothing) free(rows);
        rows = &nothing;
        mask = used = 0;
    }

private:
    void grow() {
        Row *old = rows, *end = rows + mask + 1;
        mask = MAX(2 * mask + 1, size_t(255));
        rows = static_cast<Row*>(pecalloc(mask + 1, sizeof(Row), true));
        for (Row* row = old; row != end; ++row) {
            if (row->owner) row_of(row->owner, row->contents.key) = *row;
        }
        if (old != &nothing) free(old);
    }

    Row nothing{};
    Row* rows = &nothing;
    size_t mask = 0, used = 0;
};

extern constinit Archive archive;

void forget_sites();

// As `known`, in more code.
FAST_PATH Site* known_inline(Site* site, Class key) {
    if (LIKELY(site->key == key)) return site;
    Archive::Row& row = archive.row_of(site, key);
    return row.owner ? &row.contents : nullptr;
}

// As `recall`. Now and then it also puts that back in the site, so that the commonest class ends up there.
[[gnu::always_inline]] inline Site* recall_and_adapt(Site* site, Class key) {
    static uint8_t turn;
    Archive::Row& row = archive.row_of(site, key);
    if (UNEXPECTED(!row.owner)) return nullptr;
    if (UNEXPECTED(++turn == 0)) *site = row.contents;
    return &row.contents;
}

}  // namespace php
