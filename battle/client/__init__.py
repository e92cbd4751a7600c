"""The terminal client and the conformance checker."""
