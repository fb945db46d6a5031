"""Stack trace formats: text in, frames out."""
