// libc's file functions, replaced so that PHP sees the bundle wherever the disk has nothing.
// A stream wrapper would not do: `file_exists`, `realpath` and `glob` go straight to libc.

// Fortified headers define some of these functions themselves.
#undef _FORTIFY_SOURCE

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <unordered_map>

#include "bundle.h"

using namespace php::host;

namespace {

// libc's own version of a function that is replaced here.
#define LIBC(name)                                                                          \
    [] {                                                                                    \
        static auto* function = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
        return function;                                                                    \
    }()

// The entry to use when libc has just failed on `path`.
const Entry* fallback(const char* path, LastLink last_link = LastLink::follow) {
    int error = errno;
    const Entry* entry = error == ENOENT ? resolve(path, last_link) : nullptr;
    errno = error;
    return entry;
}

int fail(int error) {
    errno = error;
    return -1;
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
    status->st_atime = status->st_mtime = status->st_ctime = entry->modified;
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

int hide_if_removed(int result, const char* path) {
    if (result == 0) hide(path);
    return result;
}

}  // namespace

extern "C" {

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    int file = LIBC(open)(path, flags, mode);
    const Entry* entry = file < 0 && (flags & O_ACCMODE) == O_RDONLY ? fallback(path) : nullptr;
    return entry ? open_in_memory(*entry, flags) : file;
}

int stat(const char* path, struct stat* status) noexcept {
    return LIBC(stat)(path, status) == 0 ? 0 : describe(fallback(path), status);
}

int lstat(const char* path, struct stat* status) noexcept {
    return LIBC(lstat)(path, status) == 0 ? 0 : describe(fallback(path, LastLink::keep), status);
}

int access(const char* path, int wanted) noexcept {
    if (LIBC(access)(path, wanted) == 0) return 0;
    const Entry* entry = fallback(path);
    if (!entry) return -1;
    if (wanted & W_OK) return fail(EROFS);
    return wanted & X_OK && !(entry->mode & S_IXUSR) ? fail(EACCES) : 0;
}

ssize_t readlink(const char* path, char* target, size_t size) noexcept {
    ssize_t length = LIBC(readlink)(path, target, size);
    const Entry* entry = length < 0 ? fallback(path, LastLink::keep) : nullptr;
    if (!entry) return length;
    return S_ISLNK(entry->mode) ? ssize_t(entry->content.view().copy(target, size)) : fail(EINVAL);
}

DIR* opendir(const char* path) {
    DIR* folder = LIBC(opendir)(path);
    const Entry* entry = folder ? resolve(path, LastLink::follow) : fallback(path);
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

dirent* readdir(DIR* folder) {
    Listing* listing = listing_of(folder);
    dirent* on_disk = !listing || listing->is_on_disk ? LIBC(readdir)(folder) : nullptr;
    if (on_disk || !listing || listing->position == listing->names.size()) return on_disk;
    return &listing->names[listing->position++];
}

void rewinddir(DIR* folder) noexcept {
    if (Listing* listing = listing_of(folder)) listing->position = 0;
    LIBC(rewinddir)(folder);
}

int closedir(DIR* folder) {
    listings().erase(folder);
    return LIBC(closedir)(folder);
}

int glob(const char* pattern, int flags, int (*on_error)(const char*, int), glob_t* found) noexcept {
    if (!(flags & GLOB_ALTDIRFUNC)) {
        found->gl_opendir = [](const char* path) -> void* { return opendir(path); };
        found->gl_readdir = [](void* folder) { return readdir(static_cast<DIR*>(folder)); };
        found->gl_closedir = [](void* folder) { closedir(static_cast<DIR*>(folder)); };
        found->gl_stat = stat;
        found->gl_lstat = lstat;
    }
    return LIBC(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}

int unlink(const char* path) noexcept { return hide_if_removed(LIBC(unlink)(path), path); }

int rmdir(const char* path) noexcept { return hide_if_removed(LIBC(rmdir)(path), path); }

int rename(const char* from, const char* to) noexcept { return hide_if_removed(LIBC(rename)(from, to), from); }

}  // extern "C"
