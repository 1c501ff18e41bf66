#include "libc.h"
#include "place.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

// This file asks the kernel through calls that are not replaced.
namespace php::host {
namespace {

std::string& working_folder() {
    static auto* folder = new std::string;
    char path[PATH_MAX];
    if (folder->empty() && syscall(SYS_getcwd, path, sizeof path) > 0) *folder = path;
    return *folder;
}

bool works_in_tree;

std::string parent_of(std::string_view path) { return std::string(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1))); }

struct Walk {
    // Empty for `/`.
    std::string here;
    bool has_entered = false;
    int links = 0;

    void follow(std::string_view path, LastLink last_link) {
        if (path.starts_with('/')) here.clear();
        while (!path.empty()) {
            std::string_view name = path.substr(0, path.find('/'));
            bool is_last = name.size() == path.size();
            path.remove_prefix(name.size() + !is_last);
            if (name == "..") {
                leave();
            } else if (!name.empty() && name != ".") {
                enter(name, is_last ? last_link : LastLink::follow);
            }
        }
    }

    void leave() { here.resize(here.empty() ? 0 : here.rfind('/')); }

    void enter(std::string_view name, LastLink last_link) {
        here.append("/").append(name);
        const Entry* entry = entry_at(here);
        has_entered |= entry != nullptr;
        if (entry && S_ISLNK(entry->mode) && last_link == LastLink::follow && ++links <= most_links) {
            leave();
            follow(entry->content.view(), LastLink::follow);
        }
    }
};

void make_on_disk(const std::string& folder) {
    if (!entry_at(folder) || mkdirat(AT_FDCWD, folder.c_str(), 0777) == 0 || errno != ENOENT) return;
    make_on_disk(parent_of(folder));
    mkdirat(AT_FDCWD, folder.c_str(), 0777);
}

}  // namespace

Place::Place(const char* path, LastLink last_link) : given(path) {
    if (!php_aot_program.is_published || *path == '\0') return;
    Walk walk;
    if (*path != '/') walk.follow(working_folder(), LastLink::follow);
    walk.follow(path, last_link);
    if (!walk.has_entered) return;
    found = entry_at(walk.here);
    real = std::move(walk.here);
    if (real.empty() || std::string_view(path).ends_with('/')) real += '/';
    if (found && real.ends_with('/') && !S_ISDIR(found->mode)) found = nullptr;
}

const char* Place::for_creating() const {
    if (!real.empty()) make_on_disk(parent_of(std::string_view(real).substr(0, real.size() - real.ends_with('/'))));
    return on_disk();
}

bool Place::is_writable() const {
    for (std::string folder = real;; folder = parent_of(folder)) {
        if (faccessat(AT_FDCWD, folder.c_str(), W_OK, 0) == 0) return true;
        if (errno != ENOENT || folder == "/") return false;
    }
}

int change_folder(const char* path) {
    Place place(path);
    if (place.entry() && !S_ISDIR(place.entry()->mode)) return fail(ENOTDIR);
    bool is_on_disk = syscall(SYS_chdir, place.on_disk()) == 0;
    if (!is_on_disk && !place.entry()) return -1;
    works_in_tree = !is_on_disk;
    working_folder() = is_on_disk ? "" : path_of(*place.entry());
    // Child processes start in the nearest folder that there is.
    return is_on_disk ? 0 : syscall(SYS_chdir, parent_of(tree_root()).c_str());
}

const std::string* working_folder_in_tree() { return works_in_tree ? &working_folder() : nullptr; }

}  // namespace php::host
