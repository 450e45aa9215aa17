"""Pictures of what a model takes as evidence for a defect, drawn by a worker on request."""
