"""What the app shows, as plain values from the library. Nothing here draws."""
