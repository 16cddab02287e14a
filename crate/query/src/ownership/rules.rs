//! The rules. Each is a verdict with the signs that must all hold. The first sign is told as the reason.

use super::role::Owner::{self, *};
use super::signs::Sign::{self, *};
use super::signs::{Fact::*, Field::*, Kind, Kind::*};

/// The first rule that holds decides. Where none does, the code is the user's.
#[rustfmt::skip]
pub const OWNERS: &[(Owner, &[Sign])] = &[
    (Runtime, &[Because("it starts the program"), Learned(RustEntry), Has(Name, "main")]),
    (Own, &[Has(Name, "main")]),

    // Names that no program gives its own functions.
    (Allocator, &[Has(BareName, "malloc calloc realloc reallocarray reallocf valloc pvalloc memalign free \
        posix_memalign aligned_alloc sysmalloc sysmalloc_* _int_malloc _int_realloc _int_memalign _int_free \
        _mid_memalign tcache_init malloc_hook_ini malloc_zone_* malloc_consolidate arena_get2 _int_new_arena \
        __default_morecore __glibc_morecore __minimal_* je_* _rjem_* mi_malloc* mi_zalloc* mi_heap_* _mi_* \
        tc_new* tc_malloc*")]),
    (Allocator, &[Has(Method, "operator*new __rust_alloc* __rust_realloc __rust_dealloc __rust_no_alloc* \
        __rdl_* __rg_* exchange_malloc")]),
    (Allocator, &[Has(Trait, "core::alloc::*")]),
    (Allocator, &[Has(Path, "*vg_replace_*")]),
    (Runtime, &[Because("it is part of a profiler"), Is(Profiler)]),
    (Standard, &[Is(Reserved)]),
    (Own, &[Because("its line is yours"), Has(Name, "std::*"), Has(Path, "*.cc *.cpp *.cxx"), Learned(OwnFrame)]),
    (Standard, &[Has(Name, CPP_LIBRARY)]),
    (Standard, &[Has(Name, "php::* __rust_*")]),
    (Standard, &[Learned(RustLibrary)]),

    // An inlined frame in a file that a program could have too needs a second sign.
    (Standard, &[Has(BareFile, "stdio2.h string_fortified.h strings_fortified.h stl_* new_allocator.h \
        alloc_traits.h allocator_traits.h allocated_ptr.h basic_string.h *.tcc hashtable_policy.h \
        shared_ptr_base.h std_function.h std_thread.h char_traits.h ranges_algobase.h ranges_uninitialized.h \
        ostream_insert.h regex_compiler.h regex_automaton.h regex_executor.h valarray_array.h uses_allocator* \
        allocate_at_least.h construct_at.h uninitialized_algorithms.h __split_buffer __hash_table __tree \
        qarraydata* qbytearray.h qstring.h qlist.h qvector.h qhash.h qmap.h qset.h qvarlengtharray.h vector \
        string deque list forward_list map set unordered_map unordered_set queue stack memory new functional \
        tuple optional variant any sstream fstream ostream istream thread future valarray format xmemory \
        xstring xtree xhash raw_vec.rs spec_extend.rs spec_from_* in_place_collect.rs rustc_entry.rs \
        stack_overflow.rs thread_info.rs panicking.rs linewritershim.rs")]),
    (Standard, &[Has(BareFile, "allocator.h forward_list.h"), Has(Name, CPP_MEMBERS), Beside("new_allocator.h")]),
    (Standard, &[Has(BareFile, "shared_ptr.h invoke.h charconv.h"), Has(Name, CPP_MEMBERS), Beside("function.h \
        allocator_traits.h shared_ptr_base.h std_function.h std_thread.h basic_string.h")]),
    (Standard, &[Has(BareFile, "unique_ptr.h"), Has(Name, "make_unique*")]),
    (Standard, &[Has(BareFile, "regex.h"), Beside("regex.tcc")]),
    (Standard, &[Has(BareFile, "hashtable.h unordered_map.h unordered_set.h"), Has(Name, CPP_MEMBERS),
        Beside("hashtable_policy.h")]),
    (Standard, &[Has(BareFile, "vector.h allocator.h allocate.h function.h allocation_guard.h"),
        Has(Name, CPP_MEMBERS), Beside("allocate_at_least.h allocator_traits.h")]),
    (Standard, &[Has(BareFile, "*.rs"), Learned(TakesGlobalAllocator)]),
    (Standard, &[Has(BareFile, "alloc.rs unix.rs"), Has(Name, "alloc alloc_zeroed alloc_impl* realloc \
        realloc_nonnull allocate* grow grow_impl* shrink* do_alloc")]),
    (Standard, &[Has(BareFile, "mod.rs node.rs entry.rs"), Has(Name, "with_capacity_in try_allocate_in \
        allocate_in grow_amortized grow_exact grow_one finish_grow append_elements extend_trusted \
        extend_desugared reserve_rehash* fallible_with_capacity new_uninitialized prepare_resize resize_inner \
        spec_write_fmt write_fmt from_elem extend_with do_reserve_and_handle default_read_to_* \
        default_write_fmt UnknownInlinedFun new_leaf new_internal push_internal_level insert_recursing \
        insert_entry or_insert* or_default")]),
    (Standard, &[Has(BareFile, "mod.rs"), Learned(LateLine), Has(Name, "push push_mut push_back push_front \
        insert reserve reserve_exact with_capacity resize extend extend_from_slice from_iter clone from into \
        write write_all write_str write_char fmt pad* write_prefix grow append split_off to_vec to_owned \
        read_line read_until next")]),
    (Standard, &[Has(BareFile, "string.rs str.rs slice.rs borrow.rs clone.rs"), Has(Name, "push push_str from \
        with_capacity reserve clone* to_string spec_to_string write_str write_char from_iter extend add insert* \
        from_utf8_lossy to_owned into_owned repeat replace to_lowercase to_uppercase join* to_vec* into_vec \
        concat stable_sort sort*")]),
    (Standard, &[Has(BareFile, "boxed.rs rc.rs sync.rs"), Has(Name, "new new_uninit* try_new* box_new* pin from \
        clone call* allocate_for_* copy_from_slice")]),
    (Standard, &[Has(BareFile, "iterator.rs collect.rs map.rs set.rs option.rs result.rs"), Has(Name, "collect \
        fold for_each try_fold try_for_each from_iter extend unzip partition insert entry or_insert* or_default \
        with_capacity* reserve clone cloned next map map_err map_or_else and_then unwrap_or_else \
        get_or_insert_with")]),
    (Standard, &[Has(BareFile, "fmt.rs function.rs rt.rs panic.rs"), Has(Name, "format format_inner call \
        call_mut call_once fmt init lang_start* catch_unwind")]),
    (Standard, &[Has(BareFile, "iterator.rs map.rs fmt.rs rt.rs function.rs"), Has(Printed, "{*")]),
    (Standard, &[Has(Path, "src/map.rs src/set.rs src/table.rs src/rustc_entry.rs"), Has(BareName, "*"),
        Has(Printed, "*<*"), Beside("src/raw/mod.rs")]),
    (Standard, &[Has(Path, "src/raw/mod.rs src/raw/alloc.rs src/raw_vec/*"), Has(BareName, "*")]),

    // Modules. That of `main` meets none of these rules.
    (Allocator, &[Has(Module, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc* libumem* libmtmalloc*")]),
    (Runtime, &[Has(Module, LOADERS)]),
    (Runtime, &[Has(Module, "libpthread.so* libpthread-2.* libdl.so* libdl-2.* libgcc_s* libdyld* \
        libsystem_pthread* libsystem_kernel* vgpreload_* libheaptrack_* [kernel* [vdso] [vsyscall] vmlinux* \
        linux-vdso* *.ko *.ko.*")]),
    (Runtime, &[Has(Module, "kernel kernel.* mach_kernel unix genunix"), Learned(UserCode)]),
    (Standard, &[Has(Module, "libc.so* libc-2.* libc.musl* libc.dylib libm.so* libm-2.* libmvec* librt.so* \
        librt-2.* libnss_* libresolv* libstdc++* libc++.* libc++abi* libstd-* libsystem_* libSystem.* \
        libgfortran* libgomp* Foundation AppKit UIKit UIKitCore SwiftUI CoreFoundation CoreGraphics CoreText \
        CoreData CoreImage CoreAudio CoreVideo CoreMedia CoreServices CoreUI CFNetwork QuartzCore HIToolbox \
        SkyLight IOKit Metal ImageIO Security AVFoundation AudioToolbox WebKit WebCore JavaScriptCore")]),
    (Dependency, &[Because("its module is an installed library"), Learned(Installed)]),

    // Go names each function by its package.
    (Own, &[Has(GoPackage, "main")]),
    (Runtime, &[Has(GoPackage, "runtime")]),
    (Standard, &[Because("it lies among the language's own sources"), Learned(LibraryRoot)]),
    (Own, &[Because("it lies in no library's folder"), Learned(OwnFolder), Has(GoPackage, "*")]),
    (Standard, &[Has(GoPackage, GO_LIBRARY)]),
    (Dependency, &[Because("its package lies under vendor/"), Has(Printed, "*/vendor/*"), Has(GoPackage, "*")]),
    (Dependency, &[Has(GoPackage, "golang.org google.golang.org gopkg.in go.uber.org go.opentelemetry.io"),
        Learned(NoFile)]),
    (Dependency, &[Because("the program is named after another module"), Learned(OtherGoModule), Learned(NoFile)]),

    // Without inline information, a function of C++ or Rust has the file of whatever was inlined into it. So its
    // namespace goes before its folder.
    (Own, &[Because("its namespace is that of main, or lies in your folders"), Learned(OwnNamespace)]),
    (Dependency, &[Because("its namespace is not that of main, nor in your folders"), Learned(OtherNamespace)]),
    (Dependency, &[Because("it is part of a known container"), Is(Container)]),
    (Dependency, &[Has(Crate, "memchr aho_corasick regex_* serde serde_* tokio tokio_* rayon rayon_core mio \
        crossbeam_* parking_lot* futures_* itertools rand_* ahash foldhash fnv itoa ryu bstr unicode_* \
        miniz_oxide flate2 crc32fast clap clap_* hyper rustls bumpalo nom winnow toml_edit chrono"),
        Learned(NoParameters)]),

    // Folders.
    (Standard, &[Under("rustc/*/library rustc/*/src rustc-*/library rust/deps rustlib/src ./library/core/src \
        ./library/alloc/src ./library/std/src src/liballoc src/libcore src/libstd ./liballoc ./libcore ./libstd \
        hashbrown-*"), Has(BareName, "*")]),
    (Dependency, &[Under("site-packages/* dist-packages/* node_modules/* registry/src/*/* .cargo/git/checkouts/* \
        *@v*.*.* ./*-*.*.*/src .conan2 .conan vcpkg_installed /usr/share/php vendor third_party third-party \
        thirdparty 3rdparty _deps")]),
    (Standard, &[Under("lib/python2* lib/python3* lib64/python3* Lib/*.py Lib/*/*.py Lib/*/*/*.py")]),
    (Standard, &[Under("include/c++ libstdc++-v3 libgcc lib/gcc lib/clang glibc-2.* musl-1.* ./bits \
        sysdeps/unix sysdeps/x86* sysdeps/aarch64 sysdeps/generic sysdeps/posix sysdeps/*thread sysdeps/ieee754 \
        *-linux-*/bits *-linux-*/sys /usr/include/bits /usr/include/sys /usr/include/*.h"), Has(BareName, "*")]),
    (Dependency, &[Under("/usr/include /usr/local/include /opt/homebrew")]),
    (Standard, &[Has(Path, NO_FILES)]),
    (Own, &[Because("the program starts in its file"), Learned(OwnFrame), Has(PythonModule, "*")]),
    // Names that programs often take for a file of their own are left out.
    (Standard, &[Has(PythonModule, "_* abc argparse ast asyncio base64 bisect bz2 codecs collections concurrent \
        configparser contextlib copy copyreg csv ctypes dataclasses datetime decimal difflib dis email encodings \
        enum fnmatch fractions functools genericpath gettext glob gzip hashlib heapq hmac html http importlib \
        inspect ipaddress json linecache locale logging lzma multiprocessing ntpath os pathlib pickle pkgutil \
        posixpath pprint queue random re runpy selectors shlex shutil socket socketserver sqlite3 sre_* ssl \
        statistics string subprocess tarfile tempfile textwrap threading tokenize tomllib traceback typing \
        unittest urllib uuid warnings weakref xml zipfile zipimport"), Learned(ShortPaths)]),

    // What is left has no folder or module that tells.
    (Runtime, &[Has(Printed, "(below*main) _start")]),
    (Runtime, &[Because("it starts a program or a thread"), Is(Starter), Learned(NoOwnSign)]),
    (Standard, &[Because("of its address"), Learned(CLibraryAddress)]),
    (Standard, &[Is(Common), Learned(NoOwnSign)]),
    (Dependency, &[Because("of its address and name"), Learned(LibraryAddress)]),
    (Dependency, &[Because("it has no name, file or module"), Learned(NoPlace)]),
    (Standard, &[Because("of the functions around it"), Learned(StandardNeighbours)]),
    (Dependency, &[Because("of the functions around it"), Learned(DependencyNeighbours)]),
    (Own, &[Because("it lies in the folder of main"), Learned(MainFolder)]),
];

/// Every rule that holds counts. These have no signs but words.
#[rustfmt::skip]
pub const KINDS: &[(Kind, &[Sign])] = &[
    (Reserved, &[Has(Printed, "*@GLIBC* *@plt")]),
    (Reserved, &[Has(Name, "__libc_* __GI_* _IO_* _dl_* _nl_* __nss_* _nss_* __gconv* __cxa_* __pthread_* __tz* \
        __tls_get_addr __mmap* __mremap __brk __sbrk __strdup __strndup __asprintf* __vasprintf* __getdelim \
        __fopen_* __alloc_dir __printf_* __fprintf_chk __sprintf_chk __snprintf_chk __vfprintf_* __vfscanf_* \
        __vfwprintf_* __vsnprintf_* __vsprintf_* __isoc99_* __isoc23_* __mpn_* ____strto* __strto* __memcpy_* \
        __memmove_* __memset_* __memcmp_* __memchr_* __strlen_* __strcmp_* __strncmp_* __strchr* __strcpy_* \
        __run_exit_handlers __overflow __underflow __uflow __stdio_* __fwritex _Unwind_*")]),
    (Common, &[Has(BareName, "mmap mmap64 mremap brk sbrk shmat strdup strndup wcsdup asprintf vasprintf getline \
        getdelim fopen fopen64 fdopen freopen fmemopen fopencookie popen tmpfile fclose fflush fseek fseeko ftell \
        ftello rewind setvbuf ungetc getc fgetc getchar putc fputc putchar puts fputs fwrite fread fgets perror \
        printf fprintf sprintf snprintf vfprintf vsnprintf scanf fscanf sscanf vfscanf strtod strtol memcpy \
        memmove memset memcmp memchr strlen strcmp strncmp strcpy strchr strstr opendir fdopendir opendir_tail \
        scandir glob nftw fts_open fts_read realpath getcwd open_memstream dlopen dlsym setlocale newlocale \
        iconv_open bindtextdomain textdomain strerror setenv putenv pthread_create qsort qsort_r tsearch hcreate \
        regcomp regexec wordexp backtrace backtrace_symbols localtime localtime_r gmtime mktime strftime tzset \
        getpwnam getpwuid getgrnam getgrgid getaddrinfo gethostbyname getifaddrs printf_core")]),
    (Common, &[Has(BareFile, "syscall-template.S dl-* rtld* dlerror.c dlopen.c allocatestack.c pthread_create.c \
        libc-start.c libc_start_call_main.h clone.S clone3.S filedoalloc.c wfiledoalloc.c genops.c iofopen.c \
        iogetdelim.c ioputs.c iofwrite.c iofread.c iofgets.c vfprintf* vfscanf* vasprintf.c printf_buffer* \
        Xprintf_buffer* loadlocale.c findlocale.c loadarchive.c l10nflist.c localealias.c gconv_* tzset.c \
        tzfile.c nss_action* nss_database.c nss_module.c nsswitch.c getXXbyYY* getaddrinfo.c regex_internal.c \
        msort.c eh_alloc.cc new_op.cc new_opv.cc new_opnt.cc")]),
    (Common, &[Has(BareFile, "arena.c fileops.c"), Has(Name, "new_heap alloc_new_heap grow_heap new_do_write")]),
    (Prefixed, &[Has(BareName, "g_* gtk_* gdk_* cairo_* pango_* hb_* FT_* png_* curl_* Curl_* SSL_* EVP_* \
        CRYPTO_* dbus_*")]),
    (Starter, &[Has(BareName, "_start __libc_start* start_thread clone clone3 __clone* __GI___clone* \
        thread_start _pthread_start _thrp_setup _lwp_start execute_native_thread_routine _dl_start_user")]),
    (Starter, &[Has(Printed, "(below*main) runtime.main runtime.goexit* runtime.systemstack* runtime.mstart* \
        runtime.mcall* runtime.morestack* runtime.gcenable* runtime.gcBgMarkStartWorkers*")]),
    (Starter, &[Has(Name, "main std::rt::* std::sys::backtrace::* std::sys_common::backtrace::* \
        std::panicking::* core::ops::function::* *::thread_start")]),
    (Adapter, &[Has(Name, "std::thread::* std::_Function_handler::* std::__invoke* std::__future_base::* \
        std::__1::__thread_proxy std::__1::__function::* std::sys::backtrace::* std::sys_common::backtrace::* \
        std::panicking::try* core::ops::function::*")]),
    (Container, &[Has(Name, "tcmalloc::* boost::container::* boost::unordered::* absl::container_internal::* \
        llvm::SmallVector* llvm::DenseMap* llvm::allocate_buffer Eigen::internal::*")]),
    (Container, &[Has(Crate, "QArrayData* QTypedArrayData QByteArray QString QStringList QList QListData QVector \
        QVectorData QVectorTypedData QVarLengthArray QHash QHashData QHashPrivate QMultiHash QMap QMapData \
        QMapDataBase QMapNode QMultiMap QSet QLinkedList QtPrivate dhat backtrace allocator_api2 smallvec \
        indexmap")]),
    // Those whose names do not end in `malloc` or the like.
    (Wrapper, &[Has(Name, "xalloc xzalloc xasprintf xvasprintf xstrfmt zalloc kzalloc g_slice_* g_strdup* \
        g_strconcat g_vasprintf g_string_* g_array_* g_ptr_array_* g_byte_array_* g_hash_table_* g_list_* \
        g_slist_* g_queue_* PyMem_* _PyMem_* _PyObject_New* _PyObject_GC_* _PyObject_Alloc PyType_GenericAlloc \
        _PyType_AllocNoTrack pymalloc_* Perl_sv_grow* Perl_more_sv Perl_more_bodies Perl_av_extend* Perl_savepv* \
        Perl_Slab_Alloc ruby_x*alloc* objspace_x*alloc* luaM_* l_alloc palloc palloc0 repalloc \
        MemoryContextAlloc* AllocSetAlloc* apr_palloc apr_pcalloc apr_pstrdup ngx_alloc ngx_palloc* ngx_pnalloc \
        talloc_* _talloc* __talloc* _obstack_* CRYPTO_zalloc OPENSSL_zalloc Tcl_Alloc TclpAlloc mallocWithAlarm \
        dbMallocRawFinish dbReallocFinish kmem_*alloc umem_*alloc")]),
    (Loader, &[Has(Module, LOADERS)]),
    (Loader, &[Has(BareFile, "rtld.c rtld-malloc.h dl-init.c dl-load.c dl-open.c dl-deps.c dl-object.c \
        dl-map-segments.h dl-minimal* dl-cache.c dl-misc.c dl-sysdep.c dl-version.c")]),
    (EmergencyPool, &[Has(Module, "libstdc++*"), Has(Printed, "??? *0x*")]),
    (EmergencyPool, &[Has(Path, "*eh_alloc.cc")]),
    (Stdio, &[Has(Name, "_IO_file_doallocate _IO_wfile_doallocate __GI__IO_file_doallocate __smakebuf \
        std::io::stdio::stdout* std::io::stdio::stdin* std::io::stdio::cleanup* std::ios_base::sync_with_stdio")]),
    (Profiler, &[Has(Printed, "runtime/pprof.StartCPUProfile runtime/pprof.profileWriter runtime/pprof.write* \
        runtime/pprof.*rofileBuilder* runtime/pprof.(*Profile).WriteTo runtime/trace.Start <pprof::backtrace::* \
        pprof::profiler::* backtrace::backtrace::* perf_signal_handler _sigtramp __restore_rt \
        CpuProfiler::prof_handler* ProfileHandler::SignalHandler*")]),
];

pub const CPP_LIBRARY: &str =
    "std::* __gnu_cxx::* __cxxabiv1::* _Znw* _Zna* _ZNSt* _ZNKSt* _ZSt* _ZNSs* _ZNSa* _ZN9__gnu_cxx*";
const CPP_MEMBERS: &str = "allocate construct reserve resize assign insert* emplace* try_emplace push_back \
    push_front rehash operator vector function unordered_* forward_list shared_ptr allocate_shared make_shared* \
    invoke to_string UnknownInlinedFun _*";
pub const GO_LIBRARY: &str = "archive bufio bytes cmp compress container context crypto database debug embed \
    encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path \
    plugin reflect regexp runtime slices sort strconv strings sync syscall testing text time type: unicode \
    unique vendor weak";
const LOADERS: &str = "ld-linux* ld-2.* ld-musl* ld.so* ld64.so* ld-elf.so* dyld";
/// What Python and PHP give as the file of their built-in functions.
pub const NO_FILES: &str = "<frozen* <string> ~ php:internal";
/// Where shared libraries are installed.
pub const LIBRARY_FOLDERS: &str = "/usr/lib* /usr/local/lib* /lib /lib32 /lib64 /System /Library /opt/homebrew \
    /opt/rh /opt/intel /usr/local/Cellar /usr/local/cuda* /nix/store /snap /gnu/store site-packages \
    dist-packages node_modules conda .conda miniconda* anaconda* miniforge* micromamba .rustup";
