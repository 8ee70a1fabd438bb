//! Drives the real binary in throwaway folders.

mod built_in;
mod described;
mod folders;
mod inputs;
mod manual;
mod misbehaviour;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const BANRYE: &str = env!("CARGO_BIN_EXE_banrye");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

const LIST: &str = "N in 1..1000\nA[N] in -1e9..1e9\n";
const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
/// Wrong where a value comes twice.
const SUM_OF_SET: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";

struct Folder(TempDir);

#[derive(Debug)]
struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell that has `banrye` on its path, and no settings of the user's.
    fn shell(&self, line: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BANRYE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
            .env("PATH", path)
            .env("PROJECT", PROJECT)
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
            .env("BANRYE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("BANRYE_CONFIG", "/dev/null");
        command
    }

    fn run(&self, line: &str) -> Output {
        let output = self.shell(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// What a command prints, given that it exits with `code`.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.code, code, "{line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.expect(code, &format!("{line} --json"))).unwrap()
    }

    /// The input of the counterexample that a command finds.
    #[track_caller]
    fn counterexample(&self, verdict: &str, line: &str) -> String {
        let report = self.json(1, line);
        assert_eq!(report["verdict"], verdict, "{report}");
        report["counterexample"]["input"].as_str().unwrap().to_owned()
    }

    /// Checks that a command could not run, and said why.
    #[track_caller]
    fn refuses(&self, line: &str, why: &str) {
        let output = self.run(line);
        assert!(output.code == 2 && output.stderr.contains(why), "{line}\n{output:#?}");
    }
}
