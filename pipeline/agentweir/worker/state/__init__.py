"""The state that spans events: facts meet on a topic, and a Faust agent keeps them in a table."""

import logging

FAUST_LOG = logging.getLogger("faust")
"""For subclasses of Faust's services, which would chatter under their own module's name."""
