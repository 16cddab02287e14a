use query::Grouping;
use query::compare::{Against, Status};
use views::RowsRequest;

use super::pair;

const NAMES: [&str; 9] =
    ["main", "f", "f.isra.0", "f.cold", "g", "_Z1gv", "0x10", "0x2f", "s::t::h0123456789abcdef"];
const FILES: [&str; 4] = ["/1/a.c", "/2/a.c", "/1/b.c", "???"];
const MODULES: [&str; 3] = ["app", "libc.so.6", "libc.so.7"];

pub struct Random(pub u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    fn pick(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.below(texts.len())]
    }

    /// A profile and its total.
    pub fn profile(&mut self, is_graph: bool) -> (String, i64) {
        let (mut text, mut total) = (if is_graph { "events: Ir\n" } else { "" }.to_owned(), 0);
        for _ in 0..2 + self.below(12) {
            let cost = 1 + self.below(1000);
            total += cost as i64;
            if is_graph {
                let [module, file, name, callee] =
                    [&MODULES[..], &FILES, &NAMES, &NAMES].map(|texts| self.pick(texts));
                text += &format!("ob={module}\nfl={file}\nfn={name}\n{} {cost}\n", self.below(9));
                text += &format!("cfn={callee}\ncalls={} 1\n1 {}\n", 1 + self.below(5), self.below(500));
            } else {
                let stack: Vec<_> = (0..1 + self.below(6)).map(|_| self.pick(&NAMES)).collect();
                text += &format!("main;{} {cost}\n", stack.join(";"));
            }
        }
        (text, total)
    }
}

const GROUPINGS: [Grouping; 4] = [Grouping::Function, Grouping::File, Grouping::Module, Grouping::Line];

#[test]
fn a_profile_against_itself_shows_no_change() {
    for seed in 0..300 {
        let (profile, _) = Random(seed).profile(seed % 2 == 0);
        let session = pair(&profile, &profile);
        for by in GROUPINGS {
            for row in session.compare(&RowsRequest { by: Some(by), ..RowsRequest::default() }).unwrap().rows
            {
                assert!(row.delta == 0 && row.status == Status::Both, "seed {seed}: {row:?}");
                assert!([row.inclusive, row.calls].iter().flatten().all(|it| it.delta == 0), "seed {seed}");
            }
        }
    }
}

#[test]
fn changes_add_up_to_the_change_in_total() {
    for seed in 0..300 {
        let (mut random, is_graph) = (Random(seed), seed % 2 == 0);
        let [(before, first), (after, second)] = [(); 2].map(|()| random.profile(is_graph));
        let session = pair(before, after);
        for (by, swapped) in GROUPINGS.into_iter().flat_map(|by| [(by, false), (by, true)]) {
            let against = Against { swapped: Some(swapped), ..Against::default() };
            let mut request = RowsRequest { by: Some(by), against, ..RowsRequest::default() };
            let (all, totals) =
                (session.compare(&request).unwrap(), if swapped { (second, first) } else { (first, second) });
            let sums = all
                .rows
                .iter()
                .fold((0, 0), |sums, row| (sums.0 + row.before.value, sums.1 + row.after.value));
            assert_eq!(
                (sums, all.delta.value, all.other.value),
                (totals, totals.1 - totals.0, 0),
                "seed {seed}"
            );
            assert!(all.rows.is_sorted_by_key(|row| -row.delta.value.abs()), "seed {seed}");
            let mut inclusive = all.rows.iter().filter_map(|row| row.inclusive.as_ref());
            assert!(
                is_graph || inclusive.all(|it| it.before.value <= totals.0 && it.after.value <= totals.1)
            );

            request.limit = Some(1);
            let first = session.compare(&request).unwrap();
            assert_eq!(first.rows[0].delta.value + first.other.value, all.delta.value, "seed {seed}");
            assert!((1..=5).contains(&super::findings_of(&session, &request).len()));
        }
    }
}
