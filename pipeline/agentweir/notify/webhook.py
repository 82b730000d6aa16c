"""Sends signed webhooks, as the Standard Webhooks specification has them."""

from __future__ import annotations

import base64
import hmac
import time

import orjson

from agentweir.notify.notification import Notification
from agentweir.notify.sender import Sender


class WebhookSender(Sender):
    def request(self, notification: Notification) -> tuple[bytes, dict[str, str]]:
        assert self.route.secret  # A webhook route without one does not load.
        body, key = _body(notification), self.route.secret.as_key(self.folder)
        return body, _signed_headers(key, notification.id, int(time.time()), body)


def _body(message: Notification) -> bytes:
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


def _signed_headers(key: bytes, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
