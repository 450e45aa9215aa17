"""QA's pages on labelled batches and accuracy."""
