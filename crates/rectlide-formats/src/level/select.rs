//! Decides what is solid and what is a sensor, which neither Tiled nor LDtk says.

use std::collections::BTreeSet;
use std::rc::Rc;

use rectlide::Face;
use serde_json::Value;

use super::Info;
use super::node::Node;
use super::traits::Traits;
use crate::scene::words::{FACES, KINDS, flag};
use crate::source::Source;
use crate::table::normalize;
use crate::{Error, Result, Solid};

fn same(a: &str, b: &str) -> bool {
    let same_number = || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a));
    a.trim().to_lowercase() == b.trim().to_lowercase() || same_number()
}

/// As many as [`Traits`] has bits.
const MOST_RULES: usize = 64;
/// A message lists this many choices of each sort.
const MOST_CHOICES: usize = 40;
/// The keys of rules that are not properties.
const SORTS: [&str; 3] = ["layer", "class", "intgrid"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Solid,
    Sensor,
}

/// Applies the rules, and remembers which rules there could have been.
pub(super) struct Selector<'a> {
    source: &'a Source<'a>,
    /// Those for solids, and then those for sensors.
    rules: Vec<&'a Solid>,
    sensor_rules: u64,
    used: u64,
    /// Layers, classes, grid values and properties.
    choices: [BTreeSet<String>; 4],
}

impl<'a> Selector<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        let (solid, sensor) = (&source.options.solid, &source.options.sensor);
        if solid.len() + sensor.len() > MOST_RULES {
            let message = format!("at most {MOST_RULES} rules can be given in ");
            return Err(Error::new(source.name, message).advise("{solid} and {sensor}"));
        }
        Ok(Self {
            source,
            rules: solid.iter().chain(sensor).collect(),
            sensor_rules: u64::MAX.unbounded_shl(solid.len() as u32),
            used: 0,
            choices: Default::default(),
        })
    }

    pub fn role(&self, traits: &Traits) -> Option<Role> {
        let is_marked = self.source.reads_outlines() && traits.sensor == Some(true);
        if is_marked || traits.matched & self.sensor_rules != 0 {
            return Some(Role::Sensor);
        }
        let is_scenery = traits.is_bare_tile && self.source.options.only_shapes;
        (traits.matched != 0 && !is_scenery).then_some(Role::Solid)
    }

    /// Whether the rules alone show that nothing in a layer is chosen.
    pub fn passes_over(&self, layer: &Traits) -> bool {
        self.role(layer).is_none() && self.rules.iter().all(|rule| same(&rule.key, "layer"))
    }

    /// Whether some rule asks about a property that these traits do not set.
    pub fn misses_a_property(&self, traits: &Traits) -> bool {
        (self.rules.iter().enumerate()).any(|(bit, rule)| {
            traits.overridden & (1 << bit) == 0 && !SORTS.iter().any(|sort| same(&rule.key, sort))
        })
    }

    /// Adds to a thing's [`Info`], if that is wanted.
    pub fn note(&self, traits: &mut Traits, change: impl FnOnce(&mut Info)) {
        if self.source.describes {
            change(&mut Rc::make_mut(traits.notes.get_or_insert_default()).own);
        }
    }

    /// Notes a class. Of several, the first names the thing.
    pub fn class(&mut self, traits: &mut Traits, class: &str) {
        self.label(traits, "class", class);
        self.note(traits, |info| {
            if info.class.is_empty() {
                class.clone_into(&mut info.class);
            }
        });
    }

    /// Notes that a thing has `value` for `key`.
    pub fn label(&mut self, traits: &mut Traits, key: &str, value: &str) {
        if value.is_empty() {
            return;
        }
        let sort = SORTS.iter().position(|&sort| sort == key);
        let choices = &mut self.choices[sort.unwrap_or(SORTS.len())];
        // A record, such as a point on a path, is no word to choose by.
        let is_word = key.len() + value.len() < 100 && !value.starts_with('{');
        if choices.len() <= MOST_CHOICES && is_word {
            choices.insert(format!("{key}={value}"));
        }
        for (bit, rule) in self.rules.iter().enumerate() {
            if same(&rule.key, key) && rule.values.iter().any(|wanted| same(wanted, value)) {
                traits.matched |= 1 << bit;
                self.used |= 1 << bit;
            }
        }
    }

    /// Notes a custom property, which stands at `place`.
    pub fn property(&mut self, traits: &mut Traits, place: Node, name: &str, value: &Value) {
        self.note(traits, |info| info.properties[name] = value.clone());
        if value.is_null() {
            return;
        }
        let as_text = |value| Node { value, ..place }.as_text();
        let is_label = ["layer", "class"].iter().any(|key| same(key, name));
        for (bit, rule) in self.rules.iter().enumerate() {
            let owner = rule.key.split('.').next().filter(|_| value.is_object());
            let is_set = same(&rule.key, name) || owner.is_some_and(|owner| same(owner, name));
            traits.overridden |= u64::from(is_set && !is_label) << bit;
        }
        let text = as_text(value);
        match value {
            Value::Array(items) => {
                (items.iter()).for_each(|it| self.label(traits, name, &as_text(it)))
            }
            Value::Object(_) => {}
            _ => self.label(traits, name, &text),
        }
        let number = Node { value, ..place }.as_number();
        match (normalize(name).as_str(), normalize(&text).as_str()) {
            ("oneway", "" | "false" | "0") => traits.one_way = Some(Ok(None)),
            // Levels are drawn with y down, so this face is the top.
            ("oneway", "true" | "1") => traits.one_way = Some(Ok(Some(Face::MinY))),
            ("oneway", _) => {
                let expected = |words| place.error(format!("{words}, true, false"));
                let face = FACES.parse(&text).map(Some).map_err(expected);
                traits.one_way = Some(face.map_err(|e| e.in_column(name).with_value(&text)));
            }
            // Games have kinds of their own, which are no error.
            ("kind", _) => traits.kind = KINDS.parse(&text).ok(),
            ("vx", _) => traits.velocity[0] = number,
            ("vy", _) => traits.velocity[1] = number,
            ("sensor", _) => traits.sensor = flag(&text),
            ("merge", _) => traits.merge = flag(&text),
            _ => {}
        }
    }

    pub fn choices(&self) -> Vec<String> {
        self.choices.iter().flatten().cloned().collect()
    }

    /// Warns of each rule that matched nothing. If none matched, lists the choices.
    pub fn finish(self) -> Result<Vec<Error>> {
        let file = self.source.name;
        let unused =
            Vec::from_iter((0..self.rules.len()).filter(|bit| self.used & (1 << bit) == 0));
        let name = |error: Error, &bit: &usize| {
            let Solid { key, values } = self.rules[bit];
            let is_sensor = self.sensor_rules & (1 << bit) != 0;
            let option = if is_sensor { "{sensor} " } else { "{solid} " };
            (error.advise(option)).then(format!("{key}={} ", values.join(",")))
        };
        let matches_nothing = |rules: &[usize]| {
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
