use chart::line_map::LineMapChart;
use chart::{Chart, Context, Drawn, Hit, Painter, Palette, SvgSurface, Theme};
use formats::load;
use query::{Analysis, Scope};

/// Thread N loads and stores at offset N. Also gives the tooltip of the first cell in sight.
fn draw(threads: u32, width: u32, scroll: u32) -> (Drawn, String, Option<Hit>) {
    let rows = (0..threads).flat_map(|thread| {
        ["0x10668800842", "0x5080144"]
            .map(|kind| format!("1 {thread} 0x10 {:#x} 9 {kind} a:f{thread}\n", 0x1000 + thread))
    });
    let document = load(rows.collect::<String>().as_bytes()).unwrap();
    let analysis = Analysis::new(&document, &Scope::default()).unwrap();
    let mut chart = LineMapChart::new(report::line_map(&document, &analysis, None).unwrap().unwrap(), scroll);
    let (theme, palette) = (Theme::default(), Palette::default());
    let context = Context { document: &document, theme: &theme, palette: &palette, owners: None };
    let mut surface = SvgSurface::new(width, 300, &theme);
    let drawn = chart.draw(&Painter::new(&mut surface, width, 300), &context);
    let hit = (0..width as i32).find_map(|x| chart.hit((x, drawn.plot.top + 10), &context));
    (drawn, surface.finish(""), hit)
}

#[test]
fn a_cell_gives_its_code_and_counts() {
    let (drawn, svg, hit) = draw(2, 800, 0);
    assert_eq!((drawn.title.as_str(), drawn.content_height), ("Line 0x1000: looks like false sharing", None));
    assert!(
        [">f1<", ">1 load, 1 store<", ">1 HITM<", ">0x1<"].iter().all(|text| svg.contains(text)),
        "{svg}"
    );
    let hit = hit.unwrap();
    assert_eq!(
        (hit.label.name.as_str(), hit.label.function.unwrap().name.as_str()),
        ("Thread [0] at 0x0", "f0")
    );
    assert_eq!(hit.lines.last().unwrap().value, "1 load, 1 store, 1 HITM");
}

#[test]
fn many_threads_scroll_and_a_narrow_map_joins_offsets() {
    let (drawn, svg, hit) = draw(50, 370, 20 * 22);
    assert!(drawn.content_height > Some(1000) && drawn.note.contains("within 4 bytes"), "{}", drawn.note);
    assert_eq!(hit.unwrap().label.name, "Thread [20] at 0x14");
    assert!(!svg.contains("[49]"));
}
