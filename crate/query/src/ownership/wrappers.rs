//! Functions that programs and libraries put around `malloc`.

use super::lists::{List, any_of, is_listed};
use super::name::Name;

/// Wrappers whose names the pattern below misses. `alloc` alone is no sign: `node_alloc` is the answer, not plumbing.
const KNOWN: List = List::new(
    "xalloc xzalloc xnmalloc x2nrealloc xasprintf xvasprintf xstrfmt zalloc kzalloc \
    g_slice_* g_strdup* g_strconcat g_vasprintf g_string_* g_array_* g_ptr_array_* g_byte_array_* \
    g_hash_table_* g_list_* g_slist_* g_queue_* \
    PyMem_* _PyMem_* _PyObject_New* _PyObject_GC_* _PyObject_Alloc PyType_GenericAlloc _PyType_AllocNoTrack \
    pymalloc_* Perl_sv_grow* Perl_more_sv Perl_more_bodies Perl_av_extend* Perl_savepv* Perl_Slab_Alloc \
    ruby_xmalloc* ruby_xrealloc* ruby_xcalloc* objspace_xmalloc* objspace_xrealloc* \
    luaM_* l_alloc palloc palloc0 repalloc MemoryContextAlloc* AllocSetAlloc* apr_palloc apr_pcalloc \
    apr_pstrdup ngx_alloc ngx_palloc* ngx_pnalloc talloc_* _talloc* __talloc* _obstack_* \
    CRYPTO_zalloc OPENSSL_zalloc Tcl_Alloc TclpAlloc mallocWithAlarm dbMallocRawFinish dbReallocFinish \
    kmem_alloc kmem_zalloc kmem_cache_alloc umem_alloc umem_zalloc umem_cache_alloc",
);

const VERBS: &str = "malloc calloc realloc strdup strndup memdup memalign";
/// What may follow the verb. Anything else says what is allocated, as in `realloc_rows`.
const MODIFIERS: &str = "n z f nn zero zeroed clear raw array aligned align or die free fail nofail abort null \
    safe checked check try wrapper wrap impl internal usable tagged debug hook atomic";
/// A function with such a prefix tests the allocator, and is no wrapper.
const EXERCISES: &str = "test bench benchmark stress fuzz leak leaky";

pub fn is_common(name: &Name) -> bool {
    KNOWN.has(&name.path) || is_named_after_allocator(name.last())
}

/// `xmalloc`, `g_malloc0`, `av_mallocz`, `sqlite3DbMallocZero`, `Perl_safesysrealloc`, `malloc_or_die`.
fn is_named_after_allocator(name: &str) -> bool {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for c in name.chars() {
        if !c.is_alphabetic() || c.is_uppercase() && follows_lowercase {
            spaced.push(' ');
        }
        if c.is_alphabetic() {
            spaced.push(c.to_ascii_lowercase());
        }
        follows_lowercase = c.is_lowercase();
    }
    for (parted, joined) in [("str dup", "strdup"), ("str ndup", "strndup"), ("mem alloc", "malloc")] {
        if spaced.contains(parted) {
            spaced = spaced.replace(parted, joined);
        }
    }
    let is_verb = |word: &str| {
        // `prealloc` contains `realloc` by accident.
        let word = word.trim_end_matches("array").trim_end_matches(['z', 'f']);
        !word.ends_with("prealloc") && any_of(VERBS, |verb| word.ends_with(verb))
    };
    let words = || spaced.split_ascii_whitespace();
    words().rfind(|word| !is_listed(MODIFIERS, word)).is_some_and(is_verb)
        && !words().any(|word| is_listed(EXERCISES, word))
}
