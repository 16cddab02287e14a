use formats::{Loader, load};
use model::Document;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use query::{Grouping, Scope};
use testing::{assert_refused, assert_warns, samples};

const EXAMPLE: &str = include_str!("../../../../fixtures/examples/dtrace.txt");
const DISTRIBUTION: &str = "           value  ------------- Distribution ------------- count    \n";
const RECORDS: &str = "CPU     ID                    FUNCTION:NAME\n";

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(&*document.format, "dtrace");
    document
}

fn clean(text: &str) -> Document {
    let document = open(text);
    assert_eq!(document.warnings, []);
    document
}

fn row(key: &str, value: i64) -> String {
    format!("  {key:<50} {value:>16}\n")
}

fn value(value: i64) -> String {
    format!(" {value:>16}\n")
}

fn frames(frames: &str) -> String {
    frames.split(" < ").map(|frame| format!("{:14}{frame}\n", "")).collect()
}

fn stack(leaf_first: &str, count: i64) -> String {
    format!("\n{}{}", frames(leaf_first), value(count))
}

fn histogram(rows: &[(&str, i64)]) -> String {
    let total: i64 = rows.iter().map(|(_, count)| count).sum();
    let bar = |count: i64| "@".repeat(((80 * count + total) / (2 * total)) as usize);
    let rows: String =
        rows.iter().map(|&(edge, count)| format!("{edge:>16} |{:40} {count:<9}\n", bar(count))).collect();
    format!("{DISTRIBUTION}{rows}\n")
}

fn totals(document: &Document) -> Vec<i64> {
    document.sections.iter().map(|section| section.metrics[0].total).collect()
}

fn titles(document: &Document) -> Vec<&str> {
    document.sections.iter().map(|section| section.title.as_str()).collect()
}

fn edges(text: &str) -> Vec<(Option<i64>, Option<i64>)> {
    clean(text).sections[0].histograms[0].buckets.iter().map(|bucket| (bucket.low, bucket.high)).collect()
}

#[test]
fn the_example_has_stacks_a_table_and_histograms() {
    let document = clean(EXAMPLE);
    let expected = ["CPU samples by user stack", "System calls", "Read latency in microseconds by file"];
    assert_eq!(titles(&document), expected);
    let sampled: i64 = EXAMPLE.lines().filter_map(|line| line.trim().parse::<i64>().ok()).sum();
    assert_eq!(totals(&document), [sampled, 288_724, 79_039]);
    let top = testing::top(&document, &Scope::default(), Grouping::Function).unwrap();
    assert_eq!((top.rows[0].name.as_str(), top.rows[0].module.as_deref()), ("fold_case", Some("shopd")));
    assert_eq!(top.rows.iter().map(|row| row.self_cost.value).sum::<i64>(), sampled);
    assert_eq!(samples(&document, 2), ["orders.db 9174", "sessions.db 21655", "catalog.db 48210"]);
}

