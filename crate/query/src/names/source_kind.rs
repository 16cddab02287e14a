//! Which files count as source code. A profile may come from anyone, and may name a key or a password file.

const ENDINGS: &str = "adb ads asm c c++ cc cjs cl cpp cppm cr cs cts cu cuh cxx d dart def erb erl ex exs f f03 \
    f08 f77 f90 f95 for fs go h h++ hh hip hpp hs hxx i ii inc inl ipp ispc ixx java jl js jsx kt l ll lua m mjs ml \
    mm mts nim odin pas php phtml pl pm pxd pxi py pyx r rb re rl rs s scala swift tcc tpp ts tsx txx vala y yy zig";

/// C++'s own headers have no ending. These hold code that gets inlined.
const CPP_HEADERS: &str = "algorithm any array atomic bit bitset charconv chrono cmath compare complex \
    condition_variable deque expected format forward_list fstream functional future initializer_list iomanip ios \
    iostream istream iterator limits list map memory mutex new numeric optional ostream queue random ranges regex \
    set shared_mutex span sstream stack streambuf string string_view thread tuple type_traits typeinfo \
    unordered_map unordered_set utility valarray variant vector";

/// Why a file may not be shown, served or exported, if there is a reason. `path` starts below the folder that the
/// user chose, since that folder may itself be hidden.
pub fn source_refusal(path: &str) -> Option<&'static str> {
    if path.split(['/', '\\']).any(|segment| segment.starts_with('.')) {
        return Some("its path is hidden");
    }
    let name = super::base_name(path);
    let is_source = match name.rsplit_once('.') {
        Some((_, ending)) => ENDINGS.split(' ').any(|known| known.eq_ignore_ascii_case(ending)),
        None => CPP_HEADERS.split(' ').any(|known| known == name),
    };
    (!is_source).then_some("it is not named like source code")
}
