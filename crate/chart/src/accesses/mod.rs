//! How often each byte of a heap block was accessed.
