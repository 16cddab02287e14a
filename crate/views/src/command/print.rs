//! The command's reports. Text, Markdown and JSON have the same rows, in the order of the viewer's table.

use model::Result;
use query::Scope;
use query::runs::Portion;
use report::budget::{Budget, BudgetRequest, Outcome, Verdict};
use report::findings::Finding;
use report::writer::{Listed, Report, TableData, TextFormat, json};
use report::{Fact, api};
use serde::{Deserialize, Serialize};

use super::flags::{FlagRequest, GivenFlag, Output, Reading, apply_flags};
use crate::opened::{Opened, TREND};
use crate::overview::{overview, section_overview};
use crate::parts::{Choice, Context};
use crate::screen::{context, lay_out};
use crate::session::{RowsRequest, Session};
use crate::state::ViewState;
use crate::tables::PanelRows;
use crate::view::{processes, top, tree};

const ROWS_TO_READ: usize = 20;
const FUNCTIONS_OF_A_SERIES: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Info,
    #[default]
    Top,
    Diff,
    Trend,
    Check,
    /// The findings alone, and in a comparison the lines that were edited.
    Run,
}

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct PrintRequest {
    pub command: Command,
    pub state: ViewState,
    pub flags: Vec<GivenFlag>,
    pub format: TextFormat,
    /// How many rows. By default people get the first, and programs all.
    pub limit: Option<u32>,
    /// Names the files.
    pub title: String,
    /// Their sections and filters are those of the state and the flags.
    pub budgets: Vec<BudgetRequest>,
}

#[derive(Debug, Default, Serialize, ts_rs::TS)]
pub struct Printed {
    pub text: String,
    /// The worst of the budgets'.
    pub outcome: Option<Outcome>,
    pub warnings: Vec<String>,
    /// The source files whose lines it would print, if it had them.
    pub sources: Vec<String>,
}

impl Printed {
    fn findings(&mut self, session: &Session, findings: &[Finding]) -> Vec<Finding> {
        let lines =
            findings.iter().flat_map(|finding| &finding.route).filter_map(|frame| frame.link.line.clone());
        self.sources.extend(lines.map(|(file, _)| file));
        session.with_sources(findings)
    }
}

/// A result with what the command adds to it.
#[derive(Serialize)]
struct Extended<'a, T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'a [Finding]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<&'a Budget>,
}

pub fn print(session: &Session, request: &PrintRequest) -> Result<Printed> {
    let (mut printed, mut budgets) = (Printed::default(), Vec::new());
    for budget in &request.budgets {
        let ViewState { section, against: baseline_section, .. } = request.state;
        let budget = BudgetRequest {
            section,
            baseline_section,
            filter: Some(filter(session, request)?),
            ..budget.clone()
        };
        budgets.push(if request.command == Command::Trend {
            session.trend_budget(&budget)?
        } else {
            session.budget(&budget)?
        });
    }
    let text = match request.command {
        Command::Info => info(session, request, &mut printed)?,
        Command::Run => brief(session, request, &mut printed)?,
        Command::Check => check(request, &budgets),
        Command::Top | Command::Diff | Command::Trend => {
            tables(session, request, budgets.first(), &mut printed)?
        }
    };
    Ok(Printed { text, outcome: budgets.iter().map(|budget| budget.verdict.outcome).max(), ..printed })
}

/// What the flags keep, in any section.
fn filter(session: &Session, request: &PrintRequest) -> Result<query::Filter> {
    let (mut reading, shown) =
        (Reading::new(&request.state, &request.flags), Portion::of(request.state.section.unwrap_or(0)));
    match session.file_runs() {
        Some(runs) => reading.state = runs.state.clone(),
        None => reading.read_filters(&context(session, &request.state, Opened::One, shown)?.0)?,
    }
    Ok(context(session, &reading.state, Opened::One, shown)?.0.scope.filter)
}

fn verdicts(budget: &Budget) -> Vec<&Verdict> {
    budget
        .sections
        .as_ref()
        .map_or(vec![&budget.verdict], |sections| sections.iter().map(|it| &it.verdict).collect())
}

fn labelled(facts: &[Fact]) -> impl Iterator<Item = (String, String)> {
    facts.iter().map(|fact| (fact.label.clone(), fact.value.clone()))
}

