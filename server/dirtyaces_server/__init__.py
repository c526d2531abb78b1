"""The server: who gets in, within which limits, and to which kind of seat."""

import warnings

# asyncssh mentions DSA as it is imported, which would print five warnings at every start.
warnings.filterwarnings("ignore", message="DSA is deprecated", module="asyncssh")