#[test]
fn pasting_changes_no_result() {
    let each_line = |change: fn(&str) -> String| EXAMPLE.lines().map(change).collect::<String>();
    let pastes = [
        each_line(|line| format!("    {line}\n")),
        each_line(|line| format!("\t{line}\r\n")),
        each_line(|line| format!("{}\n", line.trim())),
        each_line(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n"),
        each_line(|line| if line.is_empty() { String::new() } else { format!("{}\n", line.trim()) }),
        format!(
            "I ran `dtrace` on build 12\n\n```\n# ./shop.d\n^C\n{EXAMPLE}```\nIs libc`malloc to blame?\n"
        ),
        EXAMPLE.trim().to_owned(),
    ];
    let original = clean(EXAMPLE);
    for paste in pastes {
        let pasted = clean(&paste);
        assert_eq!(titles(&pasted), titles(&original));
        for section in 0..3 {
            assert_eq!(samples(&pasted, section), samples(&original, section));
        }
        assert_eq!(pasted.sections[2].histograms, original.sections[2].histograms);
    }
}

#[test]
fn aggregations_without_a_gap_are_cut_at_repeats_and_new_columns() {
    let rows = [row("a", 1), row("b", 9), row("c", 2), row("a", 30)].concat();
    let document = clean(&format!("{rows}       12  a b                 4\n{}{}", value(-7), value(8)));
    assert_eq!(titles(&document), ["Table", "Table 2", "Table 3", "Value 4", "Value 5"]);
    assert_eq!(samples(&document, 1), ["c 2", "a 30"]);
    assert_eq!(samples(&document, 2), ["12 a b 4"]);
    assert_eq!(totals(&document), [10, 32, 4, -7, 8]);
}

#[test]
fn repeated_symbols_and_empty_keys_stay_in_their_table() {
    let document = clean(&[row("libc`read+0x4", 1), row("", 2), row("libc`read+0x4", 3)].concat());
    assert_eq!(samples(&document, 0), ["read 1", "(empty key) 2", "read 3"]);
}

#[test]
fn a_header_names_the_value_columns() {
    let document = clean(
        "Waits:\nCMD       PID  CALLS  AVG TIME (ns)   PCNT\n\
         db 2       71      3            100  30.0%\n\
         web        72      7             20  70.0%\n\
         TOTAL:            10            120   100%\n",
    );
    let names: Vec<_> = document.sections[0].metrics.iter().map(|metric| metric.name.as_str()).collect();
    assert_eq!(names, ["CALLS", "AVG TIME (ns)"]);
    assert_eq!(samples(&document, 0), ["db 2 71 3 100", "web 72 7 20"]);
    assert_eq!(titles(&document), ["Waits"]);
}

#[test]
fn equal_labels_are_told_apart() {
    let document = clean("DISK  OPS  KB  OPS\nsd0     1   2    3\nsd1     4   5    6\n");
    let names: Vec<_> = document.sections[0].metrics.iter().map(|metric| metric.name.as_str()).collect();
    assert_eq!(names, ["OPS", "KB", "OPS 3"]);
}

#[test]
fn unpadded_rows_are_data_in_threes_and_a_pair_is_reported() {
    let document = open("a 1\nb 2\nc 3\n\nd 4\ne 5\n");
    assert_eq!(totals(&document), [6]);
    assert_eq!(document.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(5)]);
}

#[test]
fn a_total_row_that_is_not_the_sum_is_a_key() {
    assert_eq!(totals(&clean(&[row("a", 1), row("b", 2), row("TOTAL", 4)].concat())), [7]);
}

#[test]
fn equal_titles_are_told_apart() {
    let interval = format!("Calls:\n{}", row("a", 1));
    assert_eq!(titles(&clean(&interval.repeat(3))), ["Calls", "Calls (2)", "Calls (3)"]);
}

#[test]
fn values_past_64_bits_are_capped_with_a_warning() {
    let document = open(&format!("{}  {:<50} 18446744073709551615\n", row("a", 0), "b"));
    assert_eq!(totals(&document), [i64::MAX]);
    assert!(document.warnings[0].message.contains("64 bits"));
}

#[test]
fn charts_of_keys_are_tables() {
    let document = clean(
        "   key  ------------- Distribution ------------- count\n  café |██▌   5\n  a b  @@| -2\n\n\
         key  min .---. max  | count\n  x  1   < 0 : X : >= 9 | 4\n",
    );
    assert_eq!(samples(&document, 0), ["café 5", "a b -2"]);
    assert_eq!(samples(&document, 1), ["x 1 4"]);
}

#[test]
fn frames_lose_only_their_module_and_offset() {
    let document =
        clean(&stack("My App`operator+(V, V)+0x1c < Kit`+[A b:] < app:0x2f < 0x10 < unix`0xff", 2));
    assert_eq!(samples(&document, 0), ["0xff;0x10;0x2f;+[A b:];operator+(V, V) 2"]);
}

#[test]
fn frames_without_a_module_are_known_by_their_indentation() {
    let text = stack("leaf at line 3 < << adaptor >> < node`run+0x1", 1) + &stack("only jit", 2);
    assert_eq!(samples(&clean(&text), 0), ["run;<< adaptor >>;leaf at line 3 1", "only jit 2"]);
}

#[test]
fn an_annotation_gives_the_frame_above_its_line() {
    let document = clean(&stack("py`eval+0x1 <   [ shop.py:12 (pay) ] < py`main+0x2", 3));
    assert_eq!(samples(&document, 0), ["main;eval 3"]);
    let top = testing::top(&document, &Scope::default(), Grouping::Line).unwrap();
    assert!(top.rows[0].name.contains("shop.py:12"), "{}", top.rows[0].name);
}