fn check(request: &PrintRequest, budgets: &[Budget]) -> String {
    #[derive(Serialize)]
    struct Checked<'a> {
        passes: bool,
        budgets: Vec<OfMetric<'a>>,
    }
    #[derive(Serialize)]
    struct OfMetric<'a> {
        metric: &'a Option<String>,
        #[serde(flatten)]
        budget: &'a Budget,
    }
    if request.format != TextFormat::Json {
        return Report { verdicts: budgets.iter().flat_map(verdicts).collect(), ..Report::default() }
            .write(request.format);
    }
    let named =
        request.budgets.iter().zip(budgets).map(|(asked, budget)| OfMetric { metric: &asked.metric, budget });
    json(&Checked { passes: budgets.iter().all(|budget| budget.verdict.passes), budgets: named.collect() })
}

fn info(session: &Session, request: &PrintRequest, printed: &mut Printed) -> Result<String> {
    let (document, filter) = (&session.document, filter(session, request)?);
    let scopes = (0..document.sections.len() as u32).map(|section| Scope {
        section,
        filter: filter.clone(),
        ..Scope::default()
    });
    let found: Vec<_> = scopes
        .clone()
        .map(|scope| Ok(printed.findings(session, &session.findings(&scope)?)))
        .collect::<Result<_>>()?;
    if request.format == TextFormat::Json {
        let mut info = api::info(document);
        info.sections.iter_mut().zip(found).for_each(|(section, findings)| section.findings = Some(findings));
        return Ok(json(&info));
    }
    let header = overview(session);
    // The table of processes has the other commands.
    let details =
        header.details.into_iter().filter(|it| header.largest.is_none() || it.label != "Other command");
    let mut report = Report { title: request.title.clone(), ..Report::default() };
    report.facts.extend(
        [("Format".to_owned(), header.format)]
            .into_iter()
            .chain(header.command.map(|it| ("Command".to_owned(), it))),
    );
    report.facts.extend(details.map(|detail| (detail.label, detail.text)));
    let state = ViewState {
        section: header.largest.map(|it| it.0),
        view: Some(processes::VIEW.id.into()),
        ..ViewState::default()
    };
    let processes = header.largest.map(|_| PanelRows::new(session, &state, "processes-table")).transpose()?;
    report.tables.extend(processes.iter().map(|table| table.listed(session, usize::MAX)));
    for (scope, findings) in scopes.zip(&found) {
        let (shown, title) =
            (section_overview(document, &scope)?, &document.sections[scope.section as usize].title);
        let list = |choices: &[Choice], default: Option<&str>| {
            let mark = |it: &Choice| {
                if Some(it.value.as_str()) == default && choices.len() > 1 { " (default)" } else { "" }
            };
            choices.iter().map(|it| format!("{}{}", it.value, mark(it))).collect::<Vec<_>>().join(", ")
        };
        let lists = [
            ("Metrics".into(), list(&shown.metrics, Some(&shown.metric))),
            ("Views".into(), list(&shown.views, None)),
        ];
        let (title, facts) =
            (format!("Section {}: {title}", scope.section), labelled(&shown.facts).chain(lists).collect());
        report.sections.push(Report { title, facts, findings, ..Report::default() });
    }
    Ok(report.write(request.format))
}

fn brief(session: &Session, request: &PrintRequest, printed: &mut Printed) -> Result<String> {
    let (screen, Context { scope, overview, .. }) = lay_out(session, &request.state)?;
    screen.refusal.map_or(Ok(()), |refusal| Err(model::Error::new(refusal)))?;
    let found = match &overview.findings {
        Some(found) => printed.findings(session, found),
        None => printed.findings(session, &session.findings(&scope)?),
    };
    let edited = session.sources.iter().filter(|it| it.earlier.is_some() && it.earlier != it.text);
    let mut listings = Vec::new();
    for file in edited.map(|it| &it.file).filter(|_| overview.views.iter().any(|view| view.value == "lines"))
    {
        let state =
            ViewState { view: Some("lines".into()), line: Some((file.clone(), 1)), ..request.state.clone() };
        let listing = PanelRows::new(session, &state, "source-table")?;
        let is_edit = |row: &u32| {
            listing.rows.rows[*row as usize].code().is_some_and(|it| it.gutter.starts_with(['+', '-']))
        };
        listings.push((file, Vec::from_iter((0..listing.rows.rows.len() as u32).filter(is_edit)), listing));
    }
    let facts = labelled(&overview.facts).collect();
    let mut report = Report { title: request.title.clone(), facts, findings: &found, ..Report::default() };
    for (file, shown, listing) in listings.iter().filter(|it| !it.1.is_empty()) {
        let tables = vec![Listed { shown, ..listing.listed(session, ROWS_TO_READ) }];
        report.sections.push(Report {
            title: format!("Edited: {}", query::base_name(file)),
            tables,
            ..Report::default()
        });
    }
    Ok(report.write(request.format))
}

