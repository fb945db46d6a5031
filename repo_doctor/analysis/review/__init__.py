"""What a review needs beside its checks: settings, ignores, new code, syntax, linters, tests and the summary."""
