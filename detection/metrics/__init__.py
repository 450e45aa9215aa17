"""How good detections are, measured in millimetres."""
