"""`accelbox job`: one description of a job, and a file for each scheduler that prints it."""
