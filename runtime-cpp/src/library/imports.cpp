#include "imports.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <php.h>
#include <sys/mman.h>

#include <span>
#include <string_view>

// What `host/libc.h` calls our version.
#define REPLACEMENT(name)                                       \
    if (wanted == #name) {                                      \
        extern decltype(name) ours_##name __asm__("__wrap_" #name); \
        return reinterpret_cast<void*>(ours_##name);            \
    }

namespace php::exports {

static void* replacement_of(std::string_view wanted) {
    REPLACEMENT(access) REPLACEMENT(closedir) REPLACEMENT(glob) REPLACEMENT(lstat) REPLACEMENT(open) REPLACEMENT(opendir)
    REPLACEMENT(readdir) REPLACEMENT(readlink) REPLACEMENT(rename) REPLACEMENT(rewinddir) REPLACEMENT(rmdir)
    REPLACEMENT(stat) REPLACEMENT(unlink)
#ifdef __SANITIZE_ADDRESS__
    REPLACEMENT(dlopen)
#endif
    return nullptr;
}

namespace {

// The loader has made addresses of those entries that are pointers.
uintptr_t dynamic_entry(const link_map& object, int tag) {
    for (const ElfW(Dyn)* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
}

void rewrite_imports(const link_map& object) {
    auto* symbols = reinterpret_cast<const ElfW(Sym)*>(dynamic_entry(object, DT_SYMTAB));
    auto* names = reinterpret_cast<const char*>(dynamic_entry(object, DT_STRTAB));
    for (auto [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
        auto* first = reinterpret_cast<const ElfW(Rela)*>(dynamic_entry(object, table));
        for (const ElfW(Rela)& relocation : std::span(first, dynamic_entry(object, size) / sizeof *first)) {
            size_t symbol = ELF64_R_SYM(relocation.r_info);
            void* replacement = symbol ? replacement_of(names + symbols[symbol].st_name) : nullptr;
            if (replacement) *reinterpret_cast<void**>(object.l_addr + relocation.r_offset) = replacement;
        }
    }
}

// Sets the access to the pages that the loader has made read-only after filling them in.
void protect_imports(const link_map& object, int access) {
    auto protect = [&](const dl_phdr_info& loaded) {
        for (const ElfW(Phdr)& segment : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
            if (loaded.dlpi_addr != object.l_addr || segment.p_type != PT_GNU_RELRO) continue;
            uintptr_t start = object.l_addr + segment.p_vaddr, end = start + segment.p_memsz, page = getpagesize();
            mprotect(reinterpret_cast<void*>(start / page * page), (end / page - start / page) * page, access);
        }
    };
    auto visit = [](dl_phdr_info* loaded, size_t, void* work) { return (*static_cast<decltype(protect)*>(work))(*loaded), 0; };
    dl_iterate_phdr(visit, &protect);
}

void redirect(void* handle) {
    link_map* object;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &object) != 0) return;
    protect_imports(*object, PROT_READ | PROT_WRITE);
    rewrite_imports(*object);
    protect_imports(*object, PROT_READ);
}

}  // namespace

void redirect_php() {
    // A string is surely in PHP's library. The address of a function could be that of a stub in the host.
    Dl_info php;
    if (dladdr(zend_get_type_by_const(IS_LONG), &php)) redirect(dlopen(php.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL));
}

void redirect_extensions() {
    zval* module;
    ZEND_HASH_FOREACH_VAL(&module_registry, module) { redirect(static_cast<zend_module_entry*>(Z_PTR_P(module))->handle); }
    ZEND_HASH_FOREACH_END();
}

}  // namespace php::exports
