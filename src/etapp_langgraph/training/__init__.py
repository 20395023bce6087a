"""From scored runs to training data, and from that to a LoRA adapter."""
