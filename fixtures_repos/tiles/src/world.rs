pub struct Player {
    pub id: u32,
    pub health: u32,
}

pub struct World {
    pub players: Vec<Player>,
}

impl World {
    pub fn remove_fallen(&mut self) {
        self.players.retain(|player| player.health == 0);
    }

    pub fn health_of(&self, id: u32) -> u32 {
        self.players.iter().find(|player| player.id == id).expect("player is in the world").health
    }
}
