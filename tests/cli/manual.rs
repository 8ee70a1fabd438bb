//! Runs what the manual shows.
//!
//! A block fenced with `file=NAME` becomes that file. A `spec` block must generate valid cases. In
//! a `console` block each `$` line is run, and the lines under it must appear in what it prints.

use super::*;

/// Counts and times differ from run to run, and so does the path of the program.
fn steady(line: &str) -> String {
    let line = line.split(", shrunk from").next().unwrap();
    let varies = ["seed", " ms", " cases", " inputs"].iter().any(|word| line.contains(word));
    let masked = line
        .split_whitespace()
        .map(|word| if varies && word.contains(|c: char| c.is_ascii_digit()) { "#" } else { word });
    let line = masked
        .collect::<Vec<_>>()
        .join(" ")
        .replace("target/release/", "")
        .replace("# case ", "# cases ");
    line.trim_end_matches('.').to_owned()
}

fn run_session(folder: &Folder, session: &str) -> Result<(), String> {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let output =
            folder.run(&format!("({}) 2>&1", command.replace("cargo run --release --", "banrye")));
        assert!(output.code < 2 || shown.starts_with("error"), "{command}\n{}", output.stdout);
        let mut printed = output.stdout.lines().map(steady);
        let mut shown = shown.lines().filter(|line| line.trim() != "...");
        if let Some(line) = shown.find(|line| !printed.any(|printed| printed == steady(line))) {
            return Err(format!("{command}\ndoes not print\n{line}\nbut\n{}", output.stdout));
        }
    }
    Ok(())
}

/// How many blocks of the page were checked.
fn check(page: &Path) -> Result<usize, String> {
    let folder = Folder::with(&[]);
    folder.expect(0, "cp -r \"$PROJECT/examples\" .");
    let (text, mut checked) = (fs::read_to_string(page).unwrap(), 0);
    for (fence, block) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = fence.split_once(" file=") {
            folder.write(name, block);
        }
        if fence.starts_with("spec") {
            folder.write("shown.spec", block);
            folder.expect(0, "for seed in 1 2 3; do banrye gen shown.spec --seed $seed | banrye validate shown.spec --strict || exit 1; done");
        } else if fence == "console" {
            run_session(&folder, block)?;
        } else {
            continue;
        }
        checked += 1;
    }
    Ok(checked)
}

#[test]
fn the_commands_and_descriptions_in_the_manual_work_as_shown() {
    let docs =
        fs::read_dir(Path::new(PROJECT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "README.ko.md"].map(|name| Path::new(PROJECT).join(name));
    let pages = docs
        .chain(readmes)
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let checked = pages.map(|page| check(&page).unwrap_or_else(|why| panic!("{why}")));
    assert!(checked.sum::<usize>() > 20);
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_completion() {
    let folder = Folder::with(&[]);
    let completions = folder.expect(0, "banrye completions bash");
    for command in [
        "stress",
        "judge",
        "gen",
        "solve",
        "validate",
        "shrink",
        "show",
        "cover",
        "describe",
        "new",
        "completions",
    ] {
        let help = folder.expect(0, &format!("banrye {command} --help"));
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("banrye {command} "))),
            "{help}"
        );
        assert!(completions.contains(&format!("banrye,{command})")));
    }
}
