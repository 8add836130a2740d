"""A known pair of distributions: its log ratio, its samples and the limits of t_n."""
