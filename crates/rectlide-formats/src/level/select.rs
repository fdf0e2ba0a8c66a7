//! Decides what is solid, which neither Tiled nor LDtk says.

use std::collections::BTreeSet;

use rectlide::{BodyKind, Face};

use super::node::Node;
use crate::scene::words::{FACES, KINDS};
use crate::table::normalize;
use crate::{Attributes, Error, Result, Solid};

fn same(a: &str, b: &str) -> bool {
    let same_number = || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a));
    a.trim().to_lowercase() == b.trim().to_lowercase() || same_number()
}

/// What a layer, tile, template or object says about the shapes in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    /// A bit for each rule that matches.
    matched: u64,
    /// A bit for each rule whose property is set here, and so hides an outer value.
    overridden: u64,
    one_way: Option<Option<Face>>,
    kind: Option<BodyKind>,
    velocity: [Option<f64>; 2],
}

impl Traits {
    pub fn is_solid(self) -> bool {
        self.matched != 0
    }

    /// These traits, completed by those of what encloses or underlies the thing.
    pub fn over(self, outer: Self) -> Self {
        Self {
            matched: self.matched | (outer.matched & !self.overridden),
            overridden: self.overridden | outer.overridden,
            one_way: self.one_way.or(outer.one_way),
            kind: self.kind.or(outer.kind),
            velocity: [0, 1].map(|axis| self.velocity[axis].or(outer.velocity[axis])),
        }
    }

    pub fn attributes(self) -> Attributes {
        let mut attributes = Attributes::wall(self.one_way.flatten());
        if let Some(kind) = self.kind.filter(|&kind| kind != BodyKind::Static) {
            attributes.kind = kind;
            attributes.velocity = self.velocity.map(|it| it.unwrap_or(0.0)).into();
        }
        attributes
    }
}

/// As many as [`Traits`] has bits.
const MOST_RULES: usize = 64;
/// A message lists this many choices of each sort.
const MOST_CHOICES: usize = 40;

/// Applies the rules, and remembers which rules there could have been.
pub(super) struct Selector<'a> {
    rules: &'a [Solid],
    used: u64,
    /// Layers, classes, grid values and properties.
    choices: [BTreeSet<String>; 4],
}

impl<'a> Selector<'a> {
    pub fn new(file: &str, rules: &'a [Solid]) -> Result<Self> {
        if rules.len() > MOST_RULES {
            let message = format!("at most {MOST_RULES} rules can be given in ");
            return Err(Error::new(file, message).advise("{solid}"));
        }
        Ok(Self {
            rules,
            used: 0,
            choices: Default::default(),
        })
    }

    /// Notes that a thing has the `layer`, `class` or `intgrid` value `value`.
    pub fn label(&mut self, traits: &mut Traits, key: &str, value: &str) {
        if value.is_empty() {
            return;
        }
        let sorts = ["layer", "class", "intgrid"];
        let sort = sorts.iter().position(|&sort| sort == key);
        let choices = &mut self.choices[sort.unwrap_or(sorts.len())];
        if choices.len() <= MOST_CHOICES && key.len() + value.len() < 100 {
            choices.insert(format!("{key}={value}"));
        }
        for (bit, rule) in self.rules.iter().enumerate() {
            if same(&rule.key, key) && rule.values.iter().any(|wanted| same(wanted, value)) {
                traits.matched |= 1 << bit;
                self.used |= 1 << bit;
            }
        }
    }

    /// Notes a custom property, given as `property[name]` and `property[value]`.
    pub fn property(
        &mut self,
        traits: &mut Traits,
        property: Node,
        [name, value]: [&str; 2],
    ) -> Result<()> {
        let Some(given) = property.get(value) else {
            return Ok(());
        };
        let (name, text) = (property.text(name), given.as_text());
        for (bit, rule) in self.rules.iter().enumerate() {
            let is_label = ["layer", "class"].iter().any(|key| same(key, &name));
            traits.overridden |= u64::from(same(&rule.key, &name) && !is_label) << bit;
        }
        if given.value.is_array() {
            for item in property.list(value)? {
                self.label(traits, &name, &item.as_text());
            }
        } else if !given.value.is_object() {
            self.label(traits, &name, &text);
        }
        match (normalize(&name).as_str(), normalize(&text).as_str()) {
            ("oneway", "" | "false" | "0") => traits.one_way = Some(None),
            // Levels are drawn with y down, so this face is the top.
            ("oneway", "true" | "1") => traits.one_way = Some(Some(Face::MinY)),
            ("oneway", _) => {
                let expected = |words| property.error(format!("{words}, true, false"));
                let face = FACES.parse(&text).map_err(expected);
                traits.one_way = Some(Some(
                    face.map_err(|e| e.in_column(&name).with_value(&text))?,
                ));
            }
            // Games have kinds of their own, which are no error.
            ("kind", _) => traits.kind = KINDS.parse(&text).ok(),
            ("vx", _) => traits.velocity[0] = given.as_number(),
            ("vy", _) => traits.velocity[1] = given.as_number(),
            _ => {}
        }
        Ok(())
    }

    /// Warns of each rule that matched nothing. If none matched, lists the choices.
    pub fn finish(self, file: &str) -> Result<Vec<Error>> {
        let unused: Vec<String> = (self.rules.iter().enumerate())
            .filter(|(bit, _)| self.used & (1 << bit) == 0)
            .map(|(_, rule)| format!("{}={}", rule.key, rule.values.join(",")))
            .collect();
        let matches_nothing = |rules: &[String]| {
            let name = |error: Error, rule| error.advise("{solid} ").then(rule).then(" ");
            (rules.iter().fold(Error::new(file, ""), name)).then("matches nothing")
        };
        if self.used != 0 {
            return Ok(unused.chunks(1).map(matches_nothing).collect());
        }
        let mut choices = Vec::new();
        for sort in &self.choices {
            choices.extend(sort.iter().take(MOST_CHOICES).map(|it| format!("\"{it}\"")));
            choices.extend((sort.len() > MOST_CHOICES).then(|| "...".to_owned()));
        }
        let problem = match unused.is_empty() {
            true => Error::new(file, "a level does not say what is solid"),
            false => matches_nothing(&unused),
        };
        Err(match choices.is_empty() {
            true => problem.advise("; this one has no layers for {solid} to choose"),
            false => (problem.advise("; give {solid} with any of ")).then(choices.join(", ")),
        })
    }
}
