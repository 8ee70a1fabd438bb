use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions};
use super::output::{self, counted, say, shown};
use crate::cli::picture::{self, Page, Picture};
use crate::engine::display::excerpt;
use crate::input::case::{Case, decoded};
use crate::problem::Task;

/// Draw a case: its grids, trees and graphs, or a built-in problem step by step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye gen cheese | banrye show cheese
  banrye show garden fixtures/garden/5f3a9c.in --html garden.html")]
pub struct Show {
    #[command(flatten)]
    problem: ProblemOptions,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Write a web page instead
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Show {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        let mut files = Vec::from_iter(self.file.take());
        self.problem.hand_on(&mut files);
        ensure!(files.len() <= 1, "name one input: banrye show PROBLEM FILE");
        let task = self.problem.open(&RunOptions::default())?;
        let description = task
            .description
            .as_ref()
            .context("drawing needs a description, and there is no input.spec")?;
        let (name, bytes) = output::inputs(&files).next().context("there is no input")??;
        let case = description.read(&decoded(bytes)).map_err(|error| anyhow!("{name}:{error}"))?;
        let (input, pictures) = (case.to_bytes(), pictures(&task, &case));
        let answer =
            task.builtin.as_ref().and_then(|(_, problem)| problem.solution.call(&case).ok());
        let text = if let Some(path) = &self.html {
            let outputs = Vec::from_iter(
                answer.as_ref().map(|answer| ("Answer".to_owned(), answer.as_bytes())),
            );
            let summary = counted(case.size(), "value");
            write_page(
                path,
                &Page {
                    title: format!("{}: {name}", task.name),
                    summary,
                    input: &input,
                    outputs,
                    pictures: &pictures,
                },
            )?;
            format!("Wrote {}.", shown(path))
        } else if pictures.is_empty() {
            format!(
                "{}\n(there is no grid, tree or graph to draw)",
                excerpt(&input, None).trim_end()
            )
        } else {
            let drawn = pictures
                .iter()
                .map(|picture| picture.to_terminal(terminal_width()).trim_end().to_owned());
            drawn
                .chain(
                    answer
                        .map(|answer| format!("Answer: {}", answer.trim_end().replace('\n', " "))),
                )
                .collect::<Vec<_>>()
                .join("\n\n")
        };
        if json {
            output::json(&json!({ "text": anstream::adapter::strip_str(&text).to_string() }))
        } else {
            say(text)
        }
        .map(|()| Status::Passed)
    }
}

pub fn pictures(task: &Task, case: &Case) -> Vec<Picture> {
    task.builtin
        .as_ref()
        .map_or_else(|| picture::described(case), |(builtin, _)| vec![(builtin.picture)(case)])
}

pub fn terminal_width() -> usize {
    terminal_size::terminal_size().map_or(100, |(width, _)| width.0.into())
}

/// Replaces an earlier page, but no other file.
pub fn write_page(path: &Path, page: &Page) -> Result<()> {
    let is_replaceable =
        std::fs::read(path).map_or(true, |old| old.is_empty() || picture::is_page(&old));
    ensure!(
        is_replaceable,
        "{} exists and is not a page that Banrye wrote; name another file",
        shown(path)
    );
    std::fs::write(path, page.to_html()).with_context(|| format!("cannot write {}", shown(path)))
}
