mod grid;
mod palette;
mod settings;
mod world;

fn main() {
    match std::env::args().nth(1).unwrap().as_str() {
        "cell" => grid::Grid::new(4, 4).set(2, 3, 1),
        "player" => {
            let mut world = world::World { players: vec![world::Player { id: 1, health: 9 }] };
            world.remove_fallen();
            println!("{}", world.health_of(1));
        }
        "speed" => println!("{}", settings::should_move(&settings::load(true), 3)),
        _ => println!("{}", palette::level(&palette::hex(200))),
    }
}
