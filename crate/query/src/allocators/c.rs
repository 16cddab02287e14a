//! Allocators, system calls, the C library and the dynamic loader.

use super::{Evidence, any_of, is_listed};

const MODULES: &str = "libc.so* libc-2.* libc.musl* libc.dylib ld-linux* ld-2.* ld-musl* ld.so* ld64.so* \
    ld-elf.so* libpthread.so* libpthread-2.* libdl.so* libdl-2.* libgcc_s* libstdc++* libc++.* libc++abi* \
    libstd-* libsystem_malloc* libsystem_c.* libsystem_kernel* libSystem.* vgpreload_* libheaptrack_* \
    libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc* libumem* libmtmalloc*";

const FUNCTIONS: &str = "malloc calloc realloc reallocarray reallocf valloc pvalloc memalign posix_memalign \
    aligned_alloc sysmalloc sysmalloc_* _int_malloc _int_realloc _int_memalign _mid_memalign tcache_init \
    malloc_hook_ini malloc_zone_* arena_get2 _int_new_arena __default_morecore __glibc_morecore \
    mmap mmap64 mremap brk sbrk shmat __mmap* __mremap __brk __sbrk \
    strdup strndup wcsdup __strdup __strndup asprintf vasprintf __asprintf* __vasprintf* \
    getline getdelim __getdelim fopen fopen64 fdopen __fopen_* opendir fdopendir __alloc_dir opendir_tail \
    scandir realpath open_memstream dlopen setlocale newlocale iconv_open pthread_create qsort qsort_r \
    printf fprintf vfprintf puts fputs fwrite fread fgets __printf_* __fprintf_chk __vfprintf_* \
    __libc_* __GI_* _IO_* _dl_* _nl_* __nss_* __gconv* __cxa_* __pthread_* __tz* __tls_get_addr \
    __minimal_* je_* _rjem_* mi_malloc* mi_zalloc* mi_heap_* _mi_* tc_new* tc_malloc*";

/// With glibc's debug information a frame names its source file, and no module.
const FILES: &str = "vg_replace_malloc.c vg_replace_strmem.c syscall-template.S rtld.c rtld-malloc.h \
    dl-init.c dl-load.c dl-open.c dl-deps.c dl-tls.c dl-object.c dl-catch.c dl-error* dl-map-segments.h \
    dl-minimal* dl-libc.c dl-cache.c dl-misc.c dl-sysdep.c dl-version.c dlerror.c dlopen.c \
    allocatestack.c pthread_create.c libc-start.c libc_start_call_main.h clone.S clone3.S \
    filedoalloc.c wfiledoalloc.c genops.c iofopen.c iogetdelim.c ioputs.c iofwrite.c iofread.c iofgets.c \
    vfprintf* vasprintf.c printf_buffer* Xprintf_buffer* stdio2.h string_fortified.h \
    loadlocale.c findlocale.c loadarchive.c l10nflist.c localealias.c gconv_* tzset.c tzfile.c \
    nss_action* nss_database.c nss_module.c nsswitch.c getXXbyYY* getaddrinfo.c \
    regex_internal.c msort.c eh_alloc.cc new_op.cc new_opv.cc new_opnt.cc";

/// Names that are glibc's only in these files.
const PAIRS: &str = "arena.c:new_heap arena.c:alloc_new_heap arena.c:grow_heap fileops.c:new_do_write";

pub fn is_runtime(frame: &Evidence) -> bool {
    let Evidence { name, file, module, .. } = frame;
    // A library's exported function follows further up, and says more than a nameless internal one.
    let is_library_internal = name.whole == "???" && (module.contains(".so") || module.ends_with(".dylib"));
    is_library_internal
        || is_listed(MODULES, module)
        || name.whole == "(below main)"
        || name.whole.contains("@GLIBC")
        || name.is_short()
            && (is_listed(FUNCTIONS, &name.path)
                || is_listed(FILES, file)
                || any_of(PAIRS, |pair| pair.split_once(':') == Some((file, &name.path))))
}
