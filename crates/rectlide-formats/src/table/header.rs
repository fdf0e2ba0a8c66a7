//! Matches column names, as people write them, to the fields a reader knows.

use super::unit::is_unit;

/// Something a reader looks for in a header.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    names: &'a [&'a str],
    pub(super) is_number: bool,
    pub(super) is_late: bool,
}

impl<'a> Field<'a> {
    /// A column of text. Where several of `names` are in a header, the earliest in the list wins.
    pub const fn text(names: &'a [&'a str]) -> Self {
        Self {
            names,
            is_number: false,
            is_late: false,
        }
    }

    /// A column of numbers, which also tells the file's decimal mark.
    pub const fn number(names: &'a [&'a str]) -> Self {
        Self {
            names,
            is_number: true,
            is_late: false,
        }
    }

    /// A column that the first release did not read, so that stored files may have anything in it.
    /// It says nothing of the decimal mark, and of two with one name the first is taken.
    pub const fn late(names: &'a [&'a str]) -> Self {
        Self {
            names,
            is_number: false,
            is_late: true,
        }
    }
}

/// A column of a file that matched a [`Field`].
#[derive(Clone, Debug)]
pub struct Column {
    /// Its position in the row, from 0.
    pub index: usize,
    /// Its name as the file spells it.
    pub title: String,
    /// Which of the field's names it has.
    pub synonym: usize,
    /// Its unit in lower case: `mm` from `Width (mm)`, `width_mm` or a row of units.
    pub unit: Option<String>,
}

/// Lower-case letters and digits without accents, so that `Min X` and `min_x` are equal.
pub fn normalize(name: &str) -> String {
    name.chars()
        .flat_map(char::to_lowercase)
        .map(|c| match c {
            'á' | 'à' => 'a',
            'é' | 'è' => 'e',
            'í' => 'i',
            'ó' | 'ò' => 'o',
            'ú' | 'ü' => 'u',
            'ñ' => 'n',
            other => other,
        })
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// A unit without its brackets, spaces and capitals.
pub(super) fn bare_unit(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || "()[]（）".contains(c), "")
        .to_lowercase()
}

fn split_unit(title: &str) -> Option<(&str, String)> {
    if let Some((name, unit)) = title.split_once(['(', '[', '（']) {
        return Some((name, bare_unit(unit)));
    }
    title.char_indices().skip(1).find_map(|(at, c)| {
        let (name, rest) = title.split_at(at);
        let starts_word = " _-/°º".contains(c)
            || (c.is_uppercase() && name.ends_with(|before: char| before.is_lowercase()));
        let unit = bare_unit(rest.trim_start_matches([' ', '_', '-', '/']));
        let name = [" in", " en", "_in"]
            .iter()
            .fold(name, |name, word| name.trim_end_matches(word));
        (starts_word && is_unit(&unit)).then_some((name, unit))
    })
}

/// No field has a name this long, and looking for a unit in one is slow.
const LONGEST_TITLE: usize = 200;

/// The names of a list of fields, ready for matching.
pub struct Schema {
    names: Vec<Vec<String>>,
    are_late: Vec<bool>,
}

/// The columns of one header.
#[derive(Debug, Default)]
pub struct Header {
    /// For each field of the schema, its column.
    pub columns: Vec<Option<Column>>,
    /// Two titles that name the same field equally well.
    pub clash: Option<[String; 2]>,
}

impl Schema {
    /// Prepares the names of `fields`.
    pub fn new(fields: &[Field]) -> Self {
        let names = |field: &Field| field.names.iter().map(|name| normalize(name)).collect();
        let are_late = fields.iter().map(|field| field.is_late).collect();
        Self {
            names: fields.iter().map(names).collect(),
            are_late,
        }
    }

    fn find(&self, name: &str) -> Option<(usize, usize)> {
        let name = normalize(name);
        self.names.iter().enumerate().find_map(|(field, names)| {
            Some((field, names.iter().position(|known| *known == name)?))
        })
    }

    /// The field that a title names, if any, and the title as its column.
    pub fn column(&self, index: usize, title: &str) -> Option<(usize, Column)> {
        if title.len() > LONGEST_TITLE {
            return None;
        }
        let with_unit = split_unit(title).and_then(|(name, unit)| Some((self.find(name)?, unit)));
        let (field, synonym) = self.find(title).or(with_unit.as_ref().map(|it| it.0))?;
        let column = Column {
            index,
            title: title.to_owned(),
            synonym,
            unit: with_unit
                .filter(|(found, unit)| found.0 == field && !unit.is_empty())
                .map(|(_, unit)| unit),
        };
        Some((field, column))
    }

    /// Finds each field among `titles`.
    pub fn header<S: AsRef<str>>(&self, titles: impl IntoIterator<Item = S>) -> Header {
        let mut columns: Vec<Option<Column>> = vec![None; self.names.len()];
        let mut rivals = vec![None; self.names.len()];
        for (index, title) in titles.into_iter().enumerate() {
            let Some((field, column)) = self.column(index, title.as_ref()) else {
                continue;
            };
            match &columns[field] {
                Some(held) if held.synonym < column.synonym => {}
                Some(held) if held.synonym == column.synonym && self.are_late[field] => {}
                Some(held) if held.synonym == column.synonym => {
                    rivals[field] = Some([held.title.clone(), column.title]);
                }
                _ => (columns[field], rivals[field]) = (Some(column), None),
            }
        }
        let clash = rivals.into_iter().flatten().next();
        Header { columns, clash }
    }
}

impl Header {
    /// What to tell the user if two columns mean the same.
    pub fn complaint(&self) -> Option<String> {
        let [first, second] = self.clash.as_ref()?;
        Some(format!(
            "\"{first}\" and \"{second}\" give the same thing; rename or remove one"
        ))
    }
}
