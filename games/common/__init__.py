"""Small pieces that every app uses."""
