//! Which frames count as plumbing.

use model::{Placeholder, Symbols};
use query::allocators::is_plumbing;

/// Each line is a frame as Valgrind writes it. All of them make one profile.
fn plumbing_among(frames: &str, wrappers: &[&str]) -> (Vec<String>, Vec<String>) {
    let mut symbols = Symbols::default();
    let mut added = Vec::new();
    for text in frames.lines().map(str::trim).filter(|text| !text.is_empty()) {
        let (name, place) = text.strip_suffix(')').unwrap().rsplit_once(" (").unwrap();
        let (module, (file, line)) = match place.strip_prefix("in ") {
            Some(module) => (module, ("", "0")),
            None => ("", place.rsplit_once(':').unwrap_or((place, "0"))),
        };
        let line = line.parse().unwrap();
        added
            .push((text, symbols.add_stack_frame(name.as_bytes(), module.as_bytes(), file.as_bytes(), line)));
    }
    let wrappers: Vec<_> = wrappers.iter().map(|&name| name.to_owned()).collect();
    let (mut plumbing, mut own) = (Vec::new(), Vec::new());
    for (text, frame) in added {
        if is_plumbing(frame, &symbols, &wrappers) { &mut plumbing } else { &mut own }.push(text.to_owned());
    }
    (plumbing, own)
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
        ??? (in /usr/bin/stripped)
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
    let symbols = Symbols::default();
    let wrappers = [symbols.name(Placeholder::NoStack.function()).to_owned()];
    assert!(!is_plumbing(Placeholder::NoStack.frame(), &symbols, &wrappers));
    assert_kept(
        ">>é<( (a.rs:1)\n é:: (a.rs:1)\n core:: (a.c:1)\n operator (a.c:1)\n <lambda> (a.py:1)\n <module> (a.py:1)",
    );
}