#[test]
fn kernel_and_user_stacks_join_and_either_may_be_empty() {
    let kernel = frames("unix`trap+0x1");
    let text =
        format!("\n{}\n{kernel}{}\n{kernel}\n{}\n{}", value(1), stack("a`f+0x1", 2), value(3), value(4));
    assert_eq!(samples(&clean(&text), 0), [" 1", "f;trap 2", "trap 3", " 4"]);
}

#[test]
fn a_larger_value_before_the_stacks_is_an_aggregation_of_its_own() {
    assert_eq!(totals(&clean(&(value(9) + &stack("a`f+0x1", 2)))), [9, 2]);
}

#[test]
fn other_keys_are_labels_wherever_they_stand() {
    let f = frames("a`f+0x1");
    let above = format!("  idle\n{}  web\n{f}{}  sched\n{}", value(1), value(2), value(3));
    assert_eq!(samples(&clean(&above), 0), ["idle:  1", "web: f 2", "sched:  3"]);
    let numbers = format!("       71\n{f}{}       72\n{f}{}", value(1), value(2));
    assert_eq!(samples(&clean(&numbers), 0), ["71: f 1", "72: f 2"]);
    let beside = format!("\n{}\n{f}{}\n{}", row("idle", 1), row("web", 2), row("sched", 3));
    assert_eq!(samples(&clean(&beside), 0), ["idle:  1", "web: f 2", "sched:  3"]);
    let between = format!("\n{}  web\n{f}{}", frames("unix`trap+0x1"), value(2));
    assert_eq!(samples(&clean(&between), 0), ["web: f;trap 2"]);
}

#[test]
fn what_follows_stacks_at_exit_is_not_their_key() {
    let buckets = format!("\n{}", histogram(&[("1", 0), ("2", 5), ("4", 0)]));
    let keyed = format!("\n  {:<50}\n{}{}", "web", frames("a`f+0x1"), value(2));
    for stacks in [stack("a`f+0x1", 2), keyed] {
        assert_eq!(totals(&clean(&format!("{stacks}{buckets}"))), [2, 5]);
        assert_eq!(totals(&clean(&format!("{stacks}{}{}{buckets}", value(7), value(8)))), [2, 7, 8, 5]);
        assert_eq!(totals(&clean(&format!("{stacks}{}{}{}", row("a", 1), row("b", 3), value(9)))), [2, 4, 9]);
    }
}

#[test]
fn a_bucket_ends_where_the_next_begins() {
    let quantize = edges(&histogram(&[("1", 0), ("2", 5), ("4", 0)]));
    assert_eq!(quantize, [(Some(1), Some(2)), (Some(2), Some(4)), (Some(4), Some(8))]);
    let linear = edges(&histogram(&[("< 10", 1), ("10", 5), ("15", 0)]));
    assert_eq!(linear, [(None, Some(10)), (Some(10), Some(15)), (Some(15), Some(20))]);
    let around_zero = edges(&histogram(&[("<= -9", 1), ("abs() < 3", 5), (">= 3", 2)]));
    assert_eq!(around_zero, [(None, Some(-2)), (Some(-2), Some(3)), (Some(3), None)]);
    assert_eq!(edges(&histogram(&[("0", 0), ("1", 5), ("2", 0)]))[2], (Some(2), None));
    let largest = histogram(&[("2305843009213693952", 0), ("4611686018427387904", 1)]);
    assert_eq!(edges(&largest)[1], (Some(1 << 62), None));
}

#[test]
fn keyed_histograms_share_a_section_until_a_key_repeats() {
    let one = histogram(&[("1", 0), ("2", 5), ("4", 0)]);
    let document =
        clean(&format!("       7\n{one}  a  9\n{one}  libc`read\n{one}       7\n{one}Sizes:\n{one}"));
    assert_eq!(samples(&document, 0), ["7 5", "a 9 5", "read 5"]);
    assert_eq!(titles(&document), ["Histograms", "Histograms 2", "Sizes"]);
    assert_eq!(document.sections[2].histograms[0].key, "");
}

