use formats::load;
use model::Result;
use report::budget::{BudgetRequest, Verdict};
use views::Session;

use super::{fixture, massif, pair};

fn total(profile: impl AsRef<[u8]>, limit: &str) -> Result<Verdict> {
    let session = Session::new(load(profile.as_ref()).unwrap());
    session
        .budget(&BudgetRequest { limit: limit.into(), ..BudgetRequest::default() })
        .map(|budget| budget.verdict)
}

fn increase(session: &Session, limit: &str) -> Result<Verdict> {
    session
        .budget(&BudgetRequest { limit: limit.into(), ..BudgetRequest::default() })
        .map(|budget| budget.verdict)
}

fn instructions(count: i64) -> String {
    format!("events: Ir\nfn=f\n1 {count}\n")
}

#[test]
fn a_value_at_the_limit_passes_and_one_more_fails() {
    let huge = 1_000_000_000_000_000_000;
    for (before, most, limit) in
        [(1000, 50, "5%"), (huge, huge / 1000, "0.1 %"), (1, 0, "5%"), (7, 2_500_000, "2.5M"), (7, 0, "0")]
    {
        let passes = |added| {
            increase(&pair(instructions(before), instructions(before + added)), limit).unwrap().passes
        };
        assert!(passes(most) && !passes(most + 1), "{limit}");
    }
    let budget = increase(&pair(instructions(1000), instructions(1060)), "5%").unwrap();
    assert!(
        budget.text.ends_with("1,000 → 1,060 (+60, +6.0%), over the limit of 5% by 10 instructions."),
        "{budget:?}"
    );
    assert!(increase(&pair(instructions(1000), instructions(3)), "0%").unwrap().passes);
}

#[test]
fn a_heap_goes_by_its_true_maximum() {
    let peak = "peak\nn1: 1024 (heap allocation functions)\n n0: 1024 0x1: f (a.c:1)";
    let run = |most| massif(&[(0, 0, "empty"), (1, 1024, peak), (2, most, "empty")]);
    let session = pair(run(2048), run(4096));
    for (limit, passes) in [("4KiB", true), ("4095", false), ("4kB", false), ("0.004 MiB", true)] {
        assert_eq!(total(run(4096), limit).unwrap().passes, passes, "{limit}");
    }
    assert_eq!(increase(&session, "100%").map(|it| (it.passes, it.value.value)), Ok((true, 2048)));
    assert!(!increase(&session, "2047B").unwrap().passes);
    for limit in ["5%", "300ms", "2M", "", "-1", "1.2.3", "MiB", "99999999999999999999999"] {
        assert!(total(run(4096), limit).unwrap_err().message.contains("such as 200MiB"), "{limit}");
    }
    assert!(total(instructions(1), "1MiB").is_err());
}

#[test]
fn a_cut_off_profile_never_passes() {
    let whole = fixture("callgrind/calls.out");
    let cut = &whole[..whole.len() / 2];
    assert!(total(cut, "1T").unwrap_err().message.contains("has lost data"));
    assert!(increase(&pair(cut, &whole), "1T").unwrap_err().message.contains("before has lost data"));
}
