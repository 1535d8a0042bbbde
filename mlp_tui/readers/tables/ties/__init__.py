"""What ties rows together: a subject, a time, or being copies. Tied rows must not straddle a split."""
