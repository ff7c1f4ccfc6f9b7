"""What the renderer needs of each entity: sprites, clips and particles."""
