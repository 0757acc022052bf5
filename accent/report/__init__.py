"""Result tables, checks, the terminal summary and the report."""
