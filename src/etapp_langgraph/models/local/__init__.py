"""A Hugging Face chat model in this process. Importing this package does not import torch."""
