"""A judge that gets noisy vectors and never the text: Client-Resolved Generation.

It follows Yoon et al., arXiv 2609.32706, and needs the extra ``private-judge``. It is a plug-in:
no other package imports it, and ``pyproject.toml`` has its two entry points.
"""
