"""Runs that differ in one option, racing on one chart."""