#[test]
fn a_stack_weighs_the_count_of_its_histogram() {
    let entry = format!("{}\n{}", frames("a`f+0x1 < a`main+0x2"), histogram(&[("1", 2), ("2", 3), ("4", 0)]));
    for text in [entry.repeat(2), entry.repeat(2).replace("\n\n", "\n")] {
        let document = clean(&(text + &row("after", 1)));
        assert_eq!(samples(&document, 0), ["main;f 5", "main;f 5"]);
        assert_eq!(document.sections[0].histograms[1].key, "f ← main");
        assert_eq!(samples(&document, 1), ["after 1"]);
    }
}

#[test]
fn shares_of_each_cpu_are_not_counted_again() {
    let one = histogram(&[("1", 0), ("2", 5), ("4", 0)]);
    let text = format!("{}    [CPU 0]        3\n{}\n  k\n{one}    [CPU 0]\n{one}", row("a", 3), row("b", 4));
    assert_eq!(totals(&clean(&text)), [7, 5]);
}

#[test]
fn records_count_once_under_their_stack_or_probe() {
    let document = clean(&format!(
        "{RECORDS}  0  1  :BEGIN\n  0  7  malloc:entry 48\n{}size 48\n  1  8  -[A b:]:return 3\n  1  9  :tick-1s\n{}\
         \n  0  7  read:entry\n",
        frames("libc`malloc < a`main+0x4"),
        stack("a`f+0x1", 6),
    ));
    assert_eq!(samples(&document, 0), ["main;malloc 1", "-[A b:]:return 1", "read:entry 1"]);
    assert_eq!(titles(&document), ["Records", "Stacks 2"]);
    assert_eq!(samples(&document, 1), ["f 6"]);
}

#[test]
fn a_record_may_print_a_kernel_and_a_user_stack() {
    let record = format!("  0  7  read:entry\n{}\n{}\n", frames("unix`trap+0x1"), frames("a`main+0x4"));
    let document = clean(&format!("{RECORDS}{record}{record}{}", stack("a`f+0x1", 6)));
    assert_eq!(samples(&document, 0), ["main;trap 1", "main;trap 1"]);
    assert_eq!(samples(&document, 1), ["f 6"]);
}

#[test]
fn flowindent_keeps_a_stack_for_each_cpu() {
    let document = clean(
        "CPU FUNCTION\n  0  => read\n  1  -> idle\n  0    -> copy   12\n  0     | copy:entry\n  0    <- earlier\n\
         0      -> fault\n  0    <- copy\n  0    -> done\n  0  <= read\n  0  => close\n",
    );
    let expected = ["read 1", "idle 1", "read;copy 1", "read;copy;fault 1", "read;done 1", "close 1"];
    assert_eq!(samples(&document, 0), expected);
}

#[test]
fn notices_end_nothing_and_drops_and_elisions_warn() {
    let (f, main) = (frames("a`f+0x1"), frames("a`main+0x1"));
    let document = open(&format!(
        "me@box:~$ sudo dtrace -s a.d\n^C\n{f}dtrace: 9 drops on CPU 3\n{main}{}[... 2 more ...]\n{}",
        value(1),
        stack("a`g", 2)
    ));
    assert_eq!(samples(&document, 0), ["main;f 1", "g 2"]);
    assert_eq!(document.command.as_deref(), Some("sudo dtrace -s a.d"));
    assert_eq!(document.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(4), Some(7)]);
    assert!(!document.truncated);
}

#[test]
fn a_cut_file_keeps_its_whole_entries() {
    let stacks = stack("a`f+0x1", 5) + &stack("a`g+0x1", 1234);
    let table = row("a", 5) + &row("b", 1234);
    let buckets = histogram(&[("1", 0), ("2", 5), ("4", 0)]);
    for (text, lost) in [(&stacks, 2), (&stacks, 20), (&table, 2), (&table, 30), (&buckets, 60)] {
        let document = open(&text[..text.len() - lost]);
        assert_eq!((totals(&document), document.truncated), (vec![5], true), "{text} less {lost}");
    }
    assert!(open(&format!("{}\n{}", stacks, &row("a", 56)[..68])).truncated);
    assert_eq!(totals(&clean(stacks.trim_end())), [1239]);
    assert_eq!(totals(&clean(table.trim_end())), [1239]);
}

