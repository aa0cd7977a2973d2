"""The four schedulers, a module each. `job.Scheduler` is what they have in common."""
