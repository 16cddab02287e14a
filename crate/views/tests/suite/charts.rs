//! Draws charts as SVG, and checks what is in them.

use views::Session;

fn svg(profile: &str, view: &str, size: (u32, u32)) -> String {
    let session = Session::new(formats::load(profile.as_bytes()).unwrap());
    let (surface, picture, _) = crate::draw(&session, crate::in_view(view), size);
    surface.finish(&picture.drawn.description)
}

/// Each snapshot is a time, a heap size and what follows `heap_tree=`.
fn massif(snapshots: &[(i64, i64, &str)]) -> String {
    let snapshot = |(number, (time, heap, tree)): (usize, &(i64, i64, &str))| {
        format!(
            "snapshot={number}\ntime={time}\nmem_heap_B={heap}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree={tree}\n"
        )
    };
    format!(
        "desc: (none)\ncmd: a\ntime_unit: ms\n{}",
        snapshots.iter().enumerate().map(snapshot).collect::<String>()
    )
}

const PEAK: &str = "peak\nn1: 1048576 (heap allocation functions)\n n0: 1048576 0x1: f (a.c:1)";

#[test]
fn the_heap_graph_has_real_units_and_labels_the_maximum_as_its_peak() {
    let drawn =
        svg(&massif(&[(0, 0, "empty"), (900, 1 << 20, PEAK), (2000, 4 << 20, "empty")]), "heap", (800, 300));
    for label in [">2 MiB<", ">1.0 s<", ">Peak 4.00 MiB<", "site not recorded"] {
        assert!(drawn.contains(label), "{label} is missing from {drawn}");
    }
}

#[test]
fn a_single_block_is_a_step() {
    let snapshots =
        [(0, 1 << 18, "empty"), (100, 1 << 18, "empty"), (600, 1 << 20, PEAK), (1000, 1 << 18, "empty")];
    let drawn = svg(&massif(&snapshots), "heap", (800, 300));
    let outline = drawn.lines().rfind(|line| line.starts_with("<polyline")).unwrap();
    let corners: Vec<_> =
        outline.split('"').nth(1).unwrap().split(' ').map(|it| it.split_once(',').unwrap()).collect();
    assert_eq!(corners.len(), 6, "{outline}");
    assert!(corners.windows(2).all(|pair| pair[0].0 == pair[1].0 || pair[0].1 == pair[1].1), "{outline}");
}

#[test]
fn the_rows_past_the_top_are_summed() {
    let functions: String = (1..=30).map(|cost| format!("fn=f{cost}\n1 {cost}\n")).collect();
    let drawn = svg(&format!("events: Ir\n{functions}"), "top", (600, 60));
    for label in [">f30<", ">f29<", ">28 others<", ">406<", ">87.3%<"] {
        assert!(drawn.contains(label), "{label} is missing from {drawn}");
    }
}

#[test]
fn names_stay_text() {
    let drawn = svg("events: Ir\nfn=<img a=\"&\">\n1 5\n", "top", (600, 60));
    assert!(drawn.contains(">&lt;img a=&quot;&amp;&quot;&gt;<") && !drawn.contains("<img"));
}

#[test]
fn extreme_values_and_sizes_still_draw() {
    let histogram = "value  ------------- Distribution ------------- count\n-4 |@ -9223372036854775807\n2 |@ 9223372036854775807\n";
    let cases = [
        (massif(&[(0, 0, "empty")]), "heap"),
        (massif(&[(i64::MAX - 1, i64::MAX, "empty"), (i64::MAX, 1, "empty")]), "heap"),
        (histogram.to_owned(), "histogram"),
        (histogram.to_owned(), "top"),
    ];
    for (profile, kind) in cases {
        for size in [(1, 1), (30, 500), (500, 30), (4000, 2000)] {
            assert!(svg(&profile, kind, size).ends_with("</svg>\n"));
        }
    }
}

/// The page fits a chart into the room that its words leave, so words that followed its height could flicker forever.
#[test]
fn the_words_around_a_heap_graph_do_not_follow_its_height() {
    for name in ["examples/massif.out", "examples/massif-default.out"] {
        let session = Session::new(formats::load(&testing::fixture(name)).unwrap());
        let words = |height| {
            let drawn = crate::draw(&session, crate::in_view("heap"), (665, height)).1.drawn;
            (drawn.note, drawn.legend.into_iter().map(|item| item.label.short).collect::<Vec<_>>())
        };
        (120..600).step_by(24).for_each(|height| assert_eq!(words(height), words(900), "{name}"));
    }
}

#[test]
fn a_site_that_the_threshold_may_hide_is_no_spike() {
    let mut text = "desc: (none)\ncmd: a\ntime_unit: i\n".to_owned();
    for (at, [leak, small, pool]) in
        (0..).zip([[9000, 1000, 3000], [90_000, 1000, 3000], [200_000, 0, 1500], [300_000, 0, 1500]])
    {
        let total = leak + small + pool;
        let small = if small > 0 { format!(" n0: {small} 0x2: small (a.c:2)\n") } else { String::new() };
        text += &format!(
            "snapshot={at}\ntime={at}000\nmem_heap_B={total}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n\
             n{}: {total} (heap allocation functions)\n n0: {leak} 0x1: leak (a.c:1)\n{small} \
             n0: {pool} in 9 places, all below massif's threshold (1.00%)\n",
            2 + small.lines().count()
        );
    }
    let request = views::PageRequest {
        state: crate::in_view("sites"),
        panel: "sites-table".into(),
        ..Default::default()
    };
    let table = views::export(&crate::open(&text), &request).unwrap();
    assert!(table.contains("small") && !table.contains("spike"), "{table}");
}
