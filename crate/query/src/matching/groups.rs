//! Items of several runs, linked into groups. A group never has two items of one run.

use model::{TextInterner, order};

/// Writes an item's key, or returns false to leave the item out.
type KeyWriter<'a> = &'a dyn Fn(&Groups, usize, &mut Vec<u8>) -> bool;

pub struct Groups {
    /// Rises with the items.
    run_of: Vec<u32>,
    /// For each item, the last of its group.
    leaders: Vec<u32>,
    /// For each item, the one before it in its group.
    earlier: Vec<Option<u32>>,
    /// For each leader.
    sizes: Vec<u32>,
    run_count: u32,
}

impl Groups {
    /// Each item starts alone.
    pub fn new(run_of: Vec<u32>) -> Self {
        let (count, run_count) = (run_of.len(), run_of.chunk_by(|a, b| a == b).count() as u32);
        Self {
            run_of,
            leaders: (0..count as u32).collect(),
            earlier: vec![None; count],
            sizes: vec![1; count],
            run_count,
        }
    }

    pub fn leader(&self, item: usize) -> usize {
        self.leaders[item] as usize
    }

    pub fn earlier(&self, item: usize) -> Option<usize> {
        self.earlier[item].map(|earlier| earlier as usize)
    }

    /// Whether some run has no item in its group yet.
    pub fn is_open(&self, item: usize) -> bool {
        self.sizes[self.leader(item)] < self.run_count
    }

    /// Whether every group has an item of every run.
    pub fn is_done(&self) -> bool {
        (0..self.run_of.len()).all(|item| !self.is_open(item))
    }

    /// Joins the groups of these items, unless the result would have two items of one run.
    pub fn link(&mut self, items: &mut Vec<u32>) {
        items.iter_mut().for_each(|item| *item = self.leaders[*item as usize]);
        order::sort_by(items, Ord::cmp);
        items.dedup();
        if items.len() < 2 {
            return;
        }
        let mut next = 0;
        while let Some(&member) = items.get(next) {
            items.extend(self.earlier[member as usize]);
            next += 1;
        }
        order::sort_by(items, Ord::cmp);
        if items.windows(2).all(|pair| self.run_of[pair[0] as usize] != self.run_of[pair[1] as usize]) {
            let leader = items[items.len() - 1];
            items.iter().for_each(|&member| self.leaders[member as usize] = leader);
            items.windows(2).for_each(|pair| self.earlier[pair[1] as usize] = Some(pair[0]));
            self.sizes[leader as usize] = items.len() as u32;
        }
    }

    /// Links the items that share a key, unless a run has that key twice.
    pub fn link_by(&mut self, key: KeyWriter) {
        if self.is_done() {
            return;
        }
        let (mut keys, mut text) = (TextInterner::default(), Vec::new());
        // The last item of each key, and for each item the one before it with its key.
        let (mut last, mut before) = (Vec::new(), vec![None; self.run_of.len()]);
        for (item, before) in before.iter_mut().enumerate() {
            text.clear();
            if key(self, item, &mut text) {
                let index = keys.intern(&text) as usize;
                last.resize(keys.len(), None);
                *before = last[index].replace(item as u32);
            }
        }
        let mut items = Vec::new();
        for last in last {
            items.clear();
            items.extend(std::iter::successors(last, |&item| before[item as usize]));
            self.link(&mut items);
        }
    }
}
