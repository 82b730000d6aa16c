"""The long-running process: reads Kafka, detects, delivers and commits."""
