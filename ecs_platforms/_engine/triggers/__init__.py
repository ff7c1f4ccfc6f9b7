"""What reports without moving anything: presses, sensors and hazards."""
