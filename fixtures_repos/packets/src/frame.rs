fn declared_length(bytes: &[u8]) -> usize {
    u16::from_le_bytes([bytes[0], bytes[1]]) as usize
}

pub fn body(bytes: &[u8]) -> &[u8] {
    let end = 2 + declared_length(bytes);
    &bytes[2..end]
}
