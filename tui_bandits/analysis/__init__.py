"""What is worked out from records: claims, many runs, replay and counterexamples."""
