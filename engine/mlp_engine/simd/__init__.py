"""The register tricks, kept apart so that `kernels` reads like the equations."""
