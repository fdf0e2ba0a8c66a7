//! Streams the tags of an XML file, with their lines, and builds trees of them.

use std::fmt::Display;
use std::io::{BufReader, Read, Take};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::text::Stream;
use crate::{Error, Result};

/// Deeper nesting is refused, since trees are built by recursion.
const DEEPEST: usize = 100;

pub(crate) struct Xml<'a> {
    pub file: String,
    reader: Reader<Take<BufReader<Stream<'a>>>>,
    /// A tag, or an element that is read whole, is held in memory.
    largest_mb: u64,
    buffer: Vec<u8>,
    line: u64,
    depth: usize,
    /// The comments before the root element.
    pub preamble: String,
}

/// What [`Xml::fill`] builds.
pub(crate) trait Tree: From<Tag> {
    fn add_text(&mut self, text: &str);
    fn adopt(&mut self, child: Self);
}

/// An element. Its text and children are there only after [`Xml::fill`].
#[derive(Default)]
#[cfg_attr(not(feature = "vehicles"), expect(dead_code))]
pub(crate) struct Tag {
    pub name: String,
    pub line: u64,
    /// The root's is 1.
    pub depth: usize,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Tag>,
}

impl Tag {
    fn new(start: &BytesStart, line: u64, depth: usize) -> Result<Self, quick_xml::Error> {
        let mut tag = Self {
            name: start.local_name().as_ref().to_owned(),
            line,
            depth,
            ..Self::default()
        };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            tag.attributes
                .push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        Ok(tag)
    }
}

impl Tree for Tag {
    fn add_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn adopt(&mut self, child: Self) {
        self.children.push(child);
    }
}

enum Item {
    Open(Tag),
    Text(String),
    Close,
}

impl<'a> Xml<'a> {
    /// `source` is in UTF-8.
    pub fn new(file: &str, source: Stream<'a>, largest_mb: u64) -> Self {
        let mut reader = Reader::from_reader(BufReader::with_capacity(1 << 16, source).take(0));
        reader.config_mut().expand_empty_elements = true;
        Self {
            file: file.to_owned(),
            reader,
            largest_mb,
            buffer: Vec::new(),
            line: 1,
            depth: 0,
            preamble: String::new(),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::new(&self.file, message).at_line(self.line)
    }

    fn next_item(&mut self) -> Result<Option<Item>> {
        loop {
            self.buffer.clear();
            let (file, line) = (&self.file, self.line);
            let invalid = |why: quick_xml::Error| {
                Error::new(file, format!("cannot read this XML: {why}")).at_line(line)
            };
            let event = self.reader.read_event_into(&mut self.buffer);
            if self.reader.get_ref().limit() == 0 {
                return Err(self.error(format!("an element is larger than {} MB", self.largest_mb)));
            }
            let item = match event.map_err(invalid)? {
                Event::Start(_) if self.depth == DEEPEST => {
                    return Err(self.error(format!("elements nest more than {DEEPEST} deep")));
                }
                Event::Start(start) => {
                    self.depth += 1;
                    Some(Item::Open(
                        Tag::new(&start, line, self.depth).map_err(invalid)?,
                    ))
                }
                Event::End(_) => {
                    self.depth -= 1;
                    Some(Item::Close)
                }
                Event::Text(text) => Some(text.into_inner())
                    .filter(|text| !text.trim().is_empty())
                    .map(|text| Item::Text(text.into_owned())),
                Event::CData(text) => Some(Item::Text(text.into_inner().into_owned())),
                Event::GeneralRef(name) => unescape(&format!("&{};", name.into_inner()))
                    .ok()
                    .map(|text| Item::Text(text.into_owned())),
                Event::Comment(text) if self.depth == 0 => {
                    self.preamble.push_str(&text.into_inner());
                    None
                }
                Event::Eof if self.depth > 0 => return Err(self.error("the file ends too early")),
                Event::Eof => return Ok(None),
                _ => None,
            };
            self.line += self.buffer.iter().filter(|&&byte| byte == b'\n').count() as u64;
            if item.is_some() {
                return Ok(item);
            }
        }
    }

    /// The next element to open, at any depth.
    pub fn next_tag(&mut self) -> Result<Option<Tag>> {
        self.reader
            .get_mut()
            .set_limit(self.largest_mb.saturating_mul(1_000_000));
        while let Some(item) = self.next_item()? {
            if let Item::Open(tag) = item {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    /// Reads the contents of the element that has just opened.
    pub fn fill<T: Tree>(&mut self, tag: Tag) -> Result<T> {
        let mut tree = T::from(tag);
        loop {
            match self.next_item()? {
                Some(Item::Open(child)) => tree.adopt(self.fill(child)?),
                Some(Item::Text(text)) => tree.add_text(&text),
                Some(Item::Close) | None => return Ok(tree),
            }
        }
    }
}
