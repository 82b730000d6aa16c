"""Signs a token for Amazon MSK with the AWS credentials that the process has."""

from dataclasses import dataclass
from importlib.util import find_spec

from agentweir.base.errors import AgentweirError
from agentweir.kafka.tokens import BearerToken, TokenError

# A signature lasts 15 minutes, but the credentials behind it may end sooner.
_GOOD_FOR_SECONDS = 120


@dataclass(frozen=True, slots=True)
class MskSigner:
    region: str

    def __post_init__(self) -> None:
        if not find_spec("aws_msk_iam_sasl_signer"):
            raise AgentweirError(
                "kafka_aws_region needs AWS's signer: install agentweir with its extra `msk`"
            )

    def fetch(self) -> BearerToken:
        from aws_msk_iam_sasl_signer.MSKAuthTokenProvider import generate_auth_token

        try:
            token, _ = generate_auth_token(self.region)
        except Exception as error:
            # The signer trips over a missing credential. Other errors may quote a credential.
            is_missing = isinstance(error, AttributeError)
            cause = "none were found" if is_missing else type(error).__name__
            raise TokenError(
                f"no token for Kafka from the AWS credentials: {cause}. "
                "Check the role, AWS_PROFILE or AWS_ACCESS_KEY_ID of this process"
            ) from None
        return BearerToken(token, _GOOD_FOR_SECONDS)
