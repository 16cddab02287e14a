//! The boundary's calls for two profiles.
