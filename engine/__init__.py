"""What runs every task of the chain: leases, retries, the sweeper, and the process's models."""
