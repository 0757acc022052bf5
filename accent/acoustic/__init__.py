"""What families and recognisers share: the GMM-HMM, alignment, and the pretrained network."""

BASELINE = "work/asr/baseline"
CONTEXT_FREE = "work/asr/context-free.npz"
