"""How long work is run: the executor, progress, cancelling and checkpoints."""
