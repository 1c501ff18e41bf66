// libc's file functions, replaced so that PHP sees the bundle: over the disk if the program is published, and
// otherwise wherever the disk has nothing.
// A stream wrapper would not do: `file_exists`, `realpath` and `glob` go straight to libc.

#include "libc.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <unordered_map>

#include "executable.h"
#include "place.h"

using namespace php::host;

namespace {

// The entry to use when libc has just failed on `path`.
const Entry* fallback(const char* path, LastLink last_link = LastLink::follow) {
    int error = errno;
    const Entry* entry = error == ENOENT && !php_aot_program.is_published ? resolve(path, last_link) : nullptr;
    errno = error;
    return entry;
}

ino_t inode(const Entry& entry) { return &entry - php_aot_program.entries.items + 1; }

int describe(const Entry* entry, struct stat* status) {
    if (!entry) return -1;
    *status = {};
    status->st_ino = inode(*entry);
    status->st_mode = entry->mode;
    status->st_nlink = 1;
    status->st_uid = geteuid();
    status->st_gid = getegid();
    status->st_size = entry->content.size;
    status->st_blksize = 4096;
    status->st_blocks = (entry->content.size + 511) / 512;
    status->st_atime = status->st_mtime = status->st_ctime = php_aot_program.is_published ? executable_time() : entry->modified;
    return 0;
}

int open_in_memory(const Entry& entry, int flags) {
    if (S_ISDIR(entry.mode)) return fail(EISDIR);
    if (flags & O_DIRECTORY) return fail(ENOTDIR);
    int file = memfd_create("php-aot", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    if (file < 0) return -1;
    for (std::size_t done = 0; done < entry.content.size;) {
        ssize_t written = pwrite(file, entry.content.data + done, entry.content.size - done, done);
        if (written < 0) {
            int error = errno;
            close(file);
            return fail(error);
        }
        done += written;
    }
    return file;
}

// The names in a bundled folder that the disk lacks. `readdir` gives them after the disk's own.
struct Listing {
    std::vector<dirent> names;
    std::size_t position = 0;
    bool is_on_disk = false;

    void add(std::string_view name, const Entry& entry) {
        dirent& added = names.emplace_back();
        added.d_ino = inode(entry);
        added.d_type = IFTODT(entry.mode);
        name.copy(added.d_name, sizeof added.d_name - 1);
    }
};

std::unordered_map<DIR*, Listing>& listings() {
    static thread_local auto* open_folders = new std::unordered_map<DIR*, Listing>;
    return *open_folders;
}

Listing* listing_of(DIR* folder) {
    auto found = listings().find(folder);
    return found == listings().end() ? nullptr : &found->second;
}

template <class Remove>
int remove_with(Remove remove, const char* path) {
    Place place(path, LastLink::keep);
    if (place.entry()) return fail(EROFS);
    int result = remove(place.on_disk());
    if (result == 0 && !php_aot_program.is_published) hide(path);
    return result;
}

}  // namespace

extern "C" {

int REPLACED(open)(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    Place place(path);
    bool only_reads = (flags & O_ACCMODE) == O_RDONLY;
    if (const Entry* entry = place.entry()) {
        return only_reads ? open_in_memory(*entry, flags) : fail(flags & O_EXCL ? EEXIST : EROFS);
    }
    int file = LIBC(open)(flags & O_CREAT ? place.for_creating() : place.on_disk(), flags, mode);
    const Entry* entry = file < 0 && only_reads ? fallback(path) : nullptr;
    return entry ? open_in_memory(*entry, flags) : file;
}
REPLACED_WITH_64(open);

int REPLACED(stat)(const char* path, struct stat* status) noexcept {
    Place place(path);
    if (place.entry()) return describe(place.entry(), status);
    return LIBC(stat)(place.on_disk(), status) == 0 ? 0 : describe(fallback(path), status);
}
REPLACED_WITH_64(stat);

int REPLACED(lstat)(const char* path, struct stat* status) noexcept {
    Place place(path, LastLink::keep);
    if (place.entry()) return describe(place.entry(), status);
    return LIBC(lstat)(place.on_disk(), status) == 0 ? 0 : describe(fallback(path, LastLink::keep), status);
}
REPLACED_WITH_64(lstat);

int REPLACED(access)(const char* path, int wanted) noexcept {
    Place place(path);
    if (!place.entry() && LIBC(access)(place.on_disk(), wanted) == 0) return 0;
    const Entry* entry = place.entry() ? place.entry() : fallback(path);
    if (!entry) return -1;
    if (wanted & W_OK && !(place.entry() && S_ISDIR(entry->mode) && place.is_writable())) return fail(EROFS);
    return wanted & X_OK && !(entry->mode & S_IXUSR) ? fail(EACCES) : 0;
}

ssize_t REPLACED(readlink)(const char* path, char* target, size_t size) noexcept {
    Place place(path, LastLink::keep);
    ssize_t length = place.entry() ? -1 : LIBC(readlink)(place.on_disk(), target, size);
    const Entry* entry = place.entry() || length >= 0 ? place.entry() : fallback(path, LastLink::keep);
    if (!entry) return length;
    return S_ISLNK(entry->mode) ? ssize_t(entry->content.view().copy(target, size)) : fail(EINVAL);
}

DIR* REPLACED(opendir)(const char* path) {
    Place place(path);
    DIR* folder = LIBC(opendir)(place.on_disk());
    const Entry* entry = php_aot_program.is_published ? place.entry() : folder ? resolve(path, LastLink::follow) : fallback(path);
    if (!entry || !S_ISDIR(entry->mode)) return folder;
    Listing listing;
    listing.is_on_disk = folder != nullptr;
    if (!folder) {
        // Any real folder gives a handle that is unique and that libc can close.
        folder = LIBC(opendir)("/");
        if (!folder) return nullptr;
        listing.add(".", *entry);
        listing.add("..", *entry);
    }
    for (const Entry* child : children(*entry)) {
        std::string_view name = child->path.view().substr(child->path.view().rfind('/') + 1);
        struct stat status;
        if (!listing.is_on_disk || fstatat(dirfd(folder), name.data(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
            listing.add(name, *child);
        }
    }
    listings()[folder] = std::move(listing);
    return folder;
}

dirent* REPLACED(readdir)(DIR* folder) {
    Listing* listing = listing_of(folder);
    dirent* on_disk = !listing || listing->is_on_disk ? LIBC(readdir)(folder) : nullptr;
    if (on_disk || !listing || listing->position == listing->names.size()) return on_disk;
    return &listing->names[listing->position++];
}

void REPLACED(rewinddir)(DIR* folder) noexcept {
    if (Listing* listing = listing_of(folder)) listing->position = 0;
    LIBC(rewinddir)(folder);
}

int REPLACED(closedir)(DIR* folder) {
    listings().erase(folder);
    return LIBC(closedir)(folder);
}

int REPLACED(glob)(const char* pattern, int flags, int (*on_error)(const char*, int), glob_t* found) noexcept {
    if (!(flags & GLOB_ALTDIRFUNC)) {
        found->gl_opendir = [](const char* path) -> void* { return REPLACED(opendir)(path); };
        found->gl_readdir = [](void* folder) { return REPLACED(readdir)(static_cast<DIR*>(folder)); };
        found->gl_closedir = [](void* folder) { REPLACED(closedir)(static_cast<DIR*>(folder)); };
        found->gl_stat = REPLACED(stat);
        found->gl_lstat = REPLACED(lstat);
    }
    return LIBC(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}

int REPLACED(unlink)(const char* path) noexcept { return remove_with(LIBC(unlink), path); }

int REPLACED(rmdir)(const char* path) noexcept { return remove_with(LIBC(rmdir), path); }

int REPLACED(rename)(const char* from, const char* to) noexcept {
    Place destination(to, LastLink::keep);
    if (destination.entry()) return fail(EROFS);
    return remove_with([&](const char* real) { return LIBC(rename)(real, destination.for_creating()); }, from);
}

}  // extern "C"
