"""What makes two alerts the same. Stored ids depend on every byte of this: never change it."""

from hashlib import sha256


def alert_id(identity: bytes, rule_id: str) -> str:
    return sha256(identity + rule_id.encode()).hexdigest()[:32]


def record_digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
