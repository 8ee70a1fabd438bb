//! A site sets the comparison, the allowances and the compiler's flags.

use super::*;

const PRINTS_DEFINES: &str = r#"#include <stdio.h>
int main() {
#ifdef ONLINE_JUDGE
    printf("judge ");
#endif
#ifdef BOJ
    printf("boj ");
#endif
#ifdef ATCODER
    printf("atcoder ");
#endif
}"#;

fn defines(toolchains: &Toolchains, name: &str) -> String {
    printed(build_by(toolchains, name, PRINTS_DEFINES).runner().run_cold(&job("")))
}

#[test]
fn each_site_has_its_own_comparison_defines_and_allowances() {
    assert_eq!(toolchains().site(), &Site::default());
    for (name, compare, ignore_case, defined, allows_more) in [
        ("boj", "spaces", false, "judge boj", true),
        ("codeforces", "tokens", false, "judge", false),
        ("atcoder", "tokens", false, "judge atcoder", false),
        ("kattis", "tokens", true, "", false),
    ] {
        let site = toolchains().for_site(name).unwrap();
        assert_eq!(site.site(), &Site { compare: Some(compare.into()), ignore_case });
        assert_eq!([defines(&site, "a.c"), defines(&site, "a.cpp")], [defined; 2]);
        let python = build_by(&site, "a.py", DOUBLE_PYTHON);
        assert_eq!(python.allowance(LIMITS) != LIMITS, allows_more, "{name}");
    }
}

#[test]
fn java_gets_the_sites_properties() {
    let source = r#"class A { public static void main(String[] a) {
        System.out.print(System.getProperty("ONLINE_JUDGE") + " " + System.getProperty("BOJ")); } }"#;
    for (name, properties) in [("boj", "1 1"), ("codeforces", "true null")] {
        let program = build_by(&toolchains().for_site(name).unwrap(), "a.java", source);
        assert_eq!(printed(program.runner().run_cold(&job(""))), properties);
    }
}

#[test]
fn the_config_file_changes_a_site_and_adds_one() {
    let config = "languages.cpp.flags = '-DBOJ'
        sites.kattis.ignore_case = false
        [sites.school]
        allowances = false
        languages.c.flags = '-DATCODER'
        languages.python3.allowance.time_factor = 2";
    let kattis = configured(config).for_site("kattis").unwrap();
    assert_eq!(kattis.site(), &Site { compare: Some("tokens".into()), ignore_case: false });
    assert_eq!(defines(&kattis, "a.cpp"), "boj");

    let school = configured(config).for_site("school").unwrap();
    assert_eq!(defines(&school, "a.c"), "atcoder");
    let allowed = build_by(&school, "a.py", DOUBLE_PYTHON).allowance(LIMITS);
    assert_eq!(allowed, Limits { time: 2 * LIMITS.time, ..LIMITS });
}

#[test]
fn an_unknown_site_lists_the_known_ones() {
    let error = toolchains().for_site("baekjoon").unwrap_err().to_string();
    assert!(error.ends_with("the sites are atcoder, boj, codeforces, kattis"), "{error}");
}
