"""The replication of Sorum and Buehler (1968), and their estimator set against the count."""
