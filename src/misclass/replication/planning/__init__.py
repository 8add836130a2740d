"""What the Snakefile works out before any job runs: the cases, their files and their job files."""
