"""TLS and SASL for Kafka: the clients' options, and what a failed connection means."""

from __future__ import annotations

import ssl
from typing import Any

from aiokafka import errors

from agentweir.base.errors import AgentweirError
from agentweir.settings import Settings


def security_options(settings: Settings) -> dict[str, Any]:
    options = _login(settings)
    protocol = "SASL_" if options else ""
    if uses_tls(settings):
        return options | {"security_protocol": protocol + "SSL", "ssl_context": _tls(settings)}
    return options | {"security_protocol": protocol + "PLAINTEXT"}


def uses_tls(settings: Settings) -> bool:
    files = (settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file)
    return settings.kafka_tls or any(files)


def explain_refusal(settings: Settings, error: Exception) -> str:
    """For a broker whose port is open: which step failed, and which settings govern it."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"the TLS handshake failed: {error.verify_message.rstrip('.')}. Set kafka_ca_file to "
            "the authority that signed the broker's certificate, and use a host name that it lists"
        )
    if isinstance(error, errors.UnsupportedSaslMechanismError):
        return (
            f"the login failed: the broker does not offer {settings.kafka_sasl_mechanism}. "
            "Set kafka_sasl_mechanism to one that it does"
        )
    if isinstance(error, errors.IllegalSaslStateError):
        return "the login failed: this listener takes none. Unset kafka_sasl_mechanism"
    if isinstance(error, errors.SaslAuthenticationFailed):
        return (
            f"the login failed for {settings.kafka_username!r} with "
            f"{settings.kafka_sasl_mechanism}. Check kafka_username and kafka_password"
        )
    if not uses_tls(settings):
        return "it did not answer as Kafka does. If the listener uses TLS, set kafka_tls"
    # Under TLS 1.3 a client learns that its certificate was refused only by being cut off.
    return (
        "the TLS handshake failed: the broker broke it off. Check that the listener uses TLS and, "
        "if it asks for a client certificate, that it trusts kafka_cert_file"
    )


def _login(settings: Settings) -> dict[str, Any]:
    parts = {
        "kafka_sasl_mechanism": settings.kafka_sasl_mechanism,
        "kafka_username": settings.kafka_username,
        "kafka_password": settings.kafka_password,
    }
    if not any(parts.values()):
        return {}
    if not (settings.kafka_password and all(parts.values())):
        missing = " and ".join(name for name, value in parts.items() if not value)
        raise AgentweirError(f"a login to Kafka also needs {missing}")
    return {
        "sasl_mechanism": settings.kafka_sasl_mechanism,
        "sasl_plain_username": settings.kafka_username,
        "sasl_plain_password": settings.kafka_password.get_secret_value(),
    }


def _tls(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
    except OSError as error:
        raise AgentweirError(
            f"kafka_ca_file: cannot read PEM certificates from {settings.kafka_ca_file}: "
            f"{error.strerror}"
        ) from None
    if settings.kafka_cert_file:
        secret = settings.kafka_key_password
        try:
            # Never None, for which OpenSSL would prompt on the terminal.
            password = secret.get_secret_value() if secret else ""
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file, password)
        except OSError as error:
            raise AgentweirError(
                f"cannot load the client certificate {settings.kafka_cert_file}: {error.strerror}. "
                "Check kafka_cert_file, kafka_key_file (both PEM) and kafka_key_password"
            ) from None
    elif settings.kafka_key_file:
        raise AgentweirError("kafka_key_file also needs kafka_cert_file")
    return context
