//! What DHAT knows about heap blocks beyond their sizes: lifetimes and accesses.
