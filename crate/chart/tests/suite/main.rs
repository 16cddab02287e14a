mod accesses;
mod line_map;
