use unicode_width::UnicodeWidthStr;

use super::*;

const HOSTILE: &str = "</script><img src=x onerror=\"alert(1)\">&amp;\x1b[2J";

fn plain(picture: &Picture, width: usize) -> String {
    let text = anstream::adapter::strip_str(&picture.to_terminal(width)).to_string();
    // A coloured tile keeps its blank at the end of a line.
    text.replace(" \n", "\n")
}

fn still(figure: Figure) -> Picture {
    Picture { steps: vec![Step { caption: "A".into(), figure }], legend: Vec::new() }
}

fn grid(height: usize, width: usize, text: impl Fn(usize, usize) -> String) -> Figure {
    let tile = |row, column| Tile::new(text(row, column), Colour::distinct(row + column));
    let rows = (0..height).map(|row| (0..width).map(|column| tile(row, column)).collect());
    Figure::Grid { rows: rows.collect() }
}

/// Vertices are numbered from 1.
fn graph(vertices: usize, edges: &[(usize, usize)], directed: bool) -> Figure {
    let edge = |&(from, to): &(usize, usize)| Edge { from: from - 1, to: to - 1, label: None };
    let vertices = (1..=vertices).map(|vertex| vertex.to_string()).collect();
    Figure::Graph { vertices, edges: edges.iter().map(edge).collect(), directed }
}

fn page(pictures: &[Picture], text: &str) -> String {
    let (title, summary, input) = (text.to_owned(), text.to_owned(), text.as_bytes());
    Page { title, summary, input, outputs: vec![(text.to_owned(), input)], pictures }.to_html()
}

/// A picture with `text` in every place that takes one.
fn picture_of(text: &str) -> Picture {
    let edges = vec![Edge { from: 0, to: 1, label: Some(text.into()) }];
    let figures = [
        grid(1, 1, |_, _| "a".into()),
        grid(1, 1, |_, _| text.into()),
        Figure::Graph { vertices: vec![text.into(); 2], edges, directed: true },
    ];
    Picture {
        steps: figures.map(|figure| Step { caption: text.into(), figure }).into(),
        legend: vec![(Tile::new(text.to_owned(), Colour::Red), text.into())],
    }
}

fn ring_of_cheese() -> Picture {
    let rows = ["000000", "011110", "010110", "011110", "000000"];
    builtin::cheese(6, &rows.concat().bytes().map(|bit| (bit - b'0').into()).collect::<Vec<_>>())
}

/// A 50×50 garden that is one winding path, with both fluids at one end.
fn winding_garden() -> Picture {
    let is_land = |row: usize, column| row.is_multiple_of(2) || column == [49, 0][row / 2 % 2];
    let mut cells: Vec<_> = (0..2500).map(|at| i64::from(is_land(at / 50, at % 50))).collect();
    cells[..2].fill(2);
    builtin::garden(50, &cells, 1, 1)
}

#[test]
fn cheese_reads_without_colour_and_its_hours_stand_side_by_side() {
    let expected = "\
hour 1: 10 melt   hour 2: 1 melts   all gone
. . . . . .       . . . . . .       . . . . . .
. * * * * .       . . . . . .       . . . . . .
. * o # * .       . . . * . .       . . . . . .
. * * * * .       . . . . . .       . . . . . .
. . . . . .       . . . . . .       . . . . . .

.  air   o  hole   #  cheese   *  melting
";
    assert_eq!(plain(&ring_of_cheese(), 80), expected);
    assert_ne!(ring_of_cheese().to_terminal(80), expected);
}

#[test]
fn garden_shows_the_best_placement_up_to_its_flowers() {
    let drawn = plain(&builtin::garden(3, &[2, 1, 2, 0, 0, 2], 1, 1), 80);
    let expected = "\
0 s: 0 flowers   1 s: 1 flower
G . R            G * R
~ ~ o            ~ ~ R
";
    assert!(drawn.starts_with(expected), "{drawn}");
}

#[test]
fn numbers_and_wide_characters_line_up() {
    let texts = [["7", "-12"], ["가", "100"]];
    let picture = still(grid(2, 2, |row, column| texts[row][column].into()));
    assert_eq!(plain(&picture, 80), "A\n  7 -12\n 가 100\n");
}

#[test]
fn nothing_is_wider_than_the_terminal() {
    let path: Vec<_> = (1..300).map(|vertex| (vertex, vertex + 1)).collect();
    let wheel: Vec<_> = (2..300).map(|vertex| (1, vertex)).chain(path.clone()).collect();
    let pictures = [
        ring_of_cheese(),
        picture_of(HOSTILE),
        still(grid(3, 200, |row, column| (row * column).to_string())),
        still(graph(300, &path, false)),
        still(graph(300, &wheel, true)),
    ];
    for width in [24, 37, 80, 120] {
        for drawn in pictures.iter().map(|picture| plain(picture, width)) {
            assert!(drawn.lines().all(|line| line.width() <= width), "{width}:\n{drawn}");
        }
    }
}

#[test]
fn a_forest_is_indented() {
    let forest = graph(8, &[(2, 1), (1, 3), (2, 4), (5, 2), (7, 8)], false);
    let expected = "A\n1\n├─ 2\n│  ├─ 4\n│  └─ 5\n└─ 3\n7\n└─ 8\n6\n";
    assert_eq!(plain(&still(forest), 80), expected);
}

