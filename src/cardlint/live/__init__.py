"""Gets traffic from an agent that is running: the probe asks for it, and the recorder listens to it."""
