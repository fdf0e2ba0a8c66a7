//! The library, tested through its public calls against independent oracles.

mod all_pairs;
mod cases;
mod casts;
mod detections;
mod figure_motion;
mod figure_oracle;
mod figure_queries;
mod figure_world;
mod figures;
mod five_numbers;
mod glides;
mod mover;
mod oracle;
mod pair_queries;
mod play;
mod promises;
mod random;
mod reseal;
mod saving;
mod shapes;
mod splitter;
mod stepping;
mod sweeps;
mod vicinity;
mod world;
