import os

from accent.kaldi.process import ONE_THREAD

os.environ.update(ONE_THREAD)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a thousand jobs would compile the package again
