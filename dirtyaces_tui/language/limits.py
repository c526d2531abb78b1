"""What keeps a stranger's rule file from hurting the host. docs/language.md lists them."""

FILE_BYTES = 256 * 1024
NESTING = 60
FIELDS = 500
CARDS = 1_000
SEATS = 50
NUMBER = 10**12
LIST_LENGTH = 10_000
TEXT_LENGTH = 10_000
THINGS = 1_000
QUEUE = 1_000
QUESTIONS = 200
TOLD_LINES = 1_000
DEPTH = 100
STEPS = 200_000
STATE_BYTES = 2_000_000
