//! Allocators, system calls, the C library and the dynamic loader.

use super::evidence::Evidence;
use super::lists::{List, any_of, is_listed};
use super::modules::LOADERS;
use super::name::is_nameless;
use super::role::Chores;

const ALLOCATORS: List = List::new(
    "malloc calloc realloc reallocarray reallocf valloc pvalloc memalign posix_memalign \
    aligned_alloc free sysmalloc sysmalloc_* _int_malloc _int_realloc _int_memalign _int_free _mid_memalign \
    tcache_init malloc_hook_ini malloc_zone_* malloc_consolidate arena_get2 _int_new_arena __default_morecore \
    __glibc_morecore __minimal_* je_* _rjem_* mi_malloc* mi_zalloc* mi_heap_* _mi_* tc_new* tc_malloc*",
);

const STARTERS: &str = "_start __libc_start* start_thread clone clone3 __clone* __GI___clone* thread_start \
    _pthread_start _thrp_setup _lwp_start execute_native_thread_routine _dl_start_user";

/// Names that a program never defines itself.
const RESERVED: List = List::new(
    "__libc_* __GI_* _IO_* _dl_* _nl_* __nss_* _nss_* __gconv* __cxa_* __pthread_* __tz* \
    __tls_get_addr __mmap* __mremap __brk __sbrk __strdup __strndup __asprintf* __vasprintf* __getdelim __fopen_* \
    __alloc_dir __printf_* __fprintf_chk __sprintf_chk __snprintf_chk __vfprintf_* __vfscanf_* __vfwprintf_* \
    __vsnprintf_* __vsprintf_* __isoc99_* __isoc23_* __mpn_* ____strto* __strto* __memcpy_* __memmove_* \
    __memset_* __memcmp_* __memchr_* __strlen_* __strcmp_* __strncmp_* __strchr* __strcpy_* __run_exit_handlers \
    __overflow __underflow __uflow _Unwind_*",
);

const FUNCTIONS: List = List::new(
    "mmap mmap64 mremap brk sbrk shmat strdup strndup wcsdup asprintf vasprintf getline getdelim \
    fopen fopen64 fdopen freopen fmemopen fopencookie popen tmpfile fclose fflush fseek fseeko ftell ftello rewind \
    setvbuf ungetc getc fgetc getchar putc fputc putchar puts fputs fwrite fread fgets perror \
    printf fprintf sprintf snprintf vfprintf vsnprintf scanf fscanf sscanf vfscanf strtod strtol \
    memcpy memmove memset memcmp memchr strlen strcmp strncmp strcpy strchr strstr \
    opendir fdopendir opendir_tail scandir glob nftw fts_open fts_read realpath getcwd open_memstream \
    dlopen dlsym setlocale newlocale iconv_open bindtextdomain textdomain strerror setenv putenv \
    pthread_create qsort qsort_r tsearch hcreate regcomp regexec wordexp backtrace backtrace_symbols \
    localtime localtime_r gmtime mktime strftime tzset getpwnam getpwuid getgrnam getgrgid getaddrinfo \
    gethostbyname getifaddrs",
);

/// With glibc's debug information a frame names its source file, and no module.
const LOADER_FILES: &str = "rtld.c rtld-malloc.h dl-init.c dl-load.c dl-open.c dl-deps.c dl-object.c \
    dl-map-segments.h dl-minimal* dl-cache.c dl-misc.c dl-sysdep.c dl-version.c";
const FILES: List = List::new(
    "syscall-template.S dl-tls.c dl-catch.c dl-error* dl-libc.c dlerror.c dlopen.c \
    allocatestack.c pthread_create.c libc-start.c libc_start_call_main.h clone.S clone3.S \
    filedoalloc.c wfiledoalloc.c genops.c iofopen.c iogetdelim.c ioputs.c iofwrite.c iofread.c iofgets.c \
    vfprintf* vfscanf* vasprintf.c printf_buffer* Xprintf_buffer* \
    loadlocale.c findlocale.c loadarchive.c l10nflist.c localealias.c gconv_* tzset.c tzfile.c \
    nss_action* nss_database.c nss_module.c nsswitch.c getXXbyYY* getaddrinfo.c \
    regex_internal.c msort.c eh_alloc.cc new_op.cc new_opv.cc new_opnt.cc",
);
/// These are inlined into the program.
const HEADERS: &str = "stdio2.h string_fortified.h strings_fortified.h";

/// Names that are glibc's only in these files.
const PAIRS: &str = "arena.c:new_heap arena.c:alloc_new_heap arena.c:grow_heap fileops.c:new_do_write";

const STDIO_BUFFERS: &str = "_IO_file_doallocate _IO_wfile_doallocate __GI__IO_file_doallocate __smakebuf \
    std::io::stdio::stdout* std::io::stdio::stdin* std::io::stdio::cleanup* std::ios_base::sync_with_stdio";

pub fn is_allocator(place: &Evidence) -> bool {
    place.name.is_short() && ALLOCATORS.has(&place.name.path) || is_preloaded(place)
}

pub fn is_preloaded(place: &Evidence) -> bool {
    place.file.starts_with("vg_replace_")
}

pub fn is_starter(place: &Evidence) -> bool {
    place.name.whole == "(below main)" || place.name.is_short() && is_listed(STARTERS, &place.name.path)
}

pub fn is_reserved(Evidence { name, .. }: &Evidence) -> bool {
    name.whole.contains("@GLIBC") || name.whole.ends_with("@plt") || RESERVED.has(&name.path)
}

pub fn is_inlined(place: &Evidence) -> bool {
    place.name.is_short() && is_listed(HEADERS, place.file)
}

/// Whether the frame looks like the C library's, by a name or a file that a program could also have.
pub fn is_common(Evidence { name, file, .. }: &Evidence) -> bool {
    name.is_short()
        && (FUNCTIONS.has(&name.path)
            || FILES.has(file)
            || is_listed(LOADER_FILES, file)
            || any_of(PAIRS, |pair| pair.split_once(':') == Some((file, &name.path))))
}

pub fn chores(Evidence { name, file, module, .. }: &Evidence) -> Chores {
    Chores {
        is_loader: is_listed(LOADERS, module) || is_listed(LOADER_FILES, file),
        is_libstdcxx: module.starts_with("libstdc++") && is_nameless(name.whole) || *file == "eh_alloc.cc",
        is_stdio: is_listed(STDIO_BUFFERS, &name.path),
        is_dependency: false,
    }
}
