//! Classes and custom properties, with the defaults that a project file gives them.

use std::collections::HashMap;
use std::rc::Rc;

use rectlide::Ordered;
use serde_json::{Map, Value};

use super::Reader;
use crate::level::collector::{Trouble, shorten};
use crate::level::node::{Node, parse_json};
use crate::level::traits::{Traits, weight};
use crate::source::Source;
use crate::{Error, Result, side_files};

/// A project file is looked for beside the map, and in this many folders above it.
const FOLDERS_ABOVE: usize = 3;
/// The defaults of classes within classes are filled in to this depth.
const DEEPEST_CLASS: usize = 8;

/// A class is kept apart from properties, since a nearer one replaces it whole.
#[derive(Clone, Default)]
pub(super) struct Class {
    pub label: Traits,
    pub defaults: Traits,
    name: String,
}

#[derive(Default)]
pub(super) struct Project {
    /// The members of each class, by its name.
    members: HashMap<String, Vec<Value>>,
    /// Whether there may be a project file that could not be looked for.
    is_unknown: bool,
}

impl Project {
    fn load(source: &Source, path: &str) -> Result<Self> {
        let bytes = side_files::load(source.files, source.name, "project", path, source.options)?;
        let value = &parse_json(path, &(source.decode)(path, &bytes)?, source.options)?;
        let mut project = Self::default();
        for class in (Node { file: path, value }).list("propertyTypes")? {
            let members = class.list("members")?.map(|it| it.value.clone());
            (project.members).insert(class.text("name").into(), members.collect());
        }
        Ok(project)
    }

    /// The one that the options name, or else the nearest.
    fn find(source: &Source) -> Result<Self> {
        match source.options.project.as_deref() {
            Some("") => return Ok(Self::default()),
            Some(path) => return Self::load(source, path),
            None => {}
        }
        for above in 0..=FOLDERS_ABOVE {
            let folder = side_files::resolve(source.name, &"../".repeat(above));
            let Some(mut names) = source.files.list(&folder) else {
                let (members, is_unknown) = (HashMap::new(), true);
                return Ok(Self {
                    members,
                    is_unknown,
                });
            };
            names.retain(|name| name.ends_with(".tiled-project"));
            names.order_by(Ord::cmp);
            match &names[..] {
                [] => {}
                [name] => return Self::load(source, &format!("{folder}{name}")),
                _ => {
                    let error = Error::new(source.name, "").advise("give {project} with one of ");
                    return Err(error.then(folder.clone() + &names.join(&format!(", {folder}"))));
                }
            }
        }
        Ok(Self::default())
    }
}

/// Maps spell the key in one way, and projects in the other.
fn custom_type(property: Node) -> String {
    (property.text("propertytype") + property.text("propertyType")).into()
}

/// A property's value as JSON has it, whichever way it was saved.
fn typed(property: Node) -> Result<Value> {
    let given = property.get("value").map(|it| it.value);
    let items = |key| property.list(key)?.map(typed).collect::<Result<Value>>();
    Ok(match (&*property.text("type"), given) {
        ("class", None) => {
            let member = |it: Node| Ok((it.text("name").into_owned(), typed(it)?));
            (property
                .list("properties")?
                .map(member)
                .collect::<Result<Map<_, _>>>()?)
            .into()
        }
        ("list", None) => items("list")?,
        ("list", Some(Value::Array(_))) => items("value")?,
        ("bool" | "int" | "float" | "object", Some(Value::String(text))) => {
            let parsed = serde_json::from_str(text).ok();
            (parsed.filter(|it: &Value| it.is_boolean() || it.is_number()))
                .unwrap_or_else(|| text.as_str().into())
        }
        _ => given.cloned().unwrap_or_default(),
    })
}