fn tables(
    session: &Session,
    request: &PrintRequest,
    budget: Option<&Budget>,
    printed: &mut Printed,
) -> Result<String> {
    let &PrintRequest { command, format, .. } = request;
    let mut state = request.state.clone();
    // Of several pairs of sections, the rows are those of the first that does not pass.
    let sections = budget.and_then(|budget| budget.sections.as_deref()).filter(|_| command == Command::Diff);
    let paired =
        sections.into_iter().flatten().filter(|it| it.section.is_some() && it.baseline_section.is_some());
    if let Some(listed) = paired.min_by_key(|it| it.verdict.passes).or(sections.and_then(<[_]>::first)) {
        (state.section, state.against) = (listed.section, listed.baseline_section);
    }
    let trend = (command == Command::Trend).then(|| ("view".to_owned(), TREND.to_owned()));
    let flags = request.flags.iter().cloned().chain(trend).collect();
    let applied = apply_flags(session, &FlagRequest { state, flags, output: Output::Table })?;
    printed.warnings.extend(applied.warnings);
    let (screen, context) = lay_out(session, &applied.state)?;
    let is_data = format == TextFormat::Json && screen.panel(top::WITH_UNCHANGED).is_ok();
    let table =
        PanelRows::new(session, &applied.state, if is_data { top::WITH_UNCHANGED } else { &applied.panel })?;
    let is_listing = table.rows.rows.first().is_some_and(|row| row.code().is_some());
    let is_whole = is_listing || applied.panel == tree::WHOLE;
    let limit = request.limit.map(|limit| limit as usize).unwrap_or(match command {
        _ if is_whole || matches!(format, TextFormat::Csv | TextFormat::Json) => usize::MAX,
        Command::Trend => FUNCTIONS_OF_A_SERIES,
        _ => ROWS_TO_READ,
    });
    let (listed, Context { scope, overview, opened, .. }) = (table.listed(session, limit), &context);
    let found = overview.findings.as_deref().filter(|_| command != Command::Top);
    let found = found.map(|found| printed.findings(session, found));
    let found = found.as_deref();
    if format == TextFormat::Json {
        let (by, places) = (Some(top::grouping(&context)), Some(listed.rows().to_vec()));
        let against = opened.against().unwrap_or_default();
        let rows = RowsRequest { scope: scope.clone(), against, by, limit: None, places, sizes: None };
        return Ok(match (opened, screen.view == top::VIEW.id) {
            (Opened::One, true) => json(&session.top(&rows)?),
            (Opened::Pair(_), true) => {
                json(&Extended { result: session.compare(&rows)?, findings: None, budget })
            }
            (Opened::Series, _) if command == Command::Trend => {
                let rows = RowsRequest { limit: request.limit, sizes: applied.state.sizes.clone(), ..rows };
                json(&Extended { result: session.trend(&rows)?, findings: None, budget })
            }
            _ => json(&Extended { result: TableData::new(&listed), findings: found, budget }),
        });
    }
    let runs = (command == Command::Trend && applied.state.sizes.is_none())
        .then(|| PanelRows::new(session, &applied.state, "runs-table"))
        .transpose()?;
    let mut report = Report { title: table.rows.title.clone(), ..Report::default() };
    report.tables.extend(runs.iter().map(|runs| runs.listed(session, usize::MAX)).chain([listed]));
    if let Some(found) = found {
        let metric = overview.metrics.iter().find(|it| it.value == overview.metric).map_or("", |it| &it.text);
        let which =
            sections.and(opened.against()).map(|it| format!(", section {} → {}", it.section, scope.section));
        report.title = format!("{metric}: {}{}", request.title, which.unwrap_or_default());
        (report.facts, report.findings) = (labelled(&overview.facts).collect(), found);
        report.verdicts = budget.map(verdicts).unwrap_or_default();
    }
    Ok(report.write(format))
}
