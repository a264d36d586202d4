"""What the user can do. Each command is declared once, and so is in the key map, the help and the palette."""
