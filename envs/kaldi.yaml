channels:
  - conda-forge
dependencies:
  - kaldi ==5.5.1172 cpu*
