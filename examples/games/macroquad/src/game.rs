//! The rules, with no window. All that changes is in the world, so its bytes are enough to rewind.

use std::collections::{HashMap, VecDeque};

use rectlide::{EventKind, Figure, Handle, StepOptions, World};
use rectlide_formats::{Disk, ReadOptions, read_scene};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const DT: f64 = 1.0 / 60.0;
/// Pixels and seconds, with y down.
const GRAVITY: f64 = 1800.0;
const RUN: f64 = 200.0;
const JUMP: f64 = -620.0;
const REWIND_FRAMES: usize = 600;

#[derive(Clone, Copy)]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub down: bool,
    pub jump: bool,
    pub rewind: bool,
}

/// The keys of each frame. A line of the file is a count of frames, and the keys that are held.
pub fn read_keys(path: &str) -> Result<VecDeque<Keys>> {
    let mut frames = VecDeque::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let (count, names) = line.split_once(' ').unwrap_or((line, ""));
        let keys = Keys {
            left: names.contains("left"),
            right: names.contains("right"),
            down: names.contains("down"),
            jump: names.contains("jump"),
            rewind: names.contains("rewind"),
        };
        frames.extend(std::iter::repeat_n(keys, count.parse()?));
    }
    Ok(frames)
}

pub struct Game {
    world: World,
    /// Beside the world, since a coin that comes back has its old handle but not its data.
    roles: HashMap<Handle, String>,
    hero: Handle,
    start: Vec<u8>,
    history: VecDeque<Vec<u8>>,
}

impl Game {
    pub fn new() -> Result<Self> {
        let text = include_bytes!("../../level.csv");
        let level = read_scene("level.csv", &text[..], &Disk, &ReadOptions::default())?;
        let (mut world, mut roles) = (World::new(), HashMap::new());
        for (index, id) in level.ids.iter().enumerate() {
            let role = id.split_once('/').map_or(id, |parts| parts.0);
            roles.insert(world.insert(level.body(index), ())?, role.to_owned());
        }
        let hero = roles.iter().find(|(_, role)| *role == "hero");
        Ok(Self {
            hero: *hero.ok_or("the level has no hero")?.0,
            start: world.to_bytes(),
            history: VecDeque::new(),
            world,
            roles,
        })
    }

    fn is_won(&self) -> Result<bool> {
        let mut touched = self.world.contacts_of(self.hero)?;
        Ok(touched.any(|body| self.roles[&body] == "exit"))
    }

    pub fn frame(&mut self, keys: Keys) -> Result {
        if keys.rewind {
            if let Some(saved) = self.history.pop_back() {
                self.world.restore(&saved)?;
            }
            return Ok(());
        } else if self.is_won()? {
            return Ok(());
        }
        self.history.push_back(self.world.to_bytes());
        if self.history.len() > REWIND_FRAMES {
            self.history.pop_front();
        }

        let ground = self.world.last_move(self.hero)?.and_then(|it| it.ground);
        self.world.edit(self.hero, |body| {
            body.velocity.x = RUN * (f64::from(keys.right) - f64::from(keys.left));
            if keys.jump && ground.is_some() {
                body.velocity.y = JUMP;
            }
        })?;
        let mut options = StepOptions::default();
        options.gravity.y = GRAVITY;
        let walking = &mut options.character;
        (walking.grip, walking.snap_distance, walking.push_mass) = (true, 6.0, 1.0);
        walking.drop_through = keys.down;
        self.world.step(DT, &options)?;

        let events = self.world.events().to_vec();
        for event in events.iter().filter(|it| it.kind == EventKind::Begin) {
            // `a` is the one that comes first in the level.
            match [event.a, event.b].map(|body| self.roles[&body].as_str()) {
                ["coin", "hero"] => self.world.remove(event.a)?,
                ["ferry", "buffer"] => self.world.edit(event.a, |it| it.velocity.x *= -1.0)?,
                ["spikes", "hero"] => return Ok(self.world.restore(&self.start)?),
                _ => {}
            }
        }
        Ok(())
    }

    /// Each body's role and shape.
    pub fn bodies(&self) -> impl Iterator<Item = (&str, Figure)> {
        (self.world.iter()).map(|(handle, body, ())| (&*self.roles[&handle], body.figure()))
    }

    pub fn status(&self) -> Result<String> {
        let coins = self.roles.values().filter(|role| *role == "coin").count();
        let taken = coins - self.bodies().filter(|it| it.0 == "coin").count();
        let state = if self.is_won()? { "won" } else { "playing" };
        Ok(format!("{state} with {taken} of {coins} coins"))
    }

    pub fn result(&self) -> Result<String> {
        let checksum = self.world.checksum();
        Ok(format!("{}, checksum {checksum:016x}", self.status()?))
    }
}
