"""``agentweir guard``: answers an agent's hooks before its calls run."""
