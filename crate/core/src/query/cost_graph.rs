use crate::model::FunctionId;

/// Who calls whom and what it costs, in one metric.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CostGraph {
    /// One for each function that occurs.
    pub nodes: Vec<GraphNode>,
    /// One for each pair of caller and callee.
    pub edges: Vec<GraphEdge>,
    /// Groups of two or more nodes that all reach each other.
    pub cycles: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphNode {
    pub function: FunctionId,
    pub own: i64,
    pub inclusive: i64,
    /// Incoming calls, recursive ones included; `None` where the profile does not count them.
    pub calls: Option<i64>,
    /// An index into `cycles`.
    pub cycle: Option<u32>,
    /// `inclusive` is only an approximation, as for a cycle whose recursion depth was not recorded.
    pub is_approximate: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphEdge {
    /// Indices into `nodes`.
    pub caller: u32,
    pub callee: u32,
    pub calls: Option<i64>,
    /// What the callee cost under this caller. Nested calls count once wherever the profile allows.
    pub cost: i64,
    /// The cost may count nested calls more than once.
    pub is_approximate: bool,
}
