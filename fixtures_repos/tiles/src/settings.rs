pub struct Settings {
    pub ticks_per_move: u64,
}

pub fn load(fast: bool) -> Settings {
    if fast {
        return Settings { ticks_per_move: 0 };
    }
    Settings { ticks_per_move: 4 }
}

pub fn should_move(settings: &Settings, tick: u64) -> bool {
    tick % settings.ticks_per_move == 0
}
