"""The inequalities of the proofs."""
