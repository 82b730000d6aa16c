"""Kafka's clients, the publisher, and reading past records."""
