//! The palette, which terminals and pages share.

use std::ops::RangeInclusive;

use anstyle::{Ansi256Color, Style};

/// The background of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// That of the terminal or the page.
    Neutral,
    Dark,
    Yellow,
    Orange,
    Blue,
    LightBlue,
    Green,
    Red,
    Pink,
    Brown,
    Purple,
    /// See [`Colour::shade`].
    Shade(u8),
}

/// From pale to deep blue.
const SHADES: [u8; 6] = [195, 153, 117, 75, 26, 19];

impl Colour {
    /// A colour that differs from those of the ten indices before and after. Index 0 is neutral.
    pub fn distinct(index: usize) -> Self {
        use Colour::*;
        let all = [Neutral, Yellow, Blue, Green, Red, LightBlue, Orange, Purple, Pink, Brown, Dark];
        all[index % all.len()]
    }

    /// A shade that is deeper the higher `value` lies in `range`.
    pub fn shade(value: i64, range: RangeInclusive<i64>) -> Self {
        let span = range.end().abs_diff(*range.start()).max(1);
        let share = (i128::from(value) - i128::from(*range.start())) as f64 / span as f64;
        Self::Shade((share.clamp(0.0, 1.0) * (SHADES.len() - 1) as f64).round() as u8)
    }

    /// Its number among a terminal's 256. Themes change only the first 16, so none of those.
    fn number(self) -> Option<u8> {
        Some(match self {
            Self::Neutral => return None,
            Self::Dark => 59,
            Self::Yellow => 221,
            Self::Orange => 208,
            Self::Blue => 26,
            Self::LightBlue => 153,
            Self::Green => 77,
            Self::Red => 160,
            Self::Pink => 219,
            Self::Brown => 94,
            Self::Purple => 97,
            Self::Shade(depth) => SHADES[usize::from(depth).min(SHADES.len() - 1)],
        })
    }

    /// The background, and black or white for the text on it.
    fn pair(self) -> Option<[u8; 2]> {
        const BLACK: u8 = 16;
        const WHITE: u8 = 231;
        let background = self.number()?;
        let [red, green, blue] = rgb(background).map(u32::from);
        let is_light = 3 * red + 6 * green + blue > 1280;
        Some([background, if is_light { BLACK } else { WHITE }])
    }

    pub(super) fn style(self) -> Style {
        self.pair().map_or(Style::new(), |[paper, ink]| Ansi256Color(ink).on(Ansi256Color(paper)))
    }

    pub(super) fn css(self) -> String {
        let Some(pair) = self.pair() else { return String::new() };
        let [paper, ink] = pair.map(rgb).map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}"));
        format!("background:{paper};color:{ink}")
    }
}

/// A colour of xterm's 6×6×6 cube, which starts at number 16.
fn rgb(number: u8) -> [u8; 3] {
    [36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((number - 16) / place % 6)])
}
