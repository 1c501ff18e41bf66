#include <php-aot/archive.h>

#include <algorithm>
#include <vector>

extern "C" [[gnu::weak, gnu::visibility("hidden")]] char __start_php_aot_caches[], __stop_php_aot_caches[];

namespace php {

constinit Archive archive;

static std::vector<std::pair<ScopedSites*, void*>> scoped_allocations;

void remember(Site* site, const Site& contents) {
    // Most sites see one class only, and take no room in the archive.
    if (site->key && site->key != contents.key) {
        archive.store(site, *site);
        archive.store(site, contents);
    }
    *site = contents;
}

Site* recall(const Site* site, Class key) {
    Archive::Row& row = archive.row_of(site, key);
    return row.owner ? &row.contents : nullptr;
}

Site* change_scope(ScopedSites& scoped, Class scope) {
    if (!archive.row_of(&scoped, scope).owner) {
        Site made{};
        made.key = scope;
        made.value = pecalloc(scoped.count, sizeof(Site), true);
        archive.store(&scoped, made);
        scoped_allocations.emplace_back(&scoped, made.value);
    }
    scoped.scope = scope;
    return scoped.sites = static_cast<Site*>(archive.row_of(&scoped, scope).contents.value);
}

void forget_sites() {
    std::fill(+__start_php_aot_caches, +__stop_php_aot_caches, 0);
    for (auto [scoped, sites] : scoped_allocations) {
        scoped->sites = nullptr;
        free(sites);
    }
    scoped_allocations.clear();
    archive.clear();
}

}  // namespace php
