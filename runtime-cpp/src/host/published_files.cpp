// The rest of libc's functions that take a path, which only a published program has to replace: its tree is
// read-only, and the disk lacks the folders that a path may lead through.

#ifdef PHP_AOT_STATIC

#include "libc.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "executable.h"
#include "place.h"

using namespace php::host;

namespace {

template <class... Rest>
int change(int (*libc)(const char*, Rest...), const char* path, LastLink last_link, Rest... rest) {
    Place place(path, last_link);
    return place.entry() ? fail(EROFS) : libc(place.on_disk(), rest...);
}

template <class Make>
int create(const char* path, Make make) {
    Place place(path, LastLink::keep);
    return place.entry() ? fail(EEXIST) : make(place.for_creating());
}

}  // namespace

extern "C" {

FILE* REPLACED(fopen)(const char* path, const char* mode) {
    Place place(path);
    if (!place.entry()) return LIBC(fopen)(*mode == 'r' ? place.on_disk() : place.for_creating(), mode);
    int file = open(path, (*mode == 'r' && !strchr(mode, '+') ? O_RDONLY : O_RDWR) | O_CLOEXEC);
    return file < 0 ? nullptr : fdopen(file, mode);
}
REPLACED_WITH_64(fopen);

int REPLACED(chdir)(const char* path) { return change_folder(path); }

char* REPLACED(getcwd)(char* buffer, size_t size) {
    const std::string* folder = working_folder_in_tree();
    if (!folder) return LIBC(getcwd)(buffer, size);
    if (!buffer) return strdup(folder->c_str());
    if (folder->size() < size) return strcpy(buffer, folder->c_str());
    fail(ERANGE);
    return nullptr;
}

int REPLACED(mkdir)(const char* path, mode_t mode) {
    return create(path, [&](const char* real) { return LIBC(mkdir)(real, mode); });
}

int REPLACED(mkfifo)(const char* path, mode_t mode) {
    return create(path, [&](const char* real) { return LIBC(mkfifo)(real, mode); });
}

int REPLACED(symlink)(const char* target, const char* path) {
    return create(path, [&](const char* real) { return LIBC(symlink)(target, real); });
}

int REPLACED(link)(const char* target, const char* path) {
    return create(path, [&](const char* real) { return LIBC(link)(Place(target).on_disk(), real); });
}

// PHP gives it a real path.
int REPLACED(mkstemp)(char* pattern) {
    return create(pattern, [&](const char*) { return LIBC(mkstemp)(pattern); });
}

int REPLACED(chmod)(const char* path, mode_t mode) { return change(LIBC(chmod), path, LastLink::follow, mode); }

int REPLACED(chown)(const char* path, uid_t user, gid_t group) { return change(LIBC(chown), path, LastLink::follow, user, group); }

int REPLACED(lchown)(const char* path, uid_t user, gid_t group) { return change(LIBC(lchown), path, LastLink::keep, user, group); }

int REPLACED(utime)(const char* path, const utimbuf* times) { return change(LIBC(utime), path, LastLink::follow, times); }

int REPLACED(statvfs)(const char* path, struct statvfs* status) {
    Place place(path);
    return LIBC(statvfs)(place.entry() ? executable_path().c_str() : place.on_disk(), status);
}

}  // extern "C"

#endif
