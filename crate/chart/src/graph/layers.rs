//! Lays a small directed graph out in layers, after Sugiyama: edges point down, and pass between boxes.

use model::order;

pub struct Layers {
    /// The vertices of each layer, left to right. Those from the graph's node count on are bends.
    pub rows: Vec<Vec<usize>>,
    /// For each edge, its vertices from the upper end to the lower; one vertex for a loop.
    pub routes: Vec<Vec<usize>>,
    /// For each vertex, those that it is joined to.
    pub neighbours: Vec<Vec<usize>>,
}

const SWEEPS: usize = 8;

/// Edges that come first decide which way is down, so list the heaviest first. `count` is at least 1.
pub fn layers(count: usize, edges: &[(usize, usize)]) -> Layers {
    let mut reaches = vec![vec![false; count]; count];
    (0..count).for_each(|node| reaches[node][node] = true);
    let mut downwards = Vec::new();
    for &(from, to) in edges {
        let (upper, lower) = if reaches[to][from] { (to, from) } else { (from, to) };
        let below = reaches[lower].clone();
        for reached in reaches.iter_mut().filter(|reached| reached[upper]) {
            reached.iter_mut().zip(&below).for_each(|(reached, below)| *reached |= below);
        }
        downwards.push((upper, lower));
    }
    let proper = || downwards.iter().filter(|(upper, lower)| upper != lower);
    let mut level = vec![0; count];
    for _ in 0..count {
        proper().for_each(|&(upper, lower)| level[lower] = level[lower].max(level[upper] + 1));
    }
    // A node without callers moves down to just above its callees.
    for _ in 0..count {
        for node in 0..count {
            let (above, below) =
                (proper().filter(|edge| edge.1 == node).count(), proper().filter(|edge| edge.0 == node));
            if let Some(lowest) =
                below.clone().map(|edge| level[edge.1]).min().filter(|_| above <= below.count())
            {
                level[node] = lowest - 1;
            }
        }
    }
    let mut layers =
        Layers { rows: vec![Vec::new(); count], routes: Vec::new(), neighbours: vec![Vec::new(); count] };
    (0..count).for_each(|node| layers.rows[level[node]].push(node));
    for &(upper, lower) in &downwards {
        let mut route = vec![upper];
        for row in level[upper] + 1..level[lower] {
            route.push(layers.neighbours.len());
            layers.rows[row].push(layers.neighbours.len());
            layers.neighbours.push(Vec::new());
        }
        route.extend((upper != lower).then_some(lower));
        for pair in route.windows(2) {
            layers.neighbours[pair[0]].push(pair[1]);
            layers.neighbours[pair[1]].push(pair[0]);
        }
        layers.routes.push(route);
    }
    layers.rows.retain(|row| !row.is_empty());
    layers
}

impl Layers {
    /// The middle of each vertex. Each row is ordered and moved towards its neighbours, which uncrosses
    /// and straightens the edges. A row's `widths`, gaps included, must fit in `room`.
    pub fn spread(&mut self, widths: &[f64], room: f64) -> Vec<f64> {
        let mut middles = vec![room / 2.0; widths.len()];
        let count = self.rows.len();
        for step in 0..=SWEEPS * count {
            let is_downwards = (step / count).is_multiple_of(2);
            let row = &mut self.rows[if is_downwards { step % count } else { count - 1 - step % count }];
            let pull = |vertex: usize| match &self.neighbours[vertex][..] {
                [] => middles[vertex],
                joined => joined.iter().map(|&other| middles[other]).sum::<f64>() / joined.len() as f64,
            };
            order::sort_by(row, |&a, &b| pull(a).total_cmp(&pull(b)));
            let wanted: Vec<_> = row.iter().map(|&vertex| pull(vertex)).collect();
            // Packing from the left and from the right both keep the gaps, and so does their mean.
            let (mut edge, mut reserved) = (0.0_f64, row.iter().map(|&vertex| widths[vertex]).sum::<f64>());
            let packed = reserved;
            for (&vertex, wanted) in row.iter().zip(&wanted) {
                edge = edge.max((wanted - widths[vertex] / 2.0).min(room - reserved)) + widths[vertex];
                reserved -= widths[vertex];
                middles[vertex] = edge - widths[vertex] / 2.0;
            }
            (edge, reserved) = (room, packed);
            for (&vertex, wanted) in row.iter().zip(&wanted).rev() {
                edge = edge.min((wanted + widths[vertex] / 2.0).max(reserved)) - widths[vertex];
                reserved -= widths[vertex];
                middles[vertex] = f64::midpoint(middles[vertex], edge + widths[vertex] / 2.0);
            }
        }
        middles
    }
}
