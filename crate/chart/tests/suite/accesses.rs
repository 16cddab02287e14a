use chart::accesses::AccessChart;
use chart::{Chart, Context, Drawn, Painter, Palette, SvgSurface, Theme};
use formats::load;
use model::Document;
use query::Scope;

const RECORDED: &[u8] = include_bytes!("../../../../fixtures/dhat/heap.out");

/// Also gives the tooltip's title and first value at a point, counted from the grid's corner.
fn draw(
    document: &Document,
    ranking: &str,
    width: u32,
    (x, y): (i32, i32),
) -> (Drawn, String, Option<[String; 2]>) {
    let (theme, palette) = (Theme::default(), Palette::default());
    let context = Context { document, theme: &theme, palette: &palette, owners: None };
    let mut chart = AccessChart::new(document, &Scope::default(), ranking, 0).unwrap();
    let height = chart.height(0);
    let mut surface = SvgSurface::new(width, height, &theme);
    let drawn = chart.draw(&Painter::new(&mut surface, width, height), &context);
    let hit = chart.hit((drawn.plot.left + x, drawn.plot.top + y), &context);
    (drawn, surface.finish(""), hit.and_then(|hit| Some([hit.label.name, hit.lines.first()?.value.clone()])))
}

#[test]
fn shows_each_fields_count_and_the_stack() {
    let (drawn, svg, tip) = draw(&load(RECORDED).unwrap(), "exit", 900, (9 * 24, 5));
    assert_eq!(tip.unwrap(), ["Bytes 8–15", "4,100"]);
    assert!(drawn.note.ends_with("Never accessed: 70 of 96 bytes."), "{}", drawn.note);
    assert_eq!(drawn.legend[0].label.name, "Never accessed");
    assert!(svg.contains(">open_session<") && svg.contains(">4,100<"));
}

#[test]
fn marks_saturation_and_wrapped_sums() {
    let document = load(RECORDED).unwrap();
    let (drawn, svg, tip) = draw(&document, "high-access-reads", 900, (5, 5));
    assert_eq!(tip.unwrap(), ["Bytes 0–7", "65,535 or more"]);
    assert!(svg.contains(">∞<") && !drawn.note.contains("too low"));
    assert!(draw(&document, "tiny", 900, (5, 5)).0.note.contains("too low"));
}

#[test]
fn says_why_there_are_no_counts() {
    let (drawn, svg, _) = draw(&load(RECORDED).unwrap(), "peak", 900, (0, 0));
    assert!(
        svg.contains("at most 1,024 bytes") && svg.contains(">reserve_spool<") && drawn.legend.is_empty()
    );
}

#[test]
fn the_largest_block_fits_any_width() {
    let text = String::from_utf8_lossy(RECORDED).replace("[-8,14464]", "[-65535,1,2]");
    for width in [1, 40, 320, 3000] {
        let (drawn, svg, _) = draw(&load(text.as_bytes()).unwrap(), "tiny", width, (0, 0));
        assert!(drawn.plot.height() == 40 && svg.len() < 10_000, "{width}");
    }
}
