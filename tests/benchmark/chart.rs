//! The plan times as an SVG bar chart.

use crate::measure::Times;
use crate::report::seconds;

type Figure = fn(&Times) -> f64;

const RIVALS: [(&str, &str); 2] = [("tfwasm", "#1f6feb"), ("Go framework", "#afb8c1")];
const PANELS: [(&str, Figure); 2] = [
    ("Wall time", |it| it.wall),
    ("Provider CPU", |it| it.provider_cpu),
];
const LABELS_WIDTH: usize = 200;
const PANEL_WIDTH: usize = 310;
const LONGEST_BAR: f64 = 240.0;
const TOP: usize = 72;
const ROW_HEIGHT: usize = 46;

/// Each pair of bars has its own scale, as the workloads differ a hundredfold.
pub fn draw(rows: &[(String, [Times; 2])]) -> String {
    let mut shapes = vec![text(
        16,
        26,
        "terraform plan with nothing to change (shorter is better)",
        "bold",
    )];
    for (index, (name, colour)) in RIVALS.into_iter().enumerate() {
        let x = LABELS_WIDTH + PANEL_WIDTH + 90 * index;
        shapes.extend([bar(x, 14, 14.0, colour), text(x + 20, 26, name, "normal")]);
    }
    for (row, (label, _)) in rows.iter().enumerate() {
        shapes.push(text(16, TOP + row * ROW_HEIGHT + 20, label, "normal"));
    }
    for (panel, (title, figure)) in PANELS.into_iter().enumerate() {
        let x = LABELS_WIDTH + panel * PANEL_WIDTH;
        shapes.push(text(x, TOP - 12, title, "bold"));
        for (row, (_, times)) in rows.iter().enumerate() {
            let values = times.each_ref().map(figure);
            for (rival, value) in values.into_iter().enumerate() {
                let y = TOP + row * ROW_HEIGHT + rival * 17;
                let width = (LONGEST_BAR * value / values[0].max(values[1])).max(1.0);
                shapes.push(bar(x, y, width, RIVALS[rival].1));
                shapes.push(text(
                    x + width as usize + 6,
                    y + 12,
                    &seconds(value),
                    "normal",
                ));
            }
        }
    }
    let width = LABELS_WIDTH + PANELS.len() * PANEL_WIDTH;
    let height = TOP + rows.len() * ROW_HEIGHT;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}

fn bar(x: usize, y: usize, width: f64, colour: &str) -> String {
    format!("<rect x='{x}' y='{y}' width='{width:.1}' height='14' fill='{colour}'/>")
}

fn text(x: usize, y: usize, text: &str, weight: &str) -> String {
    format!("<text x='{x}' y='{y}' font-weight='{weight}'>{text}</text>")
}
