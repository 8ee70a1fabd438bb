use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use super::*;

fn folder_of(names: &str) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in names.split_whitespace() {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    dir
}

fn read_with_metadata(yaml: impl AsRef<[u8]>) -> Result<Folder> {
    let dir = folder_of("correct_a.cpp correct_b.cpp");
    fs::write(dir.path().join("metadata.yaml"), yaml).unwrap();
    Folder::read(dir.path())
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn names<'a>(sources: impl IntoIterator<Item = &'a ProgramFile>) -> Vec<&'a str> {
    sources.into_iter().map(|source| name(&source.path)).collect()
}

#[test]
fn programs_get_their_roles_from_their_names() {
    let dir = folder_of(
        "input.spec reference.hs correct_느림.py correct.v2.cpp generator_a.cpp rejected.rs
         singlegen_1.py singlegen_1.py.out singlegen_2.py validator.cpp checker.py mine.cpp",
    );
    let folder = Folder::read(dir.path()).unwrap();
    assert_eq!(folder.description, Some(dir.path().join("input.spec")));
    assert_eq!(names(&folder.references), ["correct.v2.cpp", "correct_느림.py", "reference.hs"]);
    assert_eq!(names(&folder.generators), ["generator_a.cpp"]);
    assert_eq!(names(folder.rejected()), ["rejected.rs"]);
    assert_eq!(names(&folder.validators), ["validator.cpp"]);
    assert_eq!(names(&folder.checker), ["checker.py"]);
    let singles = folder.scripted.iter();
    let singles =
        singles.map(|test| (name(&test.generator.path), test.answer.as_deref().map(name)));
    assert_eq!(
        singles.collect::<Vec<_>>(),
        [("singlegen_1.py", Some("singlegen_1.py.out")), ("singlegen_2.py", None)]
    );
}

#[test]
fn cases_come_with_their_answers_and_samples_first() {
    let dir = folder_of(
        "extra.in sample_10.in sample_2.in sample_2.out testcase_1.in.txt testcase_1.out.txt
         testcase_2.txt x.int.in x.int.out",
    );
    let cases = Folder::read(dir.path()).unwrap().cases;
    let cases = cases.iter().map(|case| (name(&case.input), case.answer.as_deref().map(name)));
    let expected = [
        ("sample_2.in", Some("sample_2.out")),
        ("sample_10.in", None),
        ("extra.in", None),
        ("testcase_1.in.txt", Some("testcase_1.out.txt")),
        ("testcase_2.txt", None),
        ("x.int.in", Some("x.int.out")),
    ];
    assert_eq!(cases.collect::<Vec<_>>(), expected);
}

#[test]
fn backups_answers_and_build_products_are_neither_programs_nor_cases() {
    let dir = folder_of(
        "correct.cpp correct.cpp~ correct.cpp.bak correct.cpp.mine correct.cpp.1 #correct.cpp#
         .correct.cpp.swp ._a.in correct.o correct.out correct.txt correct_notes generator.h
         correct.dSYM/x references.bib validator_old.cpp a.in~ a.in.bak setup.ini testcase_1.out
         testcase_1.txt~ testcase_2.ans.txt testcase_maker.py",
    );
    let folder = Folder::read(dir.path()).unwrap();
    assert_eq!(names(&folder.references), ["correct.cpp"]);
    assert_eq!((folder.generators, folder.validators, folder.cases), (vec![], vec![], vec![]));
}

