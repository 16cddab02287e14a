//! Whose code each frame is, and which frames count as plumbing.

use model::{Builder, Document, FrameId, Placeholder};
use query::Filter;
use query::ownership::{Owner, Owners};

/// Each line is a frame as Valgrind writes it, with or without an address. All of them make one profile.
fn profile_of<'a>(command: &str, frames: &'a str) -> (Document, Vec<(&'a str, FrameId)>) {
    let mut out = Builder::default();
    out.command = Some(command.to_owned());
    let mut added = Vec::new();
    for text in frames.lines().map(str::trim).filter(|text| !text.is_empty()) {
        let (address, label) =
            text.strip_prefix("0x").and_then(|it| it.split_once(": ")).unwrap_or(("", text));
        let (name, place) = label.strip_suffix(')').unwrap().rsplit_once(" (").unwrap();
        let (module, (file, line)) = match place.strip_prefix("in ") {
            Some(module) => (module, ("", "0")),
            None => ("", place.rsplit_once(':').unwrap_or((place, "0"))),
        };
        let [name, module, file] = [name, module, file].map(str::as_bytes);
        let frame = out.symbols.add_stack_frame(name, module, file, line.parse().unwrap());
        if let Ok(address) = u64::from_str_radix(address, 16) {
            out.symbols.add_address(frame, address);
        }
        added.push((text, frame));
    }
    (out.freeze("", ""), added)
}

fn plumbing_among(frames: &str, wrappers: &[&str]) -> (Vec<String>, Vec<String>) {
    let (document, added) = profile_of("", frames);
    let wrappers = wrappers.iter().map(|&name| name.to_owned()).collect();
    let owners = Owners::new(&document, &Filter { wrappers, ..Filter::default() });
    let (mut plumbing, mut own) = (Vec::new(), Vec::new());
    for (text, frame) in added {
        if owners.of_frame(frame).is_plumbing() { &mut plumbing } else { &mut own }.push(text.to_owned());
    }
    (plumbing, own)
}

/// Each line starts with the initial of its owner.
#[track_caller]
fn assert_owners(command: &str, filter: &Filter, lines: &str) {
    let (initials, frames): (Vec<_>, Vec<_>) = lines.lines().map(|line| line.trim().split_at(1)).unzip();
    let frames = frames.join("\n");
    let (document, added) = profile_of(command, &frames);
    let owners = Owners::new(&document, filter);
    for (initial, (text, frame)) in initials.into_iter().zip(added) {
        let owner: Owner = owners.of_frame(frame).owner;
        assert!(format!("{owner:?}").starts_with(initial), "{text} is {owner:?}");
    }
}

#[test]
fn a_module_is_weighed_against_the_program_and_the_systems_folders() {
    assert_owners(
        "/usr/bin/sqlite3 shop.db",
        &Filter::default(),
        "O main (in /usr/bin/sqlite3)
        O sqlite3_step (in /usr/lib/x86_64-linux-gnu/libsqlite3.so.0.8.6)
        O plug (in /home/dev/build/libplugin.so)
        D inflate (in /usr/lib/x86_64-linux-gnu/libz.so.1.2.13)
        D dot (in /home/dev/env/site-packages/numpy/core.so)
        S hack_digit (in /usr/lib/x86_64-linux-gnu/libc.so.6)
        A malloc (in /usr/lib/x86_64-linux-gnu/libc.so.6)
        R do_lookup_x (in /usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2)
        R vfs_read (in [kernel.kallsyms])",
    );
}

#[test]
fn an_address_tells_the_c_library_from_the_program_and_its_own_libraries() {
    assert_owners(
        "./app",
        &Filter::default(),
        "O 0x109100: main (app.c:9)
        O 0x109200: getline (input.c:3)
        O 0x4850100: parse (parse.c:3)
        S 0x48A81FD: __isoc99_scanf (isoc99_scanf.c:30)
        S 0x48B0000: read_field (fields.c:30)
        S 0x48CB8CB: _IO_file_doallocate (filedoalloc.c:101)
        S 0x48D0000: fseek (fseek.c:36)
        S 0x4940000: regcomp (regcomp.c:480)
        S 0x4950000: create_token_tree (regcomp.c:3700)
        R 0x495EB4F: clone (clone.S:100)",
    );
}

#[test]
fn a_crate_is_weighed_against_that_of_main() {
    assert_owners(
        "",
        &Filter::default(),
        "R main (in /opt/shop)
        O 0x110000: shop_cli::main (main.rs:3)
        O 0x110000: tally (report.rs:3)
        O 0x120000: shop::cart::add (cart.rs:3)
        O 0x130000: <shop::Row as serde::Serialize>::serialize (row.rs:3)
        D 0x140000: serde_json::de::from_str (de.rs:3)
        D 0x140000: peek (read.rs:3)
        S 0x150000: alloc::str::to_uppercase (text.rs:3)
        S 0x150000: convert_while_ascii (ascii.rs:3)
        O engine::run (/home/dev/shop/engine/src/lib.rs:3)
        D shopify::get (/home/dev/.cargo/registry/src/index-1/shopify-1.0.0/src/lib.rs:3)",
    );
}

#[test]
fn a_cpp_class_with_a_main_is_no_crate() {
    assert_owners("", &Filter::default(), "O App::main (in /opt/shop)\n O cart::add (in /opt/shop)");
}

#[test]
fn go_python_and_php_go_by_packages_and_folders() {
    let cases = [
        "O main.main (in /opt/shop)
        O example.org/team/shop/cart.(*Cart).Add (in /opt/shop)
        D example.org/other/router.Serve (in /opt/shop)
         D example.org/team/shop/vendor/a.org/b.Run (in /opt/shop)
        S encoding/json.Marshal (in /opt/shop)
        R runtime.mallocgc (in /opt/shop)
        R aeshashbody (in /opt/shop)",
        "O <module> (job.py:1)
        O load (/srv/shop/json/load.py:1)
        S dumps (/usr/lib/python3.11/json/__init__.py:1)
        S _find_and_load (<frozen importlib._bootstrap>:1)
        S <built-in method builtins.exec> (~:0)
        D get (/srv/env/lib/python3.11/site-packages/requests/api.py:1)",
        r"O {main} (/srv/index.php:1)
        S php::strlen (php:internal:0)
        D Twig\Environment->render (/srv/vendor/twig/twig/src/Environment.php:1)",
    ];
    cases.iter().for_each(|lines| assert_owners("", &Filter::default(), lines));
}

#[test]
fn the_user_can_mark_a_module_a_folder_or_a_crate() {
    let frames = "O inflate (in /usr/lib/libz.so.1)
        O main (/src/app/main.c:1)
        D lua_call (/src/app/lua/lapi.c:1)
        O bind (/src/app/lua/ours/bind.c:1)
        D fmt::format(int) (format.h:1)";
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let (mine, not_mine) = (names(&["libz.so.1", "app/lua/ours/"]), names(&["app/lua/", "fmt"]));
    assert_owners("", &Filter { mine, not_mine, ..Filter::default() }, frames);
    let (document, _) =
        profile_of("", "inflate (in /usr/lib/libz.so.1)\n main (/src/app/main.c:1)\n std::sort() (a.h:1)");
    let owners = Owners::new(&document, &Filter::default());
    let packages: Vec<_> = owners.reasons.iter().map(|it| it.package.as_str()).collect();
    assert_eq!(packages, ["libz.so.1", "/src/app/", "std"]);
}

#[test]
fn only_whole_segments_below_the_folder_of_main_count() {
    assert_owners(
        "",
        &Filter::default(),
        "O main (/home/dev/vendor/library/core/main.c:1)
         O parse (/home/dev/vendor/library/core/src/parse.c:1)
         O tool (/home/dev/glibc-tools/tool.c:1)
         O crunch (in /home/dev/secondary/libengine.so)
         O play (in /home/dev/app.kodi)
         O sell (/home/dev/vendors/sell.c:1)
         D inflate (/home/dev/vendor/library/core/vendor/zlib/inflate.c:1)
         D dot (in /home/dev/miniconda3/lib/libblas.so.3)
         R probe (in /lib/modules/nvme.ko.xz)
         S -[NSApplication run] (in AppKit)
         D draw (in /System/Library/Frameworks/MapKit.framework/MapKit)",
    );
}

#[test]
fn the_profile_tells_where_a_languages_library_lies() {
    let cases = [
        "R runtime.main (C:/Program Files/Go/src/runtime/proc.go:1)
         S os.(*File).Write (C:/Program Files/Go/src/os/file.go:1)
         S unlisted.Run (C:/Program Files/Go/src/unlisted/run.go:1)
         O log.Write (C:/Users/dev/till/log/write.go:1)",
        "S os.Open (/nix/store/abc-go-1.22/share/go/src/os/file.go:1)
         D github.com/a/b.Run (/home/dev/go/pkg/mod/github.com/a/b@v1.2.3/run.go:1)
         O google.golang.org/grpc.Dial (/home/dev/grpc/dial.go:1)",
        "S os.Open (os/file.go:1)
         D github.com/a/b.Run (github.com/a/b@v1.2.3/run.go:1)
         O example.org/till/cart.Add (example.org/till/cart/add.go:1)",
        "S __libc_start_main (/opt/c/src/env/__libc_start_main.c:1)
         S fmt_fp (/opt/c/src/stdio/vfprintf.c:1)
         O parse (/opt/app/src/parse.c:1)",
        "O <module> (random.py:1)\n O draw (random.py:3)\n O month (calendar.py:3)\n S loads (json/__init__.py:1)",
        "S loads (/usr/lib/python3.11/json/__init__.py:1)\n O push (queue.py:3)",
        "O main (jobs.cc:9)\n O std::thread::_State_impl<Job>::_M_run() (jobs.cc:5)\n S std::thread::join() (thread.cc:5)",
        "O shop::scan (in /opt/a)\n D memchr::find_raw (in /opt/a)",
        "O 0x10A520: main (album.c:1)\n D 0x4901A10: g_variant_new (gvariant.c:1)\n D 0x4901B10: finish (gvariant.c:9)",
    ];
    cases.iter().for_each(|lines| assert_owners("", &Filter::default(), lines));
}

#[test]
fn each_function_has_the_reason_for_its_owner() {
    let frames = "main (/src/main.c:1)\n sum (/src/sum.c:1)\n inflate (/src/vendor/zlib/inflate.c:1)
                  hack_digit (in /lib/libc.so.6)\n lua_call (/src/lua/lapi.c:1)";
    let (document, added) = profile_of("", frames);
    let owners = Owners::new(&document, &Filter { not_mine: vec!["lua/".into()], ..Filter::default() });
    let reasons = added.iter().map(|it| owners.reason(document.symbols.frame(it.1).function, false).unwrap());
    assert_eq!(
        reasons.map(|it| (it.why.as_str(), it.package.as_str())).collect::<Vec<_>>(),
        [
            ("your code, because of its name", "/src/"),
            ("your code, because it lies in the folder of main", "/src/"),
            ("a library, because it lies under vendor/", "/src/vendor/zlib/"),
            ("the standard library, because it is in libc.so.6", "libc.so.6"),
            ("a library, because you marked lua/", "/src/lua/"),
        ]
    );
}

#[test]
fn a_bare_alloc_is_a_wrapper_only_after_the_projects_prefix() {
    let frames = "Jim_Alloc (jim.c:1)\n js_malloc_rt (js.c:1)\n Jim_NewObj (jim.c:2)\n JimEval (jim.c:3)
                  node_alloc (tree.c:1)\n Jim_AllocToken (jim.c:4)\n main (sh.c:1)";
    assert_eq!(plumbing_among(frames, &[]).0, ["Jim_Alloc (jim.c:1)", "js_malloc_rt (js.c:1)"]);
}

#[track_caller]
fn assert_folded(frames: &str) {
    assert_eq!(plumbing_among(frames, &[]).1, [""; 0], "not folded");
}

#[track_caller]
fn assert_kept(frames: &str) {
    assert_eq!(plumbing_among(frames, &[]).0, [""; 0], "folded");
}

#[test]
fn the_c_library_and_common_wrappers_are_folded() {
    assert_folded(
        "malloc (vg_replace_malloc.c:381)
        memmove (in /usr/libexec/valgrind/vgpreload_dhat-amd64-linux.so)
        strdup (strdup.c:42)
        _IO_file_underflow@@GLIBC_2.2.5 (fileops.c:485)
        call_init.part.0 (dl-init.c:74)
        arena_get2.isra.5 (arena.c:800)
        new_heap (arena.c:500)
        __mmap64 (mmap64.c:58)
        sbrk (sbrk.c:74)
        anything (in /lib/x86_64-linux-gnu/libc.so.6)
        ??? (in /usr/lib/libsqlite3.so.0)
        ??? (in /usr/bin/stripped)
        xmalloc (util.c:10)
        xreallocarray (util.c:20)
        malloc_or_die (util.c:30)
        util::checked_calloc(unsigned long) (util.cc:3)
        g_malloc0_n (in /usr/lib/libglib-2.0.so.0)
        av_mallocz (mem.c:1)
        sqlite3DbMallocRawNN (sqlite3.c:1)
        sqlite3DbStrDup (sqlite3.c:2)
        Perl_safesysrealloc (in /usr/bin/perl)
        _PyObject_Malloc (obmalloc.c:1)",
    );
}

#[test]
fn c_functions_that_only_resemble_allocators_are_kept() {
    assert_kept(
        "main (malloc.c:3)
        allocate (pool.c:3)
        node_alloc (tree.c:3)
        realloc_rows (table.c:3)
        malloc_matrix (table.c:3)
        buffer_prealloc (table.c:3)
        test_malloc (test.c:3)
        new_heap (heap.c:3)
        arena_push (arena.c:3)
        __solver_MOD_setup (solver.f90:3)
        parse (in /usr/lib/libcurl.so.4)",
    );
}

#[test]
fn cpp_libraries_are_folded_inlined_or_not() {
    assert_folded(
        "operator new[](unsigned long) (in /opt/app)
        Pool::operator new(unsigned long) (pool.cc:3)
        void std::vector<Row, std::allocator<Row> >::_M_realloc_insert<Row const&>(Row*, Row const&) (vector.tcc:1)
        Row* std::__uninitialized_copy<false>::copy<Row*>(Row*) (in /opt/app)
        std::string std::operator+<char>(char const*, std::string&&) (basic_string.h:1)
        std::__1::vector<int>::__vallocate[abi:ne180100](unsigned long) (in /opt/app)
        __gnu_cxx::new_allocator<int>::allocate(unsigned long, void const*) (in /opt/app)
        _ZNSt6vectorIiSaIiEE7reserveEm (in /opt/app)
        allocate (new_allocator.h:137)
        allocate (allocator.h:188)
        push_back (stl_vector.h:1287)
        operator[] (stl_map.h:511)
        operator() (hashtable_policy.h:1)
        _M_rehash (hashtable.h:2500)
        basic_string<> (basic_string.h:1)
        make_unique<Row, int&> (unique_ptr.h:1065)
        reserve (/usr/include/c++/v1/__vector/vector.h:1)
        QString::resize(int) (qstring.cpp:1)
        QMap<int, Row>::insert(int const&, Row const&) (qmap.h:1)",
    );
    assert_folded("push_back (vector.h:452)\n allocate (allocator_traits.h:270)");
}

#[test]
fn a_programs_own_cpp_is_kept() {
    assert_kept(
        "push_back (vector.h:40)
        allocate (allocator.h:12)
        insert (hashtable.h:30)
        reserve (src/stl_like.h:3)
        Arena::allocate(unsigned long) (arena.cc:3)
        Parser::parse(std::string const&) (basic_string.h:1)
        load(char const*) (stl_vector.h:1)
        main (stl_vector.h:1)
        std::vector<int, std::allocator<int> > shop::load<int>(int) (shop.cc:3)
        core::Engine::start() (engine.cc:3)
        core::Engine::start (in engine)
        (anonymous namespace)::fill(std::vector<int>&) (shop.cc:3)
        main::{lambda(int)#1}::operator()(int) const (shop.cc:3)
        operator() (shop.cc:3)
        QStringCache::add(QString const&) (cache.cc:3)",
    );
}

#[test]
fn rusts_library_is_folded_inlined_or_not() {
    assert_folded(
        r"alloc::raw_vec::RawVec<T,A>::grow_one (mod.rs:340)
        <alloc::raw_vec::RawVecInner>::try_allocate_in (in /opt/app)
        <T as alloc::vec::spec_from_elem::SpecFromElem>::from_elem (spec_from_elem.rs:1)
        <u8 as <[_]>::to_vec_in::ConvertVec>::to_vec::<alloc::alloc::Global> (slice.rs:1)
        <&mut [u8] as std::io::Write>::write (impls.rs:1)
        <alloc::vec::Vec<app::Row> as core::clone::Clone>::clone (mod.rs:1)
        <app::Counting as core::alloc::global::GlobalAlloc>::alloc (main.rs:1)
        hashbrown::raw::RawTable<T,A>::reserve_rehash (mod.rs:1)
        dhat::impl$7::alloc (dhat-0.3.2\src\lib.rs:1)
        __rustc::__rust_alloc (src/main.rs:4)
        _ZN5alloc7raw_vec11finish_grow17h0123456789abcdefE (in /opt/app)
        alloc (alloc.rs:95)
        push<app::Row, alloc::alloc::Global> (mod.rs:20)
        with_capacity<u8> (mod.rs:524)
        with_capacity<u8> (library/alloc/src/vec/mod.rs:1)
        push_str (string.rs:1112)
        new<app::Row> (boxed.rs:260)",
    );
}

#[test]
fn a_programs_own_rust_is_kept() {
    assert_kept(
        "app::cache::insert (mod.rs:700)
        <app::Row as core::clone::Clone>::clone (main.rs:3)
        <alloc::vec::Vec<u8> as app::Load>::load (main.rs:3)
        <&app::Row>::copy (main.rs:3)
        app::alloc::allocate (alloc.rs:3)
        push (mod.rs:12)
        push (src/stack/mod.rs:900)
        load<alloc::vec::Vec<u8, alloc::alloc::Global>> (mod.rs:900)
        intern (string.rs:30)
        allocate (arena.rs:30)
        {closure#0} (main.rs:3)",
    );
}

#[test]
fn the_users_wrappers_match_with_or_without_parameters() {
    let frames = "grab(unsigned long) (a.cc:1)
        grab (a.cc:1)
        grab_all(int) (a.cc:1)
        Row* pool::take<Row>(int) (a.cc:1)
        main (a.cc:1)";
    let kept = |wrappers| plumbing_among(frames, wrappers).1;
    assert_eq!(kept(&["grab", "pool::take", "main", ""]), ["grab_all(int) (a.cc:1)", "main (a.cc:1)"]);
    assert_eq!(plumbing_among(frames, &["grab(unsigned long)"]).0.len(), 2);
    assert_eq!(kept(&["grab(char)"])[0], "grab(unsigned long) (a.cc:1)");
}

#[test]
fn placeholders_and_odd_names_are_kept() {
    let (document, _) = profile_of("", "");
    let wrappers = vec![document.symbols.name(Placeholder::NoStack.function()).to_owned()];
    let owners = Owners::new(&document, &Filter { wrappers, ..Filter::default() });
    assert!(!owners.of_frame(Placeholder::NoStack.frame()).is_plumbing());
    assert_kept(
        ">>é<( (a.rs:1)\n é:: (a.rs:1)\n core:: (a.c:1)\n operator (a.c:1)\n <lambda> (a.py:1)\n <module> (a.py:1)",
    );
}
