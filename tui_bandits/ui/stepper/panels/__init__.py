"""The parts of the stepper, one to a file. Each draws a Frame."""