#[test]
fn a_directed_tree_hangs_from_its_root_whichever_way_it_points() {
    assert_eq!(plain(&still(graph(3, &[(3, 1), (3, 2)], true)), 80), "A\n3\n├→ 1\n└→ 2\n");
    assert_eq!(plain(&still(graph(3, &[(1, 3), (2, 3)], true)), 80), "A\n3\n├← 1\n└← 2\n");
}

#[test]
fn other_graphs_list_every_edge() {
    let edges = [(1, 2), (1, 2), (3, 3), (3, 1)];
    assert_eq!(plain(&still(graph(3, &edges, true)), 80), "A\n1 → 2, 2\n2\n3 → 3, 1\n");
    assert_eq!(plain(&still(graph(3, &edges, false)), 80), "A\n1 ─ 2, 2, 3\n2 ─ 1, 1\n3 ─ 3, 1\n");
}

#[test]
fn what_is_too_large_is_drawn_in_part_and_says_so() {
    let path: Vec<_> = (1..100_000).map(|vertex| (vertex, vertex + 1)).collect();
    let pictures = [still(grid(300, 300, |_, _| "#".into())), still(graph(100_000, &path, false))];
    assert!(plain(&pictures[0], 80).ends_with("(the top left 100×80 of 300×300)\n"));
    assert!(plain(&pictures[1], 80).ends_with("(100 of 100000 vertices, 99 of 99999 edges)\n"));

    let html = page(&pictures, &"x".repeat(100_001));
    assert!(html.contains("(the top left 200×200 of 300×300)"));
    assert!(html.contains("(150 of 100000 vertices, 149 of 99999 edges)"));
    assert!(html.contains("(the first 100000 of 100001 bytes)"));
}

#[test]
fn a_long_simulation_skips_to_its_end_in_a_terminal_and_makes_a_small_page() {
    let garden = winding_garden();
    assert!(garden.steps.len() > 1200);
    let drawn = plain(&garden, 120);
    assert!(drawn.lines().count() < 300 && drawn.contains("steps are left out"), "{drawn}");
    assert!(drawn.contains(&garden.steps.last().unwrap().caption));
    assert!(page(&[garden], "").len() < 300_000);
}

#[test]
fn empty_figures_can_be_drawn() {
    let figures = [grid(0, 0, |_, _| "".into()), grid(2, 0, |_, _| "".into()), graph(0, &[], true)];
    let pictures = figures.map(still);
    assert!(pictures.iter().all(|picture| plain(picture, 0).trim().len() <= "…".len()));
    assert_eq!(page(&pictures, "").matches("<figure>").count(), 3);
    assert_eq!(Picture::default().to_terminal(80), "");
}

#[test]
fn users_text_stays_text() {
    assert!(!picture_of("\x1b[2J").to_terminal(80).contains("\x1b[2J"));
    let tags = |text| page(&[picture_of(text)], text).matches(['<', '"']).count();
    assert_eq!(tags(HOSTILE), tags("harmless"));
}

#[test]
fn shades_deepen_over_any_range() {
    let shades = [i64::MIN, 0, i64::MAX].map(|value| Colour::shade(value, i64::MIN..=i64::MAX));
    assert_eq!(shades, [0, 3, 5].map(Colour::Shade));
    assert_eq!(Colour::shade(7, 7..=7), Colour::Shade(0));
}

#[test]
fn a_mesh_is_laid_out_flat() {
    let across = (0..36).filter(|at| at % 6 < 5).map(|at| [at, at + 1]);
    let edges: Vec<_> = across.chain((0..30).map(|at| [at, at + 6])).collect();
    let points = placement::by_stress(36, &edges);
    for (a, b) in (0..36).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let gap = (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
        assert_eq!(gap < 1.85, edges.contains(&[b, a]), "{a} and {b} are {gap} apart");
    }
}

/// Works the page as a user would, and replaces it by what it saw.
const DRIVER: &str = r#"<script type="module">
const seen = [];
const figure = document.querySelector("figure"), slider = figure.querySelector("input");
for (const step of [1, 2, 0]) {
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  const row = figure.querySelector(".grid").children[2];
  seen.push(figure.querySelector("figcaption").innerText, row.textContent);
}
navigator.clipboard.writeText = async (text) => seen.push(text);
document.querySelector("button").click();
seen.push(document.querySelectorAll("pre")[1].textContent, `${document.images.length} images`);
document.body.textContent = `SEEN${new TextEncoder().encode(JSON.stringify(seen))}SEEN`;
</script>"#;

#[test]
#[ignore = "needs chromium on PATH"]
fn in_a_browser_the_slider_steps_the_button_copies_and_output_stays_text() {
    let text = format!("\n치즈\r\n{HOSTILE}");
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("page.html");
    std::fs::write(&path, page(&[ring_of_cheese(), picture_of(HOSTILE)], &text) + DRIVER).unwrap();

    let output = std::process::Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--dump-dom"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        // Chromium refuses to start its sandbox as root.
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", dir.path().join("profile").display()))
        .arg(path)
        .output()
        .expect("chromium on PATH");
    let dom = String::from_utf8_lossy(&output.stdout);
    let bytes = dom.split("SEEN").nth(1).unwrap_or_else(|| panic!("no report in {output:?}"));
    let bytes: Vec<u8> = bytes.split(',').map(|byte| byte.parse().expect(&dom)).collect();

    let steps = ["hour 2: 1 melts", "...*..", "all gone", "......", "hour 1: 10 melt", ".*o#*."];
    let texts = [&text, &crate::engine::display::printable(text.as_bytes()), "0 images"];
    let seen: Vec<String> = serde_json::from_slice(&bytes).unwrap();
    assert_eq!(seen, [&steps[..], &texts].concat());
}