fn has_lost_data(text: &str) -> bool {
    open(text).warnings.iter().any(|warning| warning.lost_data)
}

#[test]
fn a_cut_inside_an_entry_is_a_loss() {
    let buckets = histogram(&[("1", 0), ("2", 50), ("4", 0), ("8", 400), ("16", 0)]);
    let keyed = |key| format!("  {key:<50}\n{buckets}");
    let kinds = [
        (stack("a`f+0x1", 5), stack("a`g+0x1 < a`main+0x2", 1234)),
        (row("a", 5), row("b c", 1234)),
        (keyed("a"), keyed("b")),
    ];
    for (first, second) in kinds {
        let start = second.len() - second.trim_start_matches('\n').len();
        for length in start + 1..second.trim_end().len() {
            let cut = format!("dtrace: script 'a.d' matched 1 probe\n{first}{}", &second[..length]);
            for tail in ["", "\0\0\0\0", "Killed\n"] {
                assert!(has_lost_data(&(cut.clone() + tail)), "{cut}{tail}");
            }
        }
        for tail in ["", "\n\n", "\nThanks,\n  Ann\n", "\nIt was killed once.\n", "$ "] {
            assert!(!has_lost_data(&format!("{first}{second}{tail}")), "{first}{second}{tail}");
        }
    }
}

#[test]
fn spliced_text_is_a_loss() {
    let (whole, start) = (stack("a`f+0x1 < a`main+0x2", 5), "dtrace: script 'a.d' matched 1 probe\n");
    let splices = [
        format!("{whole}\n{}{start}\n{whole}", frames("a`g+0x1")),
        format!("{whole}\n{:14}a`gdtrace: script 'a.d' matched 1 probe\n\n{whole}", ""),
        format!("{}  wriCalls:\n\n{}", row("read", 1), row("read", 1)),
        format!("{}  {:<50}\nCalls:\n\n{}", histogram(&[("1", 0), ("2", 5), ("4", 0)]), "b", row("read", 1)),
        format!("{whole}zsh: killed     dtrace -s a.d\n"),
    ];
    for text in splices {
        assert!(has_lost_data(&text), "{text}");
    }
    assert!(!has_lost_data(&format!("Terminated\n{whole}{start}{whole}")));
}

#[test]
fn a_negative_row_of_quantize_ends_at_its_label() {
    let buckets = edges(&histogram(&[("-8", 0), ("-4", 5), ("-2", 1), ("-1", 1), ("0", 0)]));
    assert_eq!(buckets[1..4], [(Some(-7), Some(-3)), (Some(-3), Some(-1)), (Some(-1), Some(0))]);
    assert_eq!(edges(&histogram(&[("-30", 0), ("-20", 5), ("-10", 0)]))[1], (Some(-20), Some(-10)));
}

#[test]
fn tables_of_symbols_are_cut_where_one_repeats_after_a_fall() {
    let text = [row("a`f", 1), row("a`g", 50), row("a`g", 7), row("a`f", 9)].concat();
    assert_eq!(totals(&clean(&text)), [51, 16]);
    assert_warns(
        &open(&[row("b", 1), row("a", 50), row("d", 7), row("c", 9)].concat()),
        "several aggregations",
    );
}

#[test]
fn a_key_is_no_message_and_no_probe_without_its_padding() {
    assert_eq!(totals(&clean("sh:read  1\ndtrace:read  20\nsh:write  300\n")), [321]);
    assert_eq!(totals(&open("0 7 kworker/1:2 4\n0 8 cron 50\n1 9 db:80 600\n")), [654]);
    assert_warns(&open("0 7 read:entry 4\n0 8 write:entry 50\n"), "read as probe records");
}

#[test]
fn a_value_may_come_before_its_key() {
    let rows = "       2 worker 7\n      30 cron\n     400 web 1\n";
    let named = clean(&format!("   COUNT NAME\n{rows}"));
    assert_eq!(samples(&named, 0), ["worker 7 2", "cron 30", "web 1 400"]);
    let assumed = open(&format!("{RECORDS}  0      2 {:>32} {rows}", ":END"));
    assert_eq!(samples(&assumed, 0), samples(&named, 0));
    assert_warns(&assumed, "read as the value");
    assert_eq!(totals(&clean("       1 a`f+0x1\n       2 a`g+0x1\n       3 a`h+0x1\n")), [6]);
    let log = open(&format!("     PID NAME\n{rows}\n{}", row("a", 1)));
    assert_eq!(totals(&log), [1]);
    assert_warns(&log, "were skipped");
}

