"""The router's rules: what the shape of a request says about the job, and which change it names."""
