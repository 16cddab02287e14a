mod allocators;
mod filters;
mod ranges;
