"""What A2A says: schemas, operations, and the 1.0 view of a 0.x card."""
