"""What a learner is told, and when."""
