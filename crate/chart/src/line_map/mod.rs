//! One cache line as a map of offsets by threads.
