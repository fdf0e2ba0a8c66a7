//! The outlines of a scene's shapes, and the text of the `outline` column.

use rectlide::{Hull, Outline, Vec2};

use crate::table::normalize;

/// An [`Outline`] is large, so only hulls get one of their own.
#[derive(Clone, Debug, Default)]
pub(super) struct Outlines {
    /// Ends after the last shape that is no box.
    slots: Vec<Slot>,
    hulls: Vec<Outline>,
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Full,
    Round,
    Hull(u32),
}

impl Outlines {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &Outline {
        match self.slots.get(index) {
            None | Some(Slot::Full) => &Outline::Full,
            Some(Slot::Round) => &Outline::Round,
            Some(&Slot::Hull(place)) => &self.hulls[place as usize],
        }
    }

    /// `index` is past every earlier one.
    pub fn push(&mut self, index: usize, outline: &Outline) {
        let slot = match outline {
            Outline::Full => return,
            Outline::Round => Slot::Round,
            hull => {
                self.hulls.push(*hull);
                Slot::Hull(self.hulls.len() as u32 - 1)
            }
        };
        self.slots.resize(index, Slot::Full);
        self.slots.push(slot);
    }
}

const EXPECTED: &str = "expected round, or offsets from the centre such as -1 -1, 1 -1, 0 1";

/// Reads `round`, `full`, or a hull's offsets times `scale`. After `from` comes the point that they
/// are measured from, if that is not zero.
pub(super) fn parse(text: &str, scale: f64) -> Result<Outline, String> {
    match &*normalize(text) {
        "round" => return Ok(Outline::Round),
        "full" => return Ok(Outline::Full),
        _ => {}
    }
    let points = |list: &str| -> Option<Vec<Vec2>> {
        // JSON gives `[[x, y], [x, y]]`.
        let (between, within) = if list.contains('[') {
            (']', ',')
        } else {
            (',', ' ')
        };
        let point = |pair: &str| {
            let numbers = pair
                .split([within, '['])
                .map(str::trim)
                .filter(|part| !part.is_empty());
            match *numbers
                .map(|part| part.parse().ok())
                .collect::<Option<Vec<f64>>>()?
            {
                [x, y] => Some(Vec2::new(x, y) * scale),
                _ => None,
            }
        };
        list.trim_end_matches(|sign: char| sign == ']' || sign.is_whitespace())
            .split(between)
            .map(point)
            .collect()
    };
    let (list, origin) = text.split_once(" from ").unwrap_or((text, "0 0"));
    let (list, origin) = points(list)
        .zip(points(origin))
        .filter(|(_, origin)| origin.len() == 1)
        .ok_or(EXPECTED)?;
    (Hull::with_origin(origin[0], &list).map(Outline::Hull)).map_err(|error| error.to_string())
}

/// What [`parse`] reads back with nothing lost. A box has no text.
pub(super) fn spell(outline: &Outline) -> Option<String> {
    let Outline::Hull(hull) = outline else {
        return (*outline == Outline::Round).then(|| "round".to_owned());
    };
    let pair = |Vec2 { x, y }: Vec2| {
        format!("{x:?} {y:?} ")
            .replace(".0 ", " ")
            .trim_end()
            .to_owned()
    };
    let origin = hull.origin();
    // A difference that has rounded fails one of these.
    let is_exact =
        |(point, offset): (Vec2, Vec2)| offset + origin == point && point - offset == origin;
    Some(match hull.points().zip(hull.offsets()).all(is_exact) {
        true => Vec::from_iter(hull.offsets().map(pair)).join(", "),
        false => format!(
            "{} from {}",
            Vec::from_iter(hull.points().map(pair)).join(", "),
            pair(origin)
        ),
    })
}