#[test]
fn a_value_may_come_before_its_stack() {
    let document =
        open(&format!("       2\n{}\n      30\n{}\n", frames("a`f+0x1 < a`main+0x1"), frames("a`g+0x1")));
    assert_eq!(samples(&document, 0), ["main;f 2", "g 30"]);
    assert_warns(&document, "number above each stack");
}

#[test]
fn lists_logs_and_dumps_are_not_values() {
    for text in ["1 start it\n2 wait\n3 stop it\n", "   90 sh\n    7 ls\n  400 cc\n    8 ld\n"] {
        assert_eq!(totals(&open(&format!("{text}\n{}", row("a", 5)))), [5]);
    }
    let dump = "             0  1  2  3  4  5  6  7  8  9  a  b\n         0: 4f 4b 0d 0a  OK..\n";
    assert_eq!(samples(&clean(&format!("{RECORDS}  0  7  read:entry\n{dump}")), 0), ["read:entry 1"]);
}

#[test]
fn a_table_may_start_on_the_line_of_its_probe() {
    let end = format!("{RECORDS}  0      2 {:>32} ", ":END");
    assert_eq!(totals(&clean(&format!("{end}read    4\nwrite  50\n"))), [54]);
    assert_eq!(totals(&clean(&format!("{end}2024 Mar  4\n{}", row("read", 3)))), [3]);
}

#[test]
fn a_table_of_numbers_is_keyed_or_has_a_row_for_each_interval() {
    let series = open("  HITS  MISSES\n     0       0\n    70       4\n     0       0\n");
    assert_eq!(samples(&series, 0), ["interval 1 0 0", "interval 2 70 4", "interval 3 0 0"]);
    assert_warns(&series, "each row as an interval");
    assert_eq!(samples(&clean("  BYTES  COUNT\n   4096      1\n    512      9\n"), 0), ["4096 1", "512 9"]);
}

#[test]
fn aggpack_needs_no_key() {
    assert_eq!(totals(&clean("\n      min .----. max      | count\n     < 0 : xX : >= 2     | 17\n")), [17]);
}

#[test]
fn flowindent_follows_a_thread_to_another_cpu() {
    let document = open(
        "CPU FUNCTION\n  0  -> a\n  0    -> b\n  1      -> c\n  1      <- c\n  1    <- b\n  1    -> d\n  0  -> e\n",
    );
    assert_eq!(samples(&document, 0), ["a 1", "a;b 1", "a;b;c 1", "a;d 1", "e 1"]);
    assert_warns(&document, "another CPU");
}

#[test]
fn other_tools_are_refused_by_name() {
    let log = "SYSCALL(args) \t\t = return\nopen(\"a\\0\", 0x0)\t\t = -1 Err#2\n   4 lines\n\
               close(0x3)\t\t = 0 0\nmmap(0x0)\t\t = 0x1000 0\n";
    assert_refused(load(log.as_bytes()), "dtruss");
    let summary = open(&format!("{log}\nCALL      COUNT\nopen          1\nclose         2\n"));
    assert_eq!((totals(&summary), summary.warnings[0].lost_data), (vec![3], false));
    assert_refused(
        load(b"  msecs  : count  distribution\n  2 -> 3 : 5  |**  |\n  4 -> 7 : 9  |****|\n"),
        "BCC",
    );
    assert_refused(load(b"{\n  \"dtrace\": {\n    \"probes\": []\n  }\n}\n"), "-x oformat");
}

#[test]
fn a_run_without_data_says_so() {
    let error = |text: &str| load(text.as_bytes()).unwrap_err().message;
    assert!(
        error("dtrace: description 'tick-1s ' matched 1 probe\n^C\n").contains("no samples were recorded")
    );
    assert!(error(&format!("{RECORDS}  0  2  :END\n")).contains("no samples were recorded"));
    assert!(error("dtrace: failed to grab pid 7: no such process\n").contains("no such process"));
    assert!(error(&frames("a`f+0x1 < a`main+0x1")).starts_with("Line 1:"));
}

