"""The body and headers of a webhook, as the Standard Webhooks specification has them."""

from __future__ import annotations

import base64
import hmac

import orjson

from agentweir.notify.notification import Notification


def webhook_body(message: Notification) -> bytes:
    payload = {
        "type": "agentweir.digest" if message.is_digest else "agentweir.alert",
        "timestamp": message.alert.detected_at,
        "data": {
            "id": message.id,
            "route": message.route,
            "count": message.count,
            "alert_ids": message.alert_ids,
            "alert": message.alert,
        },
    }
    return orjson.dumps(payload, option=orjson.OPT_UTC_Z)


def signed_headers(key: bytes, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
