#include "archive.h"

namespace php {

constinit Archive archive;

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
    }
    scoped.scope = scope;
    return scoped.sites = static_cast<Site*>(archive.row_of(&scoped, scope).contents.value);
}

}  // namespace php
