"""From records to alerts. It imports nothing of Kafka, Faust or ClickHouse."""
