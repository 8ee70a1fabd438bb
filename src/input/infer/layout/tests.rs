use super::*;

fn texts(samples: &[&str]) -> Vec<String> {
    let samples: Vec<_> = samples.iter().map(|sample| sample.as_bytes()).collect();
    layouts(&samples).iter().map(|layout| layout.sketch.to_string()).collect()
}

#[track_caller]
fn assert_likeliest(samples: &[&str], expected: &str) {
    assert_eq!(texts(samples)[0], expected);
}

#[test]
fn a_row_is_as_long_as_an_earlier_value() {
    assert_likeliest(&["3\n7 -1 9\n", "2\n5 5\n"], "v1 in 2..3\nv2[v1] in -1..9\n");
}
