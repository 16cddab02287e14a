//! The teeth of a sawtooth.

pub struct Fall {
    /// Where it ends, as an index into the values.
    pub index: usize,
    pub trough: f64,
    pub depth: f64,
}

/// Each fall by at least `least`. A rise by half as much ends one.
pub fn falls(values: &mut dyn Iterator<Item = f64>, least: f64) -> Vec<Fall> {
    let mut falls: Vec<Fall> = Vec::new();
    let (mut crest, mut is_falling) = (0.0_f64, false);
    for (index, value) in values.enumerate() {
        let fall = Fall { index, trough: value, depth: crest - value };
        match falls.last_mut() {
            Some(last) if is_falling && value < last.trough => *last = fall,
            Some(last) if is_falling => {
                if value - last.trough >= least / 2.0 {
                    (crest, is_falling) = (value, false);
                }
            }
            _ if fall.depth >= least => {
                falls.push(fall);
                is_falling = true;
            }
            _ => crest = crest.max(value),
        }
    }
    falls
}
