//! libstdc++, libc++, and the containers of Qt, Boost, Abseil and LLVM.

use model::Symbols;

use super::evidence::Evidence;
use super::lists::{List, is_listed};
use super::name::Name;

const SCOPES: &str =
    "std::* __gnu_cxx::* __cxxabiv1::* _Znw* _Zna* _ZNSt* _ZNKSt* _ZSt* _ZNSs* _ZNSa* _ZN9__gnu_cxx*";

const CONTAINERS: &str = "tcmalloc::* boost::container::* boost::unordered::* absl::container_internal::* \
    llvm::SmallVector* llvm::DenseMap* llvm::allocate_buffer Eigen::internal::*";

const QT_CONTAINERS: List = List::new(
    "QArrayData* QTypedArrayData QByteArray QString QStringList QList QListData \
    QVector QVectorData QVectorTypedData QVarLengthArray QHash QHashData QHashPrivate QMultiHash QMap \
    QMapData QMapDataBase QMapNode QMultiMap QSet QLinkedList QtPrivate",
);

/// Names that only the library gives its headers.
const HEADERS: List = List::new(
    "stl_* new_allocator.h alloc_traits.h allocator_traits.h allocated_ptr.h \
    basic_string.h basic_string.tcc vector.tcc deque.tcc list.tcc forward_list.tcc hashtable_policy.h \
    shared_ptr_base.h std_function.h std_thread.h char_traits.h ranges_algobase.h ranges_uninitialized.h \
    ostream_insert.h sstream.tcc fstream.tcc streambuf.tcc istream.tcc ostream.tcc regex.tcc \
    regex_compiler.* regex_automaton.* regex_executor.* valarray_array.h uses_allocator* \
    allocate_at_least.h construct_at.h uninitialized_algorithms.h __split_buffer __hash_table __tree \
    qarraydata* qbytearray.h qstring.h qlist.h qvector.h qhash.h qmap.h qset.h qvarlengtharray.h \
    vector string deque list forward_list map set unordered_map unordered_set queue stack memory new \
    functional tuple optional variant any sstream fstream ostream istream thread future valarray format \
    xmemory xstring xtree xhash",
);

/// Headers of libstdc++ whose names a program may use too, and one that always accompanies each.
const SHARED_HEADERS: [(&str, &str); 8] = [
    ("allocator.h", "new_allocator.h allocator_traits.h allocate_at_least.h"),
    ("hashtable.h", "hashtable_policy.h"),
    ("unordered_map.h unordered_set.h", "hashtable_policy.h"),
    ("shared_ptr.h", "shared_ptr_base.h allocator_traits.h allocation_guard.h"),
    ("forward_list.h", "new_allocator.h"),
    ("invoke.h", "std_function.h std_thread.h function.h"),
    ("charconv.h", "basic_string.h"),
    // libc++ 20 split its headers up.
    ("vector.h allocate.h function.h allocation_guard.h", "allocate_at_least.h allocator_traits.h"),
];

const MEMBERS: List = List::new(
    "allocate construct reserve resize assign insert* emplace* try_emplace push_back \
    push_front rehash operator vector function unordered_* forward_list shared_ptr allocate_shared \
    make_shared* invoke to_string UnknownInlinedFun _*",
);

pub fn is_standard_name(name: &Name) -> bool {
    is_listed(SCOPES, &name.path)
}

pub fn is_standard(frame: &Evidence, symbols: &Symbols) -> bool {
    is_standard_name(frame.name) || frame.name.is_short() && is_inlined_from_library(frame, symbols)
}

pub fn is_container(name: &Name) -> bool {
    is_listed(CONTAINERS, &name.path) || QT_CONTAINERS.has(name.root())
}

fn is_inlined_from_library(frame: &Evidence, symbols: &Symbols) -> bool {
    let Evidence { name, path, file, .. } = frame;
    if path != file {
        return path.contains("bits/") && HEADERS.has(file);
    }
    let is_recorded = |header: &str| symbols.find_string(header).is_some();
    let is_shared = |(headers, companions): &(&str, &str)| {
        is_listed(headers, file) && companions.split(' ').any(is_recorded)
    };
    HEADERS.has(file)
        || file
            .strip_suffix(".h")
            .is_some_and(|stem| HEADERS.has(&format!("{stem}.tcc")) && is_recorded(&format!("{stem}.tcc")))
        || *file == "unique_ptr.h" && is_listed("make_unique*", &name.path)
        || MEMBERS.has(&name.path) && SHARED_HEADERS.iter().any(is_shared)
}
