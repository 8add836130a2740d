"""What the rules call: each step reads artifacts, calls plain functions and writes artifacts."""
