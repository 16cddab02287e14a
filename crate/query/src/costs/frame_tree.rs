use model::{FrameId, Placeholder, Samples, Stacks, Symbols, add_to};

/// Recorded stacks with their costs. Rows are in preorder, so the subtree of row `r` is the range `r..end[r]`.
/// Row 0 is the root, and has no frame and no stack.
#[derive(Debug, Default)]
pub struct FrameTree {
    /// Stacks start at their innermost frame, as a heap's do. Turning them round would take rows in the square
    /// of their depth.
    pub is_inverted: bool,
    pub parent: Vec<u32>,
    pub end: Vec<u32>,
    pub frame: Vec<FrameId>,
    /// The cost of the stacks that end at each row.
    pub stack_cost: Vec<i64>,
    pub inclusive: Vec<i64>,
    /// Empty unless the profile counts calls.
    pub calls: Vec<i64>,
}

/// A call from the frame of one row to that of another.
pub struct RowCall {
    pub caller: usize,
    pub callee: usize,
    pub cost: i64,
    /// The part of `cost` in which the callee was not running already.
    pub outermost: i64,
    pub calls: Option<i64>,
}

impl FrameTree {
    pub(crate) fn of_samples(samples: &Samples, metric: usize, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut stack_cost = vec![0; samples.stacks.count()];
        for (sample, (stack, &value)) in samples.stack.iter().zip(&samples.values[metric]).enumerate() {
            if is_kept(sample) {
                add_to(&mut stack_cost[stack.index()], value);
            }
        }
        let mut calls = vec![0; if samples.calls.is_empty() { 0 } else { stack_cost.len() }];
        samples.stack.iter().zip(&samples.calls).for_each(|(stack, &count)| calls[stack.index()] += count);
        Self::new(&samples.stacks, &stack_cost, &calls)
    }

    pub fn inverted(stacks: &Stacks, stack_cost: &[i64]) -> Self {
        Self { is_inverted: true, ..Self::new(stacks, stack_cost, &[]) }
    }

    /// `stack_cost` has one cost for each row of `stacks`. `calls` is empty, or as long.
    pub fn new(stacks: &Stacks, stack_cost: &[i64], calls: &[i64]) -> Self {
        let mut next_row = vec![1_u32; stacks.count()];
        for (stack, parent, _) in stacks.iter().rev() {
            next_row[parent.index()] += next_row[stack.index()];
        }
        let has_stackless = stack_cost[0] != 0;
        let count = stacks.count() + usize::from(has_stackless);
        let mut tree = Self {
            parent: vec![0; count],
            end: vec![count as u32; count],
            frame: vec![Placeholder::NoStack.frame(); count],
            stack_cost: vec![0; count],
            calls: vec![0; if calls.is_empty() { 0 } else { count }],
            ..Self::default()
        };
        // Once a stack has its row, its entry changes from its size to the row for its next child.
        let mut row_of = vec![0_u32; stacks.count()];
        next_row[0] = 1;
        for (stack, parent, frame) in stacks.iter() {
            let (row, size) = (next_row[parent.index()], next_row[stack.index()]);
            next_row[parent.index()] += size;
            next_row[stack.index()] = row + 1;
            row_of[stack.index()] = row;
            tree.parent[row as usize] = row_of[parent.index()];
            tree.end[row as usize] = row + size;
            tree.frame[row as usize] = frame;
            tree.stack_cost[row as usize] = stack_cost[stack.index()];
            if let Some(&count) = calls.get(stack.index()) {
                tree.calls[row as usize] = count;
            }
        }
        if has_stackless {
            tree.stack_cost[count - 1] = stack_cost[0];
        }
        tree.inclusive = tree.stack_cost.clone();
        for row in tree.rows().rev() {
            let cost = tree.inclusive[row];
            add_to(&mut tree.inclusive[tree.parent[row] as usize], cost);
        }
        tree
    }

    /// Drops the subtrees that have neither cost nor calls.
    pub fn without_idle_rows(mut self) -> Self {
        let mut is_used = vec![false; self.parent.len()];
        for row in self.rows().rev() {
            is_used[row] |= self.stack_cost[row] != 0 || self.calls.get(row).is_some_and(|&calls| calls != 0);
            is_used[self.parent[row] as usize] |= is_used[row];
        }
        is_used[0] = true;
        // How many rows stay before each, which is its new row if it stays too.
        let mut moved = vec![0; is_used.len() + 1];
        (0..is_used.len()).for_each(|row| moved[row + 1] = moved[row] + u32::from(is_used[row]));
        for rows in [&mut self.parent, &mut self.end] {
            retain_used(rows, &is_used);
            rows.iter_mut().for_each(|row| *row = moved[*row as usize]);
        }
        for costs in [&mut self.stack_cost, &mut self.inclusive, &mut self.calls] {
            retain_used(costs, &is_used);
        }
        retain_used(&mut self.frame, &is_used);
        self
    }

    /// The cost of the stacks whose innermost frame is this row's.
    pub fn self_cost(&self, row: usize) -> i64 {
        match (self.is_inverted, self.parent[row]) {
            (false, _) => self.stack_cost[row],
            (true, 0) => self.inclusive[row],
            (true, _) => 0,
        }
    }

    /// One for each row that has a frame above it.
    pub fn row_calls(&self, symbols: &Symbols) -> impl Iterator<Item = RowCall> {
        let mut outermost = self.inclusive.clone();
        // The rows from the root to the latest, each with what `nearest` held for its function before.
        let mut open: Vec<(usize, usize, Option<u32>)> = Vec::new();
        // For each function, its deepest place in `open`.
        let mut nearest = crate::Paged::<Option<u32>>::new(symbols.functions().len());
        for row in self.rows() {
            while let Some((_, function, before)) =
                open.pop_if(|&mut (above, ..)| self.end[above] as usize <= row)
            {
                nearest[function] = before;
            }
            let function = symbols.frame(self.frame[row]).function.index();
            let same = nearest[function].replace(open.len() as u32);
            open.push((row, function, same));
            match same {
                // These stacks run the function further out, so the call to it there is a nested one.
                Some(same) if self.is_inverted => {
                    add_to(&mut outermost[open[same as usize + 1].0], self.inclusive[row].saturating_neg());
                }
                Some(_) => outermost[row] = 0,
                None => {}
            }
        }
        self.rows().filter(|&row| self.parent[row] != 0).map(move |row| {
            let above = self.parent[row] as usize;
            let (caller, callee) = if self.is_inverted { (row, above) } else { (above, row) };
            let calls = self.calls.get(row).copied();
            RowCall { caller, callee, cost: self.inclusive[row], outermost: outermost[row], calls }
        })
    }

    pub fn children(&self, row: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self.end[row] as usize).then_some(child);
        std::iter::successors(within(row + 1), move |&child| within(self.end[child] as usize))
    }

    /// Every row but the root.
    pub fn rows(&self) -> std::ops::Range<usize> {
        1..self.parent.len()
    }
}

fn retain_used<T>(column: &mut Vec<T>, is_used: &[bool]) {
    let mut is_used = is_used.iter();
    column.retain(|_| is_used.next() == Some(&true));
}
