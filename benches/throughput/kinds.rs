//! Functions beside programs with a `main`, and interactive problems beside a loop that starts
//! both programs for each case.

use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};

use anyhow::{Result, ensure};

use super::{TIME, banrye, command_for, output, programs};

const CALL: &str = "call best(A)\nN in 1..10\nA[N] in -1000..1000\n";

const FUNCTION_REFERENCE: &str = "int best(vector<int>& a) {
    int best = -1e9, n = a.size();
    for (int i = 0; i < n; i++)
        for (int j = i, sum = 0; j < n; j++) best = max(best, sum += a[j]);
    return best;
}";

/// In the order of `programs::SOLUTIONS`.
const FUNCTIONS: [&str; 4] = [
    "class Solution {
public:
    int best(vector<int>& a) {
        int here = 0, best = -1e9;
        for (int x : a) best = max(best, here = max(here + x, x));
        return best;
    }
};",
    "class Solution:
    def best(self, a: List[int]) -> int:
        return max(accumulate(a, lambda here, x: max(here + x, x)))
",
    "class Solution {
    public int best(int[] a) {
        int here = 0, best = Integer.MIN_VALUE;
        for (int x : a) best = Math.max(best, here = Math.max(here + x, x));
        return best;
    }
}",
    "var best = function (a) {
    let here = 0;
    return Math.max(...a.map((x) => (here = Math.max(here + x, x))));
};",
];

/// A number below 1,024 is found with ten questions. The seed only makes the cases differ.
const SECRET: &str = "x in 0..1023, seed in 1..1e9\n";

const INTERACTOR: &str = r#"#include <fstream>
#include <iostream>
int main(int, char** argv) {
    int x, guess;
    std::ifstream(argv[1]) >> x;
    for (int asked = 0; asked < 10 && std::cin >> guess; asked++) std::cout << (x >= guess) << std::endl;
    return !(std::cin >> guess) || guess != x;
}"#;

const GUESSERS: [&str; 4] = [
    "#include <iostream>
int main() {
    int x = 0, is_in;
    for (int bit = 512; bit; bit /= 2) std::cout << x + bit << std::endl, std::cin >> is_in, x += is_in * bit;
    std::cout << x << std::endl;
}",
    "x = 0
for bit in range(9, -1, -1):
    print(x + (1 << bit), flush=True)
    x += int(input()) << bit
print(x, flush=True)
",
    "import java.io.*;
public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int x = 0;
        for (int bit = 512; bit > 0; bit /= 2) {
            System.out.println(x + bit);
            x += Integer.parseInt(in.readLine()) * bit;
        }
        System.out.println(x);
    }
}",
    r#"const lines = require("readline").createInterface({ input: process.stdin });
let x = 0, bit = 512;
console.log(`${bit}`);
lines.on("line", (line) => {
    x += line * bit;
    bit >>= 1;
    console.log(`${x + bit}`);
    if (!bit) process.exit(0);
});"#,
];

pub fn run() -> Result<()> {
    for (name, text) in [
        ("call.spec", CALL),
        ("function.cpp", FUNCTION_REFERENCE),
        ("secret.spec", SECRET),
        ("secret", "700 1\n"),
        ("jury.cpp", INTERACTOR),
    ] {
        fs::write(name, text)?;
    }
    output(&["g++", "-O2", "-o", "jury", "jury.cpp"])?;
    println!(
        "{:<8}{:>9}{:>10}{:>8}{:>9}{:>13}{:>8}",
        "", "main", "function", "ratio", "afresh", "interactive", "ratio"
    );
    for (index, (language, file, source)) in programs::SOLUTIONS.into_iter().enumerate() {
        fs::write(file, source)?;
        let main = banrye(&["input.spec", file, "--against", "reference.cpp"], "1")?;
        fs::write(file, FUNCTIONS[index])?;
        let function = banrye(&["call.spec", file, "--against", "function.cpp"], "1")?;
        fs::write(file, GUESSERS[index])?;
        let afresh = afresh(&command_for(language, file)?)?;
        let warm = banrye(&["secret.spec", file, "--interactor", "jury.cpp"], "1")?;
        println!(
            "{language:<8}{main:>9.0}{function:>10.0}{:>7.2}x{afresh:>9.0}{warm:>13.0}{:>7.1}x",
            function / main,
            warm / afresh
        );
    }
    Ok(())
}

/// Joins the two programs directly, and pays nothing for generating a case.
fn afresh(solution: &[String]) -> Result<f64> {
    let (start, mut cases) = (Instant::now(), 0.0);
    while start.elapsed() < TIME / 2 {
        let ((hears, asks), (listens, replies)) = (io::pipe()?, io::pipe()?);
        let mut interactor =
            Command::new("./jury").arg("secret").stdin(hears).stdout(replies).spawn()?;
        Command::new(&solution[0])
            .args(&solution[1..])
            .stdin(listens)
            .stdout(asks)
            .stderr(Stdio::null())
            .status()?;
        ensure!(interactor.wait()?.success(), "the interactor refuses {solution:?}");
        cases += 1.0;
    }
    Ok(cases / start.elapsed().as_secs_f64())
}
