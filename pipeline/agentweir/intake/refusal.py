"""Why a request is not taken, and the status that says so."""

from enum import StrEnum, auto

from agentweir.base.errors import AgentweirError


class RequestOutcome(StrEnum):
    """What became of a request. Each has exactly one outcome."""

    ACCEPTED = auto()
    PARTLY_ACCEPTED = auto()
    DISCARDED = auto()
    MALFORMED = auto()
    UNAUTHORISED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    WRONG_METHOD = auto()
    TOO_LARGE = auto()
    UNSUPPORTED = auto()
    INCOMPLETE = auto()
    BUSY = auto()
    KAFKA_AWAY = auto()
    UNJUDGED = auto()
    WRONG_PROTOCOL = auto()
    INTERNAL_ERROR = auto()


_STATUSES = {
    RequestOutcome.MALFORMED: 400,
    RequestOutcome.UNAUTHORISED: 401,
    RequestOutcome.FORBIDDEN: 403,
    RequestOutcome.NOT_FOUND: 404,
    RequestOutcome.WRONG_METHOD: 405,
    RequestOutcome.TOO_LARGE: 413,
    RequestOutcome.UNSUPPORTED: 415,
    # OTLP also allows 429, but LiteLLM retries only a status from 500 up.
    RequestOutcome.INCOMPLETE: 503,
    RequestOutcome.BUSY: 503,
    RequestOutcome.KAFKA_AWAY: 503,
    RequestOutcome.UNJUDGED: 503,
}


class RefusedRequestError(AgentweirError):
    """Ends a request. The message is logged too, so it quotes neither the body nor a header."""

    def __init__(self, outcome: RequestOutcome, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome
        self.status = _STATUSES[outcome]


def malformed(message: str) -> RefusedRequestError:
    return RefusedRequestError(RequestOutcome.MALFORMED, message)


def oversized(message: str) -> RefusedRequestError:
    return RefusedRequestError(RequestOutcome.TOO_LARGE, message)
