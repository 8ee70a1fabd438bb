use super::*;
#[test]
fn smoke() {
    for (n, s) in [
        (
            "a.c",
            "#include <stdio.h>\nint main(){int a,b;scanf(\"%d %d\",&a,&b);printf(\"%d\\n\",a+b);}",
        ),
        ("a.py", "print(sum(map(int,input().split())))"),
        (
            "a.java",
            "package x.y; public class 가 { public static void main(String[] a){var s=new java.util.Scanner(System.in);System.out.println(s.nextInt()+s.nextInt());}}",
        ),
        (
            "a.js",
            "const [a,b]=require('fs').readFileSync('/dev/stdin','utf8').split(' ').map(Number);console.log(a+b)",
        ),
    ] {
        let mut r = build(n, s).runner();
        assert_eq!(printed(r.run_cold(&job("1 2\n"))), "3");
        eprintln!("{:?}", r.run_cold(&job("1 2\n")));
        assert_eq!(printed(r.run(&job("1 2\n"))), "3");
    }
}
