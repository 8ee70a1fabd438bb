//! The conditions to try. `$a`, `$b` and so on stand for names, in reading order.

/// How readily a guess is tried and believed.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// One of a few. It may stay although it explains only a part of some check.
    Usual,
    /// One of so many that some fit by chance.
    Rare,
    /// A rare one that only large cases may break. No other is tried on those.
    OnTotal,
}

pub struct Templates {
    pub usual: &'static [&'static str],
    pub rare: &'static [&'static str],
}

/// These two hold for each element of a list too.
pub const ON_A_NUMBER: Templates = Templates {
    usual: &["$a != 0"],
    rare: &[
        "$a % 2 = 0",
        "$a % 2 = 1",
        "prime($a)",
        "$a % 3 = 0",
        "$a % 4 = 0",
        "$a % 5 = 0",
        "$a % 10 = 0",
        "$a % 10 != 0",
        "2^62 % $a = 0",
    ],
};
pub const ON_TWO_NUMBERS: Templates = Templates {
    usual: &["$a != $b", "$a <= $b", "$a < $b", "$a >= $b", "$a > $b"],
    rare: &[
        "gcd($a, $b) = 1",
        "$a = $b",
        "abs($a) != abs($b)",
        "$a % 2 = $b % 2",
        "$a*$b % 2 = 0",
        "abs($a-$b) > 1",
    ],
};
pub const ON_A_LIST: Templates = Templates {
    usual: &["permutation($a)", "distinct($a)", "sorted($a)", "sorted(-$a)"],
    rare: &[
        "$a != index($a)",
        "$a <= index($a)",
        "$a < index($a)",
        "$a >= index($a)",
        "$a != index($a)-1",
        "$a != index($a)+1",
        "dag(index($a), $a)",
        "dag(index($a)-1, $a)",
        "dag(index($a)+1, $a)",
        "distinct(abs($a))",
        "$a[2..len($a)] != $a[1..len($a)-1]",
        "$a[2..len($a)] % $a[1..len($a)-1] = 0",
        "min($a) < max($a)",
        "count($a = max($a)) = 1",
        "sum($a) > 0",
        "sum($a) = 0",
        "sum($a) = 1",
        "sum($a) % 2 = 0",
        "sum($a) % len($a) = 0",
    ],
};
pub const ON_TWO_COLUMNS: Templates = Templates {
    usual: &[
        "distinct($a, $b)",
        "simple($a, $b)",
        "tree($a, $b)",
        "connected($a, $b)",
        "dag($a, $b)",
    ],
    rare: &[
        "sorted($a, $b)",
        "disjoint($a, $b)",
        "$a[2..len($a)] > $b[1..len($a)-1]",
        "$a[2..len($a)] >= $b[1..len($a)-1]",
        "noncollinear($a, $b)",
        "polygon($a, $b)",
        "convex($a, $b)",
        "counterclockwise($a, $b)",
        "clockwise($a, $b)",
    ],
};
/// `$b` is one value, or each of a list.
pub const ON_MEMBERS: Templates = Templates { usual: &["$b not in $a", "$b in $a"], rare: &[] };
pub const ON_A_GRID: Templates =
    Templates { usual: &["symmetric($a)", "permutation($a)", "distinct($a)"], rare: &[] };

pub const LENGTHS: &[&str] =
    &["$a", "$a-1", "2*$a", "$a+1", "2*$a+1", "2*$a-1", "3*$a", "$a*$a", "2^$a"];

// The rest are all rare.
pub const COMPARISONS: &[&str] = &["$a <= $b", "$a < $b", "$a = $b", "$a >= $b", "$a > $b"];
pub const ON_TWO_SIZES: &[&str] = &[
    "$b <= $a*($a-1)/2",
    "$b <= $a*($a-1)",
    "$b <= $a*$a",
    "$b >= $a-1",
    "$b <= $a/2",
    "$a <= $b/2",
    "$b <= 2*$a",
    "$b <= 2^$a",
    "$b < 2^$a",
    "$a % $b = 0",
    "$b % $a = 0",
];
/// Each of the three takes its turn as `$c`.
pub const ON_THREE_NUMBERS: &[&str] = &[
    "$c <= $a*$b",
    "$c < $a*$b",
    "$c <= $a+$b",
    "$c < $a+$b",
    "$a+$b-1 <= $c",
    "$a+$b <= $c",
    "$a+$b < $c",
    "$a+$b = $c",
    "$a*$b <= $c",
    "$c <= max($a, $b)",
];
pub const ON_TWO_POINTS: &[&str] =
    &["$a != $c or $b != $d", "$a = $c or $b = $d", "abs($a-$c)+abs($b-$d) = 1"];
pub const ON_A_LIST_AND_A_NUMBER: &[&str] =
    &["$b <= len($a)", "$b <= max($a)", "$b >= min($a)", "sum($a) % $b = 0"];
pub const ON_A_STRING: &[&str] = &[
    "balanced($a)",
    "len($a) % 2 = 0",
    "len($a) % 2 = 1",
    "len($a) % 3 = 0",
    "len($a) = 1 or $a[1] != \"0\"",
    "$a[1] != \" \" and $a[len($a)] != \" \"",
];
pub const ON_TWO_STRINGS: &[&str] = &["$a != $b", "$a <= $b"];
/// In the next three, `$b` is a part of the domain.
pub const ON_A_KIND_OF_CELL: &[&str] = &[
    "count($a, $b) >= 1",
    "count($a, $b) = 1",
    "count($a, $b) < count($a)",
    "count($a, $b) % 2 = 0",
    "2*count($a, $b) = count($a)",
    "border($a) = $b",
    "border($a) != $b",
    "diagonal($a) = $b",
    "connected($a, $b)",
];
/// `$a` is one cell.
pub const ON_A_CELL: &[&str] = &["$a = $b", "$a != $b"];
pub const ON_A_TAG: &[&str] = &["count($a, $b) >= 1", "count($a, $b) < len($a)", "$a[1] in $b"];

pub fn filled(template: &str, names: &[&str]) -> String {
    ["$a", "$b", "$c", "$d"]
        .iter()
        .zip(names)
        .fold(template.to_owned(), |text, (mark, name)| text.replace(mark, name))
}
