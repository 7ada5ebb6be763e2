"""Many runs: scoring them, spreading them over cores, and summarising, storing and drawing the results."""
