// Inline caches.
#pragma once

#include "frame.h"

namespace php {

// It starts as zeros, and the rest holds only for `key`. The header that uses a site says what it keeps there.
struct Site {
    void* key;
    union {
        void* value;
        zend_function* function;
        struct {
            uint32_t offset, offset_in_this;
        };
    };
    union {
        uintptr_t extra;
        Entry entry;
        struct {
            uint32_t assignable, initializing;
        };
    };
    union {
        Class accepted;
        uint64_t mold;
    };
};

// Gives the site new contents. What it held before can be recalled.
void remember(Site* site, const Site& contents);
// What the site has held for this class, if anything. That stays where it is only until something is remembered.
[[gnu::pure]] Site* recall(const Site* site, Class key);

FAST_PATH Site* known(Site* site, Class key) { return EXPECTED(site->key == key) ? site : recall(site, key); }

// The sites of a closure, a trait's method or a file. They differ with the class that the code runs in.
struct ScopedSites {
    uint32_t count;
    Class scope = nullptr;
    Site* sites = nullptr;
};

Site* change_scope(ScopedSites& scoped, Class scope);

FAST_PATH Site* sites_in_scope(ScopedSites& scoped, Frame* frame) {
    return EXPECTED(scoped.scope == own_class(frame) && scoped.sites) ? scoped.sites
                                                                      : change_scope(scoped, own_class(frame));
}

}  // namespace php