#[test]
fn an_executable_counts_only_without_its_source() {
    let dir = folder_of("correct correct.cpp validator");
    for name in ["correct", "validator"] {
        fs::set_permissions(dir.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let folder = Folder::read(dir.path()).unwrap();
    assert_eq!(names(&folder.references), ["correct.cpp"]);
    assert_eq!(names(&folder.validators), ["validator"]);
}

#[test]
fn two_checkers_are_an_error_that_names_both() {
    let error = Folder::read(folder_of("checker.cpp checker.py").path()).unwrap_err();
    assert!(error.to_string().contains("checker.cpp and checker.py"), "{error}");
}

#[test]
fn metadata_gives_limits_flags_and_languages_however_it_was_saved() {
    let yaml = "timeLimitMs: 1500\nmemoryLimitMb: 128\nisSpecialJudge: true\noutputOnly: true\n\
                codes:\n  correct_b.cpp: cpp14\ntitle: ";
    let windows = format!("\u{feff}{}치즈", yaml.replace('\n', "\r\n")).into_bytes();
    let cp949 = [yaml.as_bytes(), b"\xc4\xa1\xc1\xee"].concat();
    let utf16 = format!("\u{feff}{yaml}치즈").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows, cp949, utf16] {
        let folder = read_with_metadata(saved).unwrap();
        assert_eq!(folder.time_limit, Some(Duration::from_millis(1500)));
        assert_eq!(folder.memory_limit, Some(128 << 20));
        assert!(folder.special_judge && folder.output_only);
        let tags = folder.references.iter().map(|source| source.language.as_deref());
        assert_eq!(tags.collect::<Vec<_>>(), [None, Some("cpp14")]);
    }
}

#[test]
fn absent_and_zero_limits_are_no_limits() {
    for yaml in ["", "# nothing yet\n", "codes:\n", "timeLimitMs: 0\nmemoryLimitMb: 0\n"] {
        let folder = read_with_metadata(yaml).unwrap();
        assert_eq!((folder.time_limit, folder.memory_limit), (None, None), "{yaml}");
    }
}

#[test]
fn bad_metadata_is_an_error_with_its_file_and_line() {
    let error = format!("{:#}", read_with_metadata("title: a\ntimeLimitMs: 2s\n").unwrap_err());
    assert!(error.contains("metadata.yaml") && error.contains("line 2"), "{error}");
}

#[test]
fn testlib_is_found_beside_a_file_before_the_checkout() {
    let dir = folder_of("third_party/testlib/testlib.h t/1/a.cpp t/2/a.cpp t/2/testlib.h");
    let root = dir.path().canonicalize().unwrap();
    let found = |near| testlib_dir(&root.join(near));
    assert_eq!(found("t/1/a.cpp"), Some(root.join("third_party/testlib")));
    assert_eq!(found("t/2/a.cpp"), Some(root.join("t/2")));
    assert_eq!(found("t/2"), Some(root.join("t/2")));
    assert_eq!(testlib_dir(&folder_of("a.cpp").path().join("a.cpp")), None);
}

#[test]
fn an_ans_file_is_the_answer_even_beside_an_out_file() {
    let dir = folder_of("1.in 1.ans 2.in 2.ans 2.out 3.in.txt 3.ans.txt");
    let cases = Folder::read(dir.path()).unwrap().cases;
    let answers: Vec<_> =
        cases.iter().filter_map(|case| case.answer.as_deref()).map(name).collect();
    assert_eq!(answers, ["1.ans", "2.ans", "3.ans.txt"]);
}

#[test]
fn subfolders_add_their_samples() {
    let dir = folder_of(
        "1.in 1.out Example.in test/2.in test/2.out test/big.in test/sample-1.in
         tests/3.in tests/3.out tests/sample3.in samples/sample4.in sample/sample5.in old/sample6.in",
    );
    let cases = Folder::read(dir.path()).unwrap().cases;
    let inputs: Vec<_> = cases.iter().map(|case| name(&case.input)).collect();
    let samples = "Example.in 2.in sample-1.in sample3.in sample4.in sample5.in";
    assert_eq!(inputs.join(" "), format!("{samples} 1.in big.in"));
    assert_eq!(cases.iter().filter(|case| case.is_sample).count(), 6);
}

fn inputs_beside(dir: &TempDir, description: &str) -> String {
    let cases = Folder::beside(&dir.path().join(description)).unwrap().cases;
    assert!(cases.iter().all(|case| case.is_sample));
    let mut inputs: Vec<_> = cases.iter().map(|case| name(&case.input)).collect();
    inputs.sort_unstable();
    inputs.join(" ")
}

#[test]
fn a_lone_description_takes_every_sample_and_no_scratch_file() {
    let dir = folder_of("a.spec 1.in 1.ans big.in sample.in test/2.in test/2.out correct.cpp");
    assert_eq!(inputs_beside(&dir, "a.spec"), "1.in 2.in sample.in");
    assert_eq!(Folder::beside(&dir.path().join("a.spec")).unwrap().references, []);
}

#[test]
fn descriptions_that_share_a_folder_take_the_samples_named_after_them() {
    let dir = folder_of(
        "a.spec a2.spec input.spec a.in a.out A1.in A1.out a_sample.in a_big.in ab.in ab.out
         a2.in a2.out a21.in a21.out sample.in test/a-1.in test/a-1.out",
    );
    assert_eq!(inputs_beside(&dir, "a.spec"), "A1.in a-1.in a.in a21.in a_sample.in");
    assert_eq!(inputs_beside(&dir, "a2.spec"), "a2.in");
    assert_eq!(inputs_beside(&dir, "input.spec"), "ab.in sample.in");
}

#[test]
fn only_a_numbered_folder_under_boj_with_metadata_is_from_baekjoon() {
    let dir = folder_of("boj/1/metadata.yaml boj/2/a.in boj/x/metadata.yaml koi/1/metadata.yaml");
    let site = |path| Folder::read(&dir.path().join(path)).unwrap().site;
    assert_eq!(["boj/1", "boj/2", "boj/x", "koi/1"].map(site), [Some("boj"), None, None, None]);
}
