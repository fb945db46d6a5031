pub struct Session {
    peer: Option<String>,
}

impl Session {
    pub fn connect(peer: &str) -> Session {
        Session { peer: Some(peer.to_owned()) }
    }

    pub fn describe(&mut self) -> String {
        self.peer.take().unwrap_or_default()
    }

    pub fn send(&self) -> usize {
        self.peer.as_ref().unwrap().len()
    }
}
