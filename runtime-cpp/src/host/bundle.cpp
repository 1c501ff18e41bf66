#include "bundle.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "executable.h"

namespace php::host {
namespace {

// Never destroyed, since libraries still open files while the process exits.
std::vector<bool>& hidden() {
    static auto* flags = new std::vector<bool>(php_aot_program.entries.count);
    return *flags;
}

auto is_hidden(const Entry& entry) { return hidden()[&entry - php_aot_program.entries.items]; }

// The entries from the first whose path is not before `path`.
std::span<const Entry> entries_from(std::string_view path) {
    auto all = php_aot_program.entries.all();
    auto is_before = [&](const Entry& entry) { return entry.path.view() < path; };
    return {std::partition_point(all.begin(), all.end(), is_before), all.end()};
}

// What to put before a name in `folder`.
std::string prefix_of(const Entry& folder) {
    return folder.path.size == 1 ? "/" : std::string(folder.path.view()) + '/';
}

const Entry* child(const Entry& folder, std::string_view name) {
    if (!S_ISDIR(folder.mode)) return nullptr;
    if (name.empty() || name == ".") return &folder;
    if (name != "..") return entry_at(prefix_of(folder).append(name));
    std::string_view path = folder.path.view();
    return entry_at(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)));
}

const Entry* walk(const Entry* from, std::string_view path, LastLink last_link, int& links) {
    if (path.starts_with('/')) from = entry_at("/");
    for (bool is_last = false; from && !is_last;) {
        std::size_t slash = path.find('/');
        is_last = slash == path.npos;
        const Entry* next = child(*from, path.substr(0, slash));
        if (next && S_ISLNK(next->mode) && (!is_last || last_link == LastLink::follow)) {
            next = ++links > most_links ? nullptr : walk(from, next->content.view(), LastLink::follow, links);
        }
        from = next;
        path.remove_prefix(slash + 1);
    }
    return from;
}

}  // namespace

const std::string& tree_root() {
    static const auto* root = new std::string(php_aot_program.is_published ? executable_path() + ".d" : "");
    return *root;
}

std::string path_of(const Entry& entry) {
    return entry.path.size == 1 && !tree_root().empty() ? tree_root() : tree_root() + entry.path.data;
}

const Entry* entry_at(std::string_view path) {
    if (!path.starts_with(tree_root())) return nullptr;
    path = path == tree_root() ? "/" : path.substr(tree_root().size());
    auto found = entries_from(path);
    return !found.empty() && found[0].path.view() == path && !is_hidden(found[0]) ? &found[0] : nullptr;
}

const Entry* resolve(const char* path, LastLink last_link) {
    char here[PATH_MAX] = "/";
    if (*path == '\0' || (*path != '/' && !getcwd(here, sizeof here))) return nullptr;
    int links = 0;
    return walk(entry_at(here), path, last_link, links);
}

std::vector<const Entry*> children(const Entry& folder) {
    std::string prefix = prefix_of(folder);
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_from(prefix)) {
        if (!entry.path.view().starts_with(prefix)) break;
        std::string_view name = entry.path.view().substr(prefix.size());
        if (!name.empty() && name.find('/') == name.npos && !is_hidden(entry)) found.push_back(&entry);
    }
    return found;
}

void hide(const char* path) {
    if (const Entry* entry = resolve(path, LastLink::keep)) is_hidden(*entry) = true;
}

}  // namespace php::host