impl Reader<'_> {
    /// Only a project that the options name has to be readable.
    pub(super) fn project(&mut self) -> Result<Rc<Project>> {
        if let Some(project) = &self.project {
            return Ok(project.clone());
        }
        let project = match Project::find(self.out.source) {
            Err(error) if self.out.source.options.project.is_none() => {
                self.out
                    .report(error.then("; the defaults of classes are not read"));
                Project::default()
            }
            found => found?,
        };
        Ok(self.project.insert(Rc::new(project)).clone())
    }

    /// Tiled 1.9 saves as `class` what other versions save as `type`, hence several `keys`.
    pub(super) fn class(&mut self, node: Node, keys: &[&str]) -> Result<Option<Rc<Class>>> {
        let mut names = keys.iter().map(|key| node.text(key));
        let Some(name) = names.find(|it| !it.is_empty()) else {
            return Ok(None);
        };
        if let Some(class) = self.classes.get(&*name) {
            return Ok(Some(class.clone()));
        }
        let mut class = Class {
            name: shorten(&name),
            ..Class::default()
        };
        self.out.selector.class(&mut class.label, &name);
        for value in self.project()?.members.get(&*name).into_iter().flatten() {
            self.property(&mut class.defaults, Node { value, ..node })?;
        }
        let class = Rc::new(class);
        self.classes.insert(name.into(), class.clone());
        Ok(Some(class))
    }

    /// Warns if a thing is not chosen, but the defaults of its class might have chosen it.
    pub(super) fn doubt(&mut self, class: Option<&Class>, traits: &Traits) {
        let selector = &self.out.selector;
        if let Some(class) = class
            && self.project.as_ref().is_some_and(|it| it.is_unknown)
            && selector.role(traits).is_none()
            && selector.misses_a_property(traits)
        {
            (self.out).trouble(Trouble::ClassDefaults, || class.name.clone());
        }
    }

    pub(super) fn properties(&mut self, node: Node) -> Result<Traits> {
        let mut traits = Traits::default();
        (node.list("properties")?).try_for_each(|it| self.property(&mut traits, it))?;
        Ok(traits)
    }

    /// The class and the properties of a layer or a tileset.
    pub(super) fn traits(&mut self, node: Node) -> Result<Traits> {
        let class = self.class(node, &["class"])?.unwrap_or_default();
        let own = self.properties(node)?;
        Ok(own.over(&class.label).over(&class.defaults))
    }

    fn property(&mut self, traits: &mut Traits, property: Node) -> Result<()> {
        let (name, custom) = (property.text("name"), custom_type(property));
        let mut value = typed(property)?;
        self.fill_defaults(&mut value, property, DEEPEST_CLASS)?;
        (self.out.selector).property(traits, property, &name, &value);
        if !custom.is_empty() || value.is_object() {
            self.label_parts(
                traits,
                &name,
                Node {
                    value: &value,
                    ..property
                },
            )?;
        }
        Ok(())
    }

    /// A map holds only the members that differ from those of the class.
    fn fill_defaults(&mut self, value: &mut Value, property: Node, depth: usize) -> Result<()> {
        let Some(given) = value.as_object_mut().filter(|_| depth > 0) else {
            return Ok(());
        };
        let project = self.project()?;
        for value in project
            .members
            .get(&custom_type(property))
            .into_iter()
            .flatten()
        {
            self.out.spend_bytes(weight(value))?;
            let member = Node { value, ..property };
            let entry = given.entry(member.text("name")).or_insert(typed(member)?);
            self.fill_defaults(entry, member, depth - 1)?;
        }
        Ok(())
    }

    /// A rule can name a member of a class, as `physics.solid`, or one flag among several.
    fn label_parts(&mut self, traits: &mut Traits, path: &str, node: Node) -> Result<()> {
        if let Value::Object(members) = node.value {
            return members.iter().try_for_each(|(name, value)| {
                self.out.spend_bytes(path.len())?;
                self.label_parts(traits, &format!("{path}.{name}"), Node { value, ..node })
            });
        }
        let text = node.as_text();
        for part in text.split(',').chain(text.contains(',').then_some(&*text)) {
            self.out.selector.label(traits, path, part);
        }
        Ok(())
    }
}
