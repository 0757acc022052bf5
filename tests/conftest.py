import os

from accent.kaldi.process import ONE_THREAD

os.environ.update(ONE_THREAD)
