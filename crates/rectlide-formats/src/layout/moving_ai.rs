//! The `.map` files of the Moving AI path-finding benchmarks.

use rectlide::Vec2;

use crate::grid::{Cell, Grid};
use crate::source::Source;
use crate::{Error, Result, Scene};

pub(crate) fn read(source: &Source) -> Result<Scene> {
    let (file, cell) = (source.name, source.options.cell);
    if !(cell > 0.0 && cell.is_finite()) {
        return Err(Error::new(file, "").advise("{cell} must be above zero"));
    }
    let lines = (1..).zip(source.text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty());
    let [columns, rows] = read_header(file, &mut lines)?;
    let count = (columns as u64).saturating_mul(rows as u64);
    source.options.check_cells(file, count)?;

    let mut cells = Vec::new();
    for (number, line) in lines {
        let error = |message: String| Error::new(file, message).at_line(number);
        for symbol in line.chars() {
            cells.push(match symbol {
                '.' | 'G' | 'S' | 'E' => Cell::Free,
                '@' | 'O' | 'T' | 'W' => Cell::Blocked,
                _ => {
                    let expected = "expected one of .GSE (free) or @OTW (blocked)";
                    return Err(error(expected.into()).with_value(&symbol.to_string()));
                }
            });
        }
        if line.len() != columns {
            let found = line.len();
            return Err(error(format!("{found} cells, but the width is {columns}")));
        }
    }
    let grid = Grid {
        columns,
        cell,
        origin: Vec2::ZERO,
        cells,
    };
    if grid.rows() != rows {
        let message = format!("{} rows, but the height is {rows}", grid.rows());
        return Err(Error::new(file, message));
    }
    let mut scene = grid.into_scene(0.0, source)?;
    scene.y_down = true;
    Ok(scene)
}

fn read_header<'a>(file: &str, lines: impl Iterator<Item = (u64, &'a str)>) -> Result<[usize; 2]> {
    let expected = "expected a MovingAI header: the lines type, height N, width N and map";
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let error = || Error::new(file, expected).at_line(number).with_value(line);
        let (key, value) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let count = || value.trim().parse::<usize>().map_err(|_| error());
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(count()?),
            "height" => height = Some(count()?),
            "map" => return width.zip(height).map(Into::into).ok_or_else(error),
            _ => return Err(error()),
        }
    }
    Err(Error::new(file, expected))
}