#[test]
fn other_text_is_not_read_as_dtrace() {
    for text in [
        "We met in 2019\nand the shop opened its doors in 2020\nbut we had to close it again in 2021\n",
        "Call `open` first.\n\n    1\n\nThen see lib`read.\n",
        "#define A    1\n#define B    2\n#define C    3\n",
        "a = 1\nb = 2\nc = 3\n",
        "name, count\na, 1\nb, 2\nc, 3\n",
        "2024-03-04 09:15:00 GET /a 200\n2024-03-04 09:15:01 GET /b 301\n2024-03-04 09:15:02 GET /c 404\n",
        "1\n2\n3\n",
        "# mounts\n# of this\n# machine\nproc  /proc  defaults  0  0\nsys   /sys   defaults  0  0\n",
        "app  71  1.5: cpu/mem-loads/P:  4040  L1 hit        37\n\t  4005d0 f (/app)\n",
        "main;a 1\nmain;b 2\nmain;c 3\n",
        "Attaching 1 probe...\n@[a]: 1\n@[b]: 2\n@[c]: 3\n",
        "app 71 1.5: cycles:\n\t  4005d0 f+0x1 (/app)\n\t  4005e0 main+0x2 (/app)\n",
    ] {
        assert!(!load(text.as_bytes()).is_ok_and(|document| document.format == "dtrace"), "{text}");
    }
}

#[test]
fn a_deep_stack_is_read_whole() {
    let document = clean(&format!("{}{}", frames("a`f+0x1").repeat(100_000), value(3)));
    assert_eq!(samples(&document, 0)[0].matches('f').count(), 100_000);
}

/// Lines of every kind in any order, after enough of a start that they are parsed as they arrive.
fn jumble() -> impl Strategy<Value = String> {
    let mut lines =
        vec![row("a", 3), row("", 1), row("TOTAL", 3), value(2), histogram(&[("< 1", 1), ("1", 2)])];
    lines.extend(["a`f+0x1", "jit", "[ a.py:1 (f) ]", "[ ]"].map(frames));
    lines.extend([DISTRIBUTION.to_owned(), RECORDS.to_owned()]);
    let others = "|  key|b 4|7|Title:|A  B  C|PID  N|x  1  2 3%|  0  1  :tick-1s|  0  1  f:entry|0 -> f|0 <- f|^C|\
                  [CPU 1]|key min .-. max x count|key -- Distribution -- count";
    lines.extend(
        others.split('|').chain(["  4 |@ 1", "k 0 :X: 1 | 2", "| 2"]).map(|line| format!("{line}\n")),
    );
    let start = format!("{RECORDS}{}", format!("{:999}\n", "").repeat(66));
    prop::collection::vec(prop::sample::select(lines), 0..40)
        .prop_map(move |lines| start.clone() + &lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_change_nothing_and_costs_add_up(text in jumble(), size in 1_usize..200, lost in 0_usize..30) {
        let bytes = &text.as_bytes()[..text.len() - lost];
        let mut loader = Loader::default();
        let pushed = bytes.chunks(size).try_for_each(|chunk| loader.push(chunk)).and_then(|()| loader.end_file());
        let whole = load(bytes);
        prop_assert_eq!(&pushed.and_then(|()| loader.finish()), &whole);
        if let Ok(document) = whole {
            for section in 0..document.sections.len() as u32 {
                let top = testing::top(&document, &Scope { section, ..Scope::default() }, Grouping::Function).unwrap();
                prop_assert_eq!(top.rows.iter().map(|row| row.self_cost.value).sum::<i64>(), top.total.value);
            }
        }
    }

    #[test]
    fn a_prefix_never_counts_more_than_the_whole(length in 0..EXAMPLE.len()) {
        if let Ok(document) = load(&EXAMPLE.as_bytes()[..length]) {
            let (part, whole) = (totals(&document), totals(&open(EXAMPLE)));
            prop_assert!(part.len() <= whole.len() && part.iter().zip(whole).all(|(part, whole)| *part <= whole));
        }
    }
}
