//! Plain sentences about what stands out in a profile.
