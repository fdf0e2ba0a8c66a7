//! Usage: `cargo run [KEYS]`. With a file of keys, it plays that and prints the result.

mod game;

use game::{DT, Game, Keys, Result, read_keys};
use macroquad::prelude::*;

const HELP: &str = "arrows: run, drop    space: jump    R: rewind";

fn color(role: &str) -> Option<Color> {
    Some(Color::from_hex(match role {
        "ground" => 0x56705c,
        "plank" => 0xb0895e,
        "crate" => 0xc97b3c,
        "ferry" => 0x68a0d6,
        "spikes" => 0xe25454,
        "coin" => 0xf5cd42,
        "exit" => 0x5cc982,
        "hero" => 0xf0f0f0,
        _ => return None,
    }))
}

fn held() -> Keys {
    Keys {
        left: is_key_down(KeyCode::Left),
        right: is_key_down(KeyCode::Right),
        down: is_key_down(KeyCode::Down),
        jump: is_key_down(KeyCode::Space),
        rewind: is_key_down(KeyCode::R),
    }
}

fn draw(game: &Game) -> Result {
    clear_background(Color::from_hex(0x181c26));
    for (role, figure) in game.bodies() {
        let Some(color) = color(role) else { continue };
        let points = Vec::from_iter(figure.vertices().map(|it| dvec2(it.x, it.y).as_vec2()));
        match points[..] {
            [center] => draw_circle(center.x, center.y, figure.radius() as f32, color),
            [a, b] => draw_line(a.x, a.y, b.x, b.y, 2.0, color),
            _ => (points[1..].windows(2))
                .for_each(|it| draw_triangle(points[0], it[0], it[1], color)),
        }
    }
    draw_text(game.status()?, 12.0, 22.0, 16.0, WHITE);
    draw_text(HELP, 630.0, 22.0, 16.0, WHITE);
    Ok(())
}

fn window() -> Conf {
    Conf {
        window_title: "rectlide in macroquad".into(),
        window_width: 960,
        window_height: 540,
        window_resizable: false,
        ..Conf::default()
    }
}

async fn play() -> Result {
    let path = std::env::args().nth(1);
    let mut script = path.as_deref().map(read_keys).transpose()?;
    let (mut game, mut lag) = (Game::new()?, 0.0);
    loop {
        lag = f64::min(lag + f64::from(get_frame_time()), 0.25);
        while lag >= DT {
            let Some(keys) = script.as_mut().map_or(Some(held()), |it| it.pop_front()) else {
                println!("{}", game.result()?);
                return Ok(());
            };
            game.frame(keys)?;
            lag -= DT;
        }
        draw(&game)?;
        next_frame().await;
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = play().await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
