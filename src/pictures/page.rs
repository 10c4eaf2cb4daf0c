//! A page: one file, with no script and nothing to fetch. All text is escaped on its way in.

use std::fmt::Write;

const STYLE: &str = "body{font:16px/1.45 system-ui,sans-serif;max-width:960px;margin:2em auto;padding:0 1em;color:#222;background:#fff}\
svg{max-width:100%;height:auto}table{border-collapse:collapse;font-size:14px;width:100%}\
td,th{text-align:left;padding:2px 10px 2px 0;border-bottom:1px solid #e6e6e6;overflow-wrap:anywhere}\
tr.wrong td{background:#fdeee3}li{white-space:pre-line}";

pub(super) struct Page(String);

/// The cells of a table's row, and whether it is marked as a mistake.
pub(super) type Row = (Vec<String>, bool);

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Page {
    pub fn new(title: &str) -> Self {
        let title = escape(title);
        Self(format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1>\n"
        ))
    }

    pub fn element(&mut self, tag: &'static str, text: &str) {
        _ = writeln!(self.0, "<{tag}>{}</{tag}>", escape(text));
    }

    /// A picture under its title and its explanation.
    pub fn figure(&mut self, title: &str, explanation: &str, svg: &str) {
        self.element("h2", title);
        self.element("p", explanation);
        self.picture(svg);
    }

    pub fn picture(&mut self, svg: &str) {
        self.0 += svg;
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.0 += "<ul>\n";
        items.into_iter().for_each(|item| self.element("li", &item));
        self.0 += "</ul>\n";
    }

    pub fn table(&mut self, header: &[&'static str], rows: &[Row]) {
        _ = writeln!(self.0, "<table>\n<tr><th>{}</th></tr>", header.join("</th><th>"));
        for (cells, is_wrong) in rows {
            let class = if *is_wrong { " class=\"wrong\"" } else { "" };
            let cells: Vec<String> = cells.iter().map(|cell| escape(cell)).collect();
            _ = writeln!(self.0, "<tr{class}><td>{}</td></tr>", cells.join("</td><td>"));
        }
        self.0 += "</table>\n";
    }

    pub fn finish(self) -> String {
        self.0 + "</html>\n"
    }
}
